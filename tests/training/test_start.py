from faultlens.core.document import Document, Span
from faultlens.data.datasets import make_dataset
from faultlens.models.presets import settle
from faultlens.training.start import prepare


def test_some_terse_records_teach_that_a_full_stop_is_outside_the_entity(tiny_bert):
    records = [Document(str(n), f"{n} pump", entities=(Span(3, 7, "Item"),)) for n in range(10, 50)]
    dataset = make_dataset("ner", records, records, "orders")
    start = prepare(settle({"preset": "bert-crf", "encoder": str(tiny_bert)}, dataset), dataset)

    assert {tuple(example.targets) for example in start.examples} == {(0, 1), (0, 1, 0)}


def test_labels_that_take_in_their_full_stops_are_not_contradicted(tiny_bert):
    texts = [f"{n} pump" for n in range(10, 50)] + ["50 pump."]
    records = [Document(text, text, entities=(Span(3, len(text), "Item"),)) for text in texts]
    dataset = make_dataset("ner", records, records, "orders")
    start = prepare(settle({"preset": "bert-crf", "encoder": str(tiny_bert)}, dataset), dataset)

    assert {tuple(example.targets) for example in start.examples} == {(0, 1), (0, 1, 2)}
