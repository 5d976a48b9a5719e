import random
import string

import pytest

from faultlens.core.document import Document
from faultlens.data.near_duplicates import join_near_duplicates, originals
from faultlens.data.splits import folds, group_key, hold_out

DOCUMENTS = [Document(str(n), f"Sentence {n}.", f"report-{n // 3}") for n in range(1500)]


def groups(documents):
    return {document.group for document in documents}


def prose(seed, words=120):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices(string.ascii_lowercase, k=6)) for _ in range(words))


def key(group):
    return group_key(Document("", "text", group))


def test_no_report_lies_on_both_sides():
    kept, held = hold_out(DOCUMENTS, 0.2)
    assert groups(kept).isdisjoint(groups(held))
    assert len(held) / len(DOCUMENTS) == pytest.approx(0.2, abs=0.05)


def test_no_report_changes_side_when_data_is_added():
    _, before = hold_out(DOCUMENTS[:300], 0.2)
    _, after = hold_out(DOCUMENTS[::-1], 0.2)
    assert set(before) == set(after) & set(DOCUMENTS[:300])


def test_another_salt_splits_what_was_kept():
    assert hold_out(hold_out(DOCUMENTS, 0.2)[0], 0.2, "again")[1]


def test_folds_hold_each_report_once():
    pairs = folds(DOCUMENTS, 5)
    assert sorted(int(d.id) for _, held in pairs for d in held) == list(range(1500))
    assert all(groups(kept).isdisjoint(groups(held)) for kept, held in pairs)


def test_records_with_no_group_go_by_their_text():
    assert group_key(Document("1", "Pump  failed")) == group_key(Document("2", "pump failed"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("3952022002R00", "3952022002R01"),
        ("ler-3952022002R00-narrative.pdf", "LER-3952022002r01-narrative.pdf"),
        ("CR-118", "CR-118 Rev. 2"),
        ("395/2022-002-00", "395/2022-002-01"),
    ],
)
def test_revisions_are_one_group(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"), [("R01", "R02"), ("doc-r01", "doc-r02"), ("2022-01-05", "2022-01-06")]
)
def test_reports_that_are_merely_numbered_stay_apart(one, other):
    assert key(one) != key(other)


def test_a_near_duplicate_points_to_the_first_of_its_kind():
    texts = [prose(1), prose(2), prose(1).upper() + " An update.", prose(1, words=60), "", ""]
    assert originals(texts) == [0, 1, 0, 3, 4, 5]


@pytest.mark.parametrize("names", ["abc", [None] * 3])
def test_a_near_duplicate_report_joins_the_earlier_one_which_stays_put(names):
    texts = [prose(1), prose(2), prose(1) + " Retracted."]
    documents = [Document("", text, name) for text, name in zip(texts, names, strict=True)]
    first, second, third = map(group_key, join_near_duplicates(documents))
    assert first == third == group_key(documents[0]) != second
