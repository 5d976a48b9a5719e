"""A PDF's text layer, and the pages that have none."""

from contextlib import closing

import pypdfium2 as pdfium

from faultlens.core.document import Document
from faultlens.data import limits
from faultlens.data.files import File
from faultlens.data.pages import join_pages

_STAMP_CHARACTERS = 200
"""A scanned page can still carry a little real text, such as a header or a received stamp."""


def pdf_document(file: File) -> Document:
    file.require_small()
    texts, unread, length = [], [], 0
    with file.open() as stream, closing(pdfium.PdfDocument(stream.read())) as pdf:
        limits.enforce(len(pdf), limits.PAGES, "pages", file.source)
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                # PDFium joins a word that is hyphenated across lines, and marks the hyphen so.
                text = page.get_textpage().get_text_range().replace("\ufffe", "-")
                if _is_picture(page, text.strip()):
                    unread.append(number)
            texts.append(text)
            length += len(text)
            limits.enforce(length, limits.TEXT_CHARACTERS, "characters", file.source)
    return join_pages(texts, unread)


def _is_picture(page: pdfium.PdfPage, text: str) -> bool:
    """Whether the page shows something that its text layer does not hold. A blank one does not."""
    if not text:
        return any(page.get_objects())
    if len(text) > _STAMP_CHARACTERS:
        return False
    images = page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    boxes = (image.get_bounds() for image in images)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > page.get_width() * page.get_height() / 2
