"""Spans survive each format and tag scheme."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.core.document import Document, Span
from faultlens.data import writers

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)

WORDS = [
    "pump",
    "RC-07B",
    "#",
    "#2",
    "NA",
    "O",
    "007",
    '"',
    "90°C",
    "e\u0301",
    "a\u200bb",
    "😀",
    ",",
]
CHARACTERS = "主泵轴承过热𠮷，。B12#O"


@st.composite
def documents(draw, chinese=None, gaps=(" ", "  ", "\n", "\r\n", "\t")):
    chinese = draw(st.booleans()) if chinese is None else chinese
    token = st.sampled_from(CHARACTERS if chinese else WORDS)
    runs = st.tuples(
        st.lists(token, min_size=1, max_size=4), st.sampled_from([None, "Item", "0", "故障"])
    )
    text, spans = "变电站的主变压器" * 2 if chinese else "The", []
    for tokens, label in [
        *draw(st.lists(runs, max_size=5)),
        (["泵" if chinese else "seal"], "Item"),
    ]:
        gap = "" if chinese else draw(st.sampled_from(gaps))
        start = len(text + gap)
        text += gap + gap.join(tokens)
        spans += [Span(start, len(text), label)] if label else []
    return Document("1", text, entities=tuple(spans))


def utf16(text, offset):
    return len(text[:offset].encode("utf-16-le")) // 2


def label_studio(d):
    values = [
        {
            "start": utf16(d.text, s.start),
            "end": utf16(d.text, s.end),
            "text": d.text[s.start : s.end],
            "labels": [s.label],
        }
        for s in d.entities
    ]
    return {"data": {"text": d.text}, "annotations": [{"result": [{"value": v} for v in values]}]}


def cluener(d):
    label = {}
    for s in d.entities:
        places = label.setdefault(s.label, {}).setdefault(d.text[s.start : s.end], [])
        places.append([s.start, s.end - 1])
    return {"text": d.text, "label": label}


def prodigy(d):
    return {"text": d.text, "spans": writers.canonical(d)["entities"], "answer": "accept"}


def doccano(d):
    spans = [[utf16(d.text, s.start), utf16(d.text, s.end), s.label] for s in d.entities]
    return {"text": d.text, "label": spans}


@pytest.fixture(scope="module")
def survives(tmp_path_factory, read_path):
    def survives(document, files, **options):
        folder = tmp_path_factory.mktemp("trip")
        for name, content in files.items():
            if callable(content):
                content(folder / name)
            else:
                (folder / name).write_bytes(content.encode())
        (read,) = read_path(folder, **options).documents
        assert (read.text, read.entities) == (document.text, document.entities)

    return survives


@pytest.mark.parametrize("export", [writers.canonical, label_studio, cluener, prodigy, doccano])
@seeded
@given(document=documents())
def test_spans_survive_each_json_export(survives, export, document):
    unit = "utf16" if export is doccano else None
    survives(document, {"data": json.dumps(export(document))}, offsets=unit)


@pytest.mark.parametrize("scheme", writers.SCHEMES)
@seeded
@given(document=documents(gaps=(" ",)))
def test_spans_survive_conll_in_each_scheme(survives, scheme, document):
    survives(document, {"data": "".join(writers.conll_lines([document], scheme, []))})


@seeded
@given(document=documents())
def test_spans_survive_parquet(survives, document):
    survives(document, {"data": lambda path: writers.write_parquet([document], path)})


@seeded
@given(document=documents())
def test_spans_survive_a_table(survives, document):
    entities = json.dumps(writers.canonical(document)["entities"])
    csv.writer(table := io.StringIO()).writerows([["text", "entities"], [document.text, entities]])
    survives(document, {"data": table.getvalue()})


@seeded
@given(document=documents())
def test_spans_survive_brat(survives, document):
    standoff = "".join(
        f"T{n}\t{s.label} {s.start} {s.end}\t{' '.join(document.text[s.start : s.end].split())}\n"
        for n, s in enumerate(document.entities)
    )
    survives(document, {"a.txt": document.text, "a.ann": standoff})


def test_conll_keeps_the_longest_of_nested_spans_and_says_so():
    document = Document("1", "主泵轴承过热", entities=(Span(0, 4, "A"), Span(2, 4, "B")))
    lines = list(writers.conll_lines([document], "bmes", findings := []))
    tags = [line.split()[1] for line in lines[:-1]]
    assert tags == ["B-A", "M-A", "M-A", "E-A", "O", "O"]
    assert "overlapping" in findings[0].reason
