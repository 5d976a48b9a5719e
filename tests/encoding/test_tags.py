from itertools import pairwise, product

import pytest

from faultlens.core.document import Span
from faultlens.encoding.tags import TagSet


@pytest.mark.parametrize(("scheme", "roles"), [("BIO", "BIIBO"), ("BMES", "BMESO")])
def test_neighbouring_spans_of_one_label_stay_apart(scheme, roles):
    tags, spans = TagSet(["X"], scheme), [Span(0, 3, "X"), Span(3, 4, "X")]
    path = tags.encode(spans, 5)
    assert "".join(tags.tags[tag][0] for tag in path) == roles
    assert tags.decode(path) == spans


@pytest.mark.parametrize(
    ("spans", "kept"),
    [
        ([Span(2, 4, "Y"), Span(0, 4, "X")], Span(0, 4, "X")),
        ([Span(1, 3, "Y"), Span(0, 2, "X")], Span(0, 2, "X")),
    ],
)
def test_of_overlapping_spans_the_longest_is_kept_then_the_first(spans, kept):
    tags = TagSet(["X", "Y"], "BIO")
    assert tags.decode(tags.encode(spans, 4)) == [kept]


@pytest.mark.parametrize("scheme", ["BIO", "BMES"])
def test_the_legal_paths_are_exactly_those_that_spans_give(scheme):
    tags = TagSet(["X", "Y"], scheme)
    opens, follows, closes = tags.legal()
    legal = {
        path
        for path in product(range(len(tags)), repeat=3)
        if opens[path[0]] and closes[path[-1]] and all(follows[step] for step in pairwise(path))
    }
    spans = [Span(a, b, label) for a in range(3) for b in range(a + 1, 4) for label in "XY"]
    choices = (chosen for count in range(4) for chosen in product(spans, repeat=count))
    assert legal == {tuple(tags.encode(chosen, 3)) for chosen in choices}
