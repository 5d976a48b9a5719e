import json
from dataclasses import replace

import numpy as np

import faultlens
from faultlens.core.document import Document, Span
from faultlens.encoding.codecs import SpanCodec
from faultlens.models.presets import draft


def codec_of(vocabulary, **choices) -> SpanCodec:
    settings = draft({"preset": "bert-span", "max_span": 4, **choices})
    return SpanCodec(vocabulary, settings, ["X", "Y"])


def decoded(codec, text, scores):
    (found,) = codec.decode([codec.encode(text)], [scores])
    return [replace(span, score=None) for span in found]


def test_nested_spans_survive_encoding_in_every_window(vocabulary):
    codec, text = codec_of(vocabulary, max_tokens=48), "主泵轴承过热" * 20
    spans = [
        span.shifted(start)
        for start in range(0, len(text), 6)
        for span in (Span(0, 4, "X"), Span(2, 4, "Y"))
    ]
    examples = list(codec.examples(Document("1", text, entities=tuple(spans))))
    scores = [20 * np.eye(3)[example.targets].reshape(-1, 12) for example in examples]

    assert len(examples) > 1
    assert decoded(codec, text, scores) == spans


def test_of_two_spans_that_cross_the_surer_is_kept_and_none_passes_the_end(vocabulary):
    scores = np.zeros((4, 4, 3))
    scores[0, 1, 1], scores[1, 1, 2], scores[3, 1, 1] = 3, 5, 9
    assert decoded(codec_of(vocabulary), "主泵轴承", [scores.reshape(4, 12)]) == [Span(1, 3, "Y")]


def test_a_span_model_learns_an_entity_inside_another(
    small_corpus, tiny_bert, quick_settings, tmp_path
):
    records = [json.loads(line) for line in small_corpus.read_text().splitlines()]
    for record in records:
        if (at := record["text"].find("generator")) >= 0:
            record["entities"].append({"start": at, "end": at + 9, "label": "Part"})
    (tmp_path / "nested.jsonl").write_text("\n".join(map(json.dumps, records)))
    faultlens.train(
        "bert-span", tmp_path / "nested.jsonl", encoder=tiny_bert, settings=quick_settings
    )
    (sentence,) = faultlens.load()("The diesel generator seized on Monday at unit 3.").sentences

    assert [e.text for e in sentence.entities] == ["diesel generator", "generator", "seized"]
