import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from faultlens.core.errors import FaultlensError

TEXT = "The feed pump tripped."
PUMP = [("feed pump", "Item")]
SPAN = {"start": 4, "end": 13, "label": "Item"}
VALUE = {"start": 4, "end": 13, "text": "feed pump", "labels": ["Item"]}
TOKENS = ["The", "feed", "pump", "tripped."]
TAGS = ["O", "B-Item", "I-Item", "O"]


def task(*results, **fields):
    annotations = [{"result": [{"value": value} for value in result]} for result in results]
    return {"data": {"text": TEXT}, "annotations": annotations, **fields}


EXPORTS = {
    "canonical": {"text": TEXT, "entities": [SPAN]},
    "doccano": {"text": TEXT, "label": [[4, 13, "Item"]]},
    "doccano relations": {
        "text": TEXT,
        "entities": [{"start_offset": 4, "end_offset": 13, "label": "Item"}],
        "relations": [],
    },
    "prodigy": {"text": TEXT, "spans": [SPAN], "tokens": [{"text": "The"}], "answer": "accept"},
    "label studio": task([VALUE]),
    "label studio min": {"text": TEXT, "label": [VALUE], "annotation_id": 1},
    "cluener": {"text": TEXT, "label": {"Item": {"feed pump": [[4, 12]]}}},
    "tags": {"tokens": TOKENS, "ner_tags": TAGS},
    "text as tokens": {"text": TOKENS, "labels": TAGS},
    "token offsets": {
        "text": "stale",
        "tokens": TOKENS,
        "entities": [{"start": 1, "end": 3, "type": "Item"}],
    },
}
LAYOUTS = {
    "lines": lambda r: [r],
    "array": lambda r: json.dumps([r]),
    "indented": lambda r: json.dumps(r, indent=2),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("record", EXPORTS.values(), ids=EXPORTS)
def test_each_export_is_recognised_from_its_content(read, record, layout):
    result = read(layout(record))
    assert (result.rows, result.mentions, result.findings) == ([(TEXT, None)], [PUMP], [])


def test_lists_in_a_tables_cells_are_read(read):
    assert read(f'tokens,tags\n"{TOKENS}","{TAGS}"\n').mentions == [PUMP]


def test_tasks_that_nobody_annotated_are_unlabelled_not_negative(read):
    skipped = task(annotations=[{"result": [], "was_cancelled": True}])
    predicted = task(predictions=[{"result": [{"value": VALUE}]}])
    result = read(json.dumps([task([VALUE]), task([]), task(), skipped, predicted]))
    assert result.mentions == [PUMP, [], None, None, None]


def test_a_classification_project_says_nothing_about_entities(read):
    result = read([task([{"choices": ["causal"]}]), {"text": "It ran.", "label": []}])
    assert (result.rows, result.mentions) == ([(TEXT, "causal"), ("It ran.", None)], [None, None])


def test_prodigys_rejected_class_is_negative_and_an_ignored_one_unlabelled(read):
    answers = [{"text": a, "label": "CAUSAL", "answer": a} for a in ("accept", "reject", "ignore")]
    assert [label for _, label in read(answers).rows] == ["CAUSAL", "not CAUSAL", None]


def test_doccanos_annotators_are_merged_by_vote(read):
    def annotator(*labels):
        texts = (TEXT, "It ran.")
        return [{"id": n, "text": texts[n], "label": label} for n, label in enumerate(labels)]

    pump, verb = [4, 13, "Item"], [14, 21, "Fault"]
    marked = {"a": [pump, verb], "b": [pump], "c": [pump], "idle": []}
    result = read({f"{name}.jsonl": annotator(spans, []) for name, spans in marked.items()})
    assert (result.mentions, result.lines("left out")) == ([PUMP, None], [1])


def test_annotators_who_tie_leave_the_class_unlabelled(read):
    result = read([task([{"choices": ["yes"]}], [{"choices": ["no"]}])])
    assert (result.rows, result.lines("left out")) == ([(TEXT, None)], [1])


def test_an_empty_doccano_list_can_be_declared_unlabelled(read):
    records = [EXPORTS["doccano"], {"text": "It ran.", "label": []}]
    assert read(records).mentions == [PUMP, []]
    assert read(records, empty="unlabelled").mentions == [PUMP, None]


@pytest.mark.parametrize("label", ["1", ["1"]])
def test_two_records_with_one_id_are_both_read(read, label):
    assert len(read([{"id": 7, "text": TEXT, "label": label}] * 2).documents) == 2


def test_a_broken_line_costs_only_itself(read):
    good = json.dumps(EXPORTS["canonical"])
    broken = [
        '{"text": "cut',
        '{"text": "\\ud800"}',
        "7",
        '{"text": null}',
        '{"text": "a", "label": [[0]]}',
    ]
    result = read("\n".join([broken[0], good, *broken[1:], good]))
    assert (result.mentions, result.lines("refused")) == ([PUMP, PUMP], [1, 3, 4, 5, 6])


def test_brat_joins_pieces_across_a_line_end_and_reports_what_it_cannot_use(write, read_path):
    write("a.txt", "The feed\r\npump seal and valve")
    standoff = "T1\tItem 4 8;10 14\tfeed pump\nT2\tPart 15 19;24 29\tseal valve\nE1\tItem:T1\n"
    result = read_path(write("a.ann", standoff))
    assert result.mentions == [[("feed\r\npump", "Item"), ("seal", "Part"), ("valve", "Part")]]
    assert (result.lines("repaired"), result.lines("left out")) == ([2], [3])


def test_numbered_tags_take_their_names_from_the_file_or_the_user(tmp_path, read_path):
    table = pa.table({"tokens": [TOKENS], "ner_tags": [[0, 1, 2, 0]]})
    pq.write_table(table, path := tmp_path / "data")
    with pytest.raises(FaultlensError, match="--read tag_names="):
        read_path(path)
    assert read_path(path, tag_names="O,B-Item,I-Item").mentions == [PUMP]
    features = {"info": {"features": {"ner_tags": {"feature": {"names": TAGS[:3]}}}}}
    pq.write_table(table.replace_schema_metadata({"huggingface": json.dumps(features)}), path)
    assert read_path(path).mentions == [PUMP]


def test_a_file_that_cannot_be_read_beside_others_is_reported(read):
    result = read({"a.jsonl": [EXPORTS["canonical"]], "b.csv": "Remarks\nIt ran.\n"})
    assert (result.mentions, result.findings[0].source[-5:]) == ([PUMP], "b.csv")
