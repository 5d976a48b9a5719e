import json

import pytest

import faultlens
from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import load_labelled

REPORT = (
    "All was well. 😀𠮷 The feedwater\r\npump tripped because the seal was worn.\r\n\r\n"
    "CAUSE OF THE EVENT\r\n\r\nThe oil was old."
)


@pytest.fixture
def exported(tmp_path):
    for preset in ("glossary", "keywords"):
        faultlens.train(preset)
    (tmp_path / "r1.txt").write_bytes(REPORT.encode())
    faultlens.report(tmp_path / "r1.txt", tmp_path / "out.ls.json")
    return tmp_path / "out.ls.json"


def test_predictions_that_nobody_accepted_are_not_labels(exported):
    with pytest.raises(FaultlensError, match="no record has"):
        load_labelled(exported, "ner")


@pytest.mark.parametrize("utf16", [False, True])
def test_accepted_predictions_are_read_back_in_whichever_unit_they_return(exported, utf16):
    tasks = json.loads(exported.read_text(encoding="utf-8"))
    for task in tasks:
        task["annotations"], text = task.pop("predictions"), task["data"]["text"]
        for span in (r["value"] for r in task["annotations"][0]["result"] if r["type"] == "labels"):
            assert text[span["start"] : span["end"]] == span["text"]
            for edge in ("start", "end") if utf16 else ():
                span[edge] = len(text[: span[edge]].encode("utf-16-le")) // 2
    exported.write_text(json.dumps(tasks))

    documents = load_labelled(exported, "ner")

    found = [d.text[span.start : span.end] for d in documents for span in d.entities]
    assert [" ".join(text.split()) for text in found] == ["feedwater pump", "seal"]
    assert {document.group for document in documents} == {"r1.txt"}
    assert [d.label for d in load_labelled(exported, "causal")] == ["0", "1", "0"]
