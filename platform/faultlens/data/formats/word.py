"""A Word file's paragraphs, tables and text boxes, without its headers and footers."""

import docx
from docx.enum.style import WD_STYLE_TYPE

from faultlens.core.document import Document, Span
from faultlens.data.files import File
from faultlens.data.sections import sections_under

# python-docx's own lists pass over content controls, tracked insertions and text boxes. Word saves
# a text box twice, the second time as a fallback for old versions.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback' or local-name()='moveFrom'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"


def word_document(file: File) -> Document:
    file.require_small()
    with file.open() as stream:
        word = docx.Document(stream)
    heading_styles = {
        style.style_id
        for style in word.styles
        if style.type == WD_STYLE_TYPE.PARAGRAPH and (style.name or "").startswith("Heading")
    }
    texts, headings, start = [], [], 0
    for paragraph in word.element.body.xpath(_PARAGRAPHS):
        runs = [
            r for r in paragraph.xpath(_RUNS) if next(r.iterancestors(paragraph.tag)) is paragraph
        ]
        if text := "".join(run.text for run in runs).strip():
            if paragraph.style in heading_styles:
                headings.append(Span(start, start + len(text), text))
            texts.append(text)
            start += len(text) + 2
    text = "\n\n".join(texts)
    scanned = not text and word.element.body.xpath(".//w:drawing | .//w:pict")
    sections = sections_under(headings, text)
    return Document("", text, sections=sections, unread_pages=(1,) if scanned else ())
