"""What a comparison trains on and scores: folds of the data, or seeds on one test split."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from faultlens.analysis.marks import Marks
from faultlens.analysis.significance import over_folds, over_seeds
from faultlens.core.document import CAUSAL, Dataset, Document, Task
from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import make_dataset
from faultlens.data.near_duplicates import join_near_duplicates
from faultlens.data.splits import folds, group_key, hold_out


@dataclass(frozen=True)
class Round:
    """Every model is trained once on `dataset`, whose dev split chooses its weights."""

    name: str
    dataset: Dataset
    scored: Sequence[Document]
    seed_offset: int = 0

    def on(self, fraction: float) -> "Round":
        """With that share of the training groups. A smaller share lies within a larger one."""
        if fraction == 1:
            return self
        name = f"{self.name}, {100 * fraction:g}% of the training data"
        _, train = hold_out(self.dataset.train, fraction, "fraction")
        dataset = _part(self.dataset, train, self.dataset.dev, name, "Give larger --fractions.")
        return replace(self, name=name, dataset=dataset)


@dataclass(frozen=True)
class Design:
    summary: str
    rounds: list[Round]
    test: Callable[[Sequence[Marks], Sequence[Marks]], float] | None
    """The p-value of two models' difference. `None` where noise cannot be measured."""
    method: str
    warnings: list[str]


def cross_validation(whole: Dataset, k: int, by_sentence: bool, dev_share: float) -> Design:
    """Folds of `whole.train`. Dev data is carved from each fold's training part."""
    if by_sentence:
        documents = [replace(document, group=None) for document in whole.train]
    else:
        documents = join_near_duplicates(list(whole.train))
    groups = len(set(map(group_key, documents)))
    if not 2 <= k <= groups:
        raise FaultlensError(
            f"--folds cannot be {k}. Give 2 or more, and no more than the groups in "
            f"{whole.source}, of which there are {groups:,}."
        )
    rounds = []
    for number, (kept, held) in enumerate(folds(documents, k), 1):
        name = f"fold {number} of {k}"
        _check_scorable(whole.task, held, f"{whole.source}, {name}", "Give fewer --folds.")
        # `DATA:train` has no group left that the usual salt would hold out.
        train, dev = hold_out(kept, dev_share, "dev of a fold")
        remedy = "Add reports, or change the share held out, as in --read dev_share=0.3."
        rounds.append(Round(name, _part(whole, train, dev, name, remedy), held))
    unit = "sentence" if by_sentence else "report"
    leak = "Folds over sentences put one report on both sides, which flatters the scores."
    return Design(
        f"{k} folds by {unit} of {whole.source} ({len(documents):,} records)",
        rounds,
        over_folds,
        "Nadeau and Bengio's corrected t-test on the paired folds",
        [leak] * by_sentence,
    )


def fixed_test(dataset: Dataset, test: Sequence[Document], seeds: int) -> Design:
    if seeds < 1:
        raise FaultlensError(f"--seeds cannot be {seeds}. Give 1 or more.")
    _check_scorable(dataset.task, test, "--test", "Give data that has some.")
    used = set(map(group_key, (*dataset.train, *dataset.dev)))
    keys = [group_key(document) for document in test]
    warnings = []
    if shared := sum(key in used for key in keys):
        warnings.append(
            f"{shared:,} of {len(test):,} test records are from reports that are also in the "
            "training or dev data, which flatters the scores."
        )
    measurable = seeds > 1 and len(set(keys)) > 1
    if not measurable:
        warnings.append("To tell a difference from noise takes two seeds and two test reports.")
    return Design(
        f"{seeds} seed{'s' * (seeds > 1)} on {dataset.source}, with {len(test):,} test records",
        [Round(f"seed {offset + 1} of {seeds}", dataset, test, offset) for offset in range(seeds)],
        over_seeds if measurable else None,
        "Welch's t-test on the seeds, plus the test set's variance by a jackknife of its reports",
        warnings,
    )


def _check_scorable(task: Task, documents: Sequence[Document], place: str, remedy: str) -> None:
    if not any(d.entities if task == "ner" else d.label == CAUSAL for d in documents):
        wanted = "entities" if task == "ner" else "causal records"
        raise FaultlensError(f"{place}: has no {wanted} to score, so F1 means nothing. {remedy}")


def _part(
    whole: Dataset, train: Sequence[Document], dev: Sequence[Document], name: str, remedy: str
) -> Dataset:
    try:
        part = make_dataset(whole.task, train, dev, whole.source)
    except FaultlensError:
        raise FaultlensError(
            f"{whole.source}, {name}: {len(train):,} training and {len(dev):,} dev records leave "
            f"one side with too few labels. {remedy}"
        ) from None
    # The language chooses the encoder, which must not differ from one round to the next.
    return replace(part, language=whole.language, notice=whole.notice)
