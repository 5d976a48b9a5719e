"""Small files written on the spot, and what the readers make of them."""

import io
import json
import zipfile
from dataclasses import dataclass

import pytest

from faultlens.core.document import Document
from faultlens.data.findings import Finding
from faultlens.data.options import ReadOptions
from faultlens.data.sources import read_source


@dataclass
class Result:
    documents: list[Document]
    findings: list[Finding]

    @property
    def rows(self):
        return [(d.text, d.label) for d in self.documents]

    @property
    def mentions(self):
        """Each record's entities as (text, type); `None` where it is unlabelled."""
        return [
            None if d.entities is None else [(d.text[s.start : s.end], s.label) for s in d.entities]
            for d in self.documents
        ]

    def lines(self, action):
        return [finding.line for finding in self.findings if finding.action == action]


def _encode(content):
    """Text as UTF-8, a list as JSON lines, and a dict of contents as a zip archive."""
    if isinstance(content, dict):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, inner in content.items():
                archive.writestr(name, _encode(inner))
        return buffer.getvalue()
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_encode(content))
        return path

    return write


@pytest.fixture(scope="session")
def read_path():
    def read_path(path, **options):
        source = read_source(path, ReadOptions(**options))
        return Result(source.documents, source.findings)

    return read_path


@pytest.fixture
def read(write, read_path):
    """The file's name says nothing, so its format must be recognised from its content."""
    return lambda content, **options: read_path(write("data", content), **options)


@pytest.fixture
def workbook():
    import openpyxl

    def workbook(sheets, merge=None, cells=None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        for place, value in (cells or {}).items():
            sheet[place] = value
        book.save(buffer := io.BytesIO())
        return buffer.getvalue()

    return workbook


@pytest.fixture
def pdf():
    """A PDF with the given lines on each page. `None` is a page that is only a picture."""

    def drawing(lines):
        if lines is None:
            return "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
        return "BT /F1 10 Tf 14 TL 40 750 Td " + " ".join(f"({line}) '" for line in lines) + " ET"

    def pdf(*pages):
        kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
        font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        ]
        for content in map(drawing, pages):
            objects += [
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}"
                f"/Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
            ]
        body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()

    return pdf
