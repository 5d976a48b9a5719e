"""Pages as one text, without their running headers, footers and form boilerplate."""

import re
from collections import Counter
from collections.abc import Sequence

from faultlens.core.document import Document, Span

_EDGE_LINES = 10
_PAGE_NUMBER = re.compile(
    r"(?i)page \d+(?: ?(?:of|/) ?\d+)?|[-–—] ?\d+ ?[-–—]|第 ?\d+ ?页(?:[ ,，/]*共 ?\d+ ?页)?"
)
_BARE_NUMBER = re.compile(r"(?:^|(?<=.{15} ))(\d+)(?: ?(?:of|/) ?\d+)?$")
# The wording of NRC Forms 366 and 366A, on which Licensee Event Reports are written. OCR mangles
# it differently on every page, so repetition alone does not find it.
_FORM_LINE = re.compile(r"(?i)NRC F[O0]RM 3[36]6[AB]?\b.{0,60}")
_FORM_BODY_STARTS = re.compile(r"(?:\d+\. ?)?NARRATIVE(?: \(.*)?")
_FORM_NOTICE = re.compile(
    r"(?is)(?:approved by [O0]MB[^\n]*\n)?Estimated burden per response.{200,1200}?"
    r"(?:control number\.|the information collection\.)"
)
_FORM_HEADER_LINES = 60


def paged_document(pages: Sequence[str]) -> Document:
    """One page of plain text comes back as it is, with no page numbers."""
    if len(pages) == 1 and not _FORM_LINE.match(pages[0].lstrip()):
        return Document("", pages[0])
    return join_pages(pages)


def join_pages(pages: Sequence[str], unread: Sequence[int] = ()) -> Document:
    """A page break becomes a line break, so that a sentence runs on across it."""
    bodies = _without_running_lines([_without_form(page) for page in pages])
    texts, spans, start = [], [], 0
    for number, body in enumerate(bodies, 1):
        if text := "\n".join(body).strip():
            texts.append(text)
            spans.append(Span(start, start + len(text), str(number)))
            start += len(text) + 1
    return Document("", "\n".join(texts), pages=tuple(spans), unread_pages=tuple(unread))


def _without_form(page: str) -> list[str]:
    lines = [line.rstrip() for line in page.strip().splitlines()]
    if not any(_FORM_LINE.fullmatch(line.strip()) for line in lines):
        return lines
    for at, line in enumerate(lines[:_FORM_HEADER_LINES]):
        header = " ".join(lines[:at])
        if _FORM_BODY_STARTS.fullmatch(line.strip()) and re.search("FACILITY NAME|DOCKET", header):
            lines = lines[at + 1 :]
            break
    lines = _FORM_NOTICE.sub("", "\n".join(lines)).splitlines()
    return [line for line in lines if not _FORM_LINE.fullmatch(line.strip())]


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Drop a page's number, and lines that open or close most pages in the same words."""
    for _ in ("top", "bottom"):
        running = _running_lines(pages)
        pages = [_trimmed(page, number, running)[::-1] for number, page in enumerate(pages, 1)]
    return pages


def _running_lines(pages: list[list[str]]) -> set[str]:
    """A whole sentence can open two pages by chance, so it takes three."""
    tops = [[line for line in page if line.strip()][:_EDGE_LINES] for page in pages]
    seen = Counter(
        wording
        for number, top in enumerate(tops, 1)
        for wording in {_wording(line, number) for line in top}
    )
    half = sum(map(bool, tops)) / 2
    return {"#"} | {
        wording
        for wording, count in seen.items()
        if count >= max(half, 3 if wording.endswith((".", "。")) else 2)
    }


def _trimmed(lines: list[str], number: int, running: set[str]) -> list[str]:
    """A page that has nothing but repeated lines is content that repeats."""
    for at, line in enumerate(lines):
        if line.strip() and _wording(line, number) not in running:
            return lines[at:]
    return [line for line in lines if _wording(line, number) != "#"]


def _wording(line: str, page: int) -> str:
    """The line with its page number masked. Other numbers tell findings apart, so they stay."""
    masked = _PAGE_NUMBER.sub("#", " ".join(line.split()))
    return _BARE_NUMBER.sub(lambda found: "#" if found[1] == str(page) else found[0], masked)
