import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.encoding.windows import by_token_budget, cut, pad, stitch

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)
texts = st.lists(st.sampled_from(["pump", "泵", ",", "RCP", "x" * 40]), min_size=1, max_size=80)


@seeded
@given(texts.map(" ".join), st.integers(16, 40))
def test_windows_fit_and_give_each_word_once(vocabulary, text, max_tokens):
    words = vocabulary.words(text)
    windows = cut(words, vocabulary, max_tokens)
    assert max(len(window.ids) for window in windows) <= max_tokens
    read = [np.array([[window.ids[slot]] for slot in window.slots]) for window in windows]
    assert stitch(windows, read)[:, 0].tolist() == [pieces[0] for pieces in words.pieces]


def test_no_word_is_scored_at_a_cut_edge(vocabulary):
    windows = cut(vocabulary.words("pump " * 100), vocabulary, 32)
    places = [np.arange(len(window.slots)) for window in windows]
    margins = stitch(windows, [np.minimum(place, place[::-1]) for place in places])
    assert margins[3:-3].min() >= 3


@seeded
@given(st.lists(st.integers(1, 50)), st.integers(1, 100))
def test_batches_hold_each_row_once_and_keep_the_budget(lengths, budget):
    batches = list(by_token_budget(lengths, budget))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[row] for row in batch) <= budget


def test_padding_goes_on_the_right():
    values, mask = pad([[7], [8, 9]])
    assert values.tolist() == [[7, 0], [8, 9]]
    assert mask.tolist() == [[True, False], [True, True]]
