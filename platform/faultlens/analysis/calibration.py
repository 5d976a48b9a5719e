"""The review band: how low a probability must still be read, for a stated share of causes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import betaincinv

from faultlens.analysis.scoring import CAUSAL_FROM, answer
from faultlens.core.document import CAUSAL, Dataset, Document
from faultlens.data.answers import REVIEWS
from faultlens.data.splits import group_key, hold_out
from faultlens.inference.predictor import Predictor
from faultlens.store.card import Band

_SHARE = 1 / 8


def set_aside(dataset: Dataset, recall: float) -> tuple[Dataset, list[Document]]:
    """Take reports out of training to calibrate on, if they hold enough causes for the target."""
    # Answers from the review queue are of sentences that a model flagged, so no fair sample.
    unfit = [*dataset.dev, *(d for d in dataset.train if d.source == REVIEWS)]
    groups = set(map(group_key, hold_out(dataset.train, _SHARE, "calibration")[1]))
    groups -= set(map(group_key, unfit))
    held = [document for document in dataset.train if group_key(document) in groups]
    kept = [document for document in dataset.train if group_key(document) not in groups]
    causes = sum(document.label == CAUSAL for document in held)
    if causes / (causes + 1) < recall or len({document.label for document in kept}) < 2:
        return dataset, []
    return replace(dataset, train=tuple(kept)), held


def calibrate(predictor: Predictor, unseen: Sequence[Document], target: float) -> Band:
    """A split conformal threshold.

    At the k-th lowest of n causal records' probabilities, the recall on new ones is distributed
    as Beta(n + 1 - k, k), whatever the model.
    """
    chances = np.array(answer(predictor, "causal", unseen))
    causes = sorted(
        (chance, group_key(document))
        for chance, document in zip(chances, unseen, strict=True)
        if document.label == CAUSAL
    )
    n = len(causes)
    threshold = min(causes[max(int((1 - target) * (n + 1)), 1) - 1][0], CAUSAL_FROM)
    missed = Counter(group for chance, group in causes if chance < threshold)
    k = missed.total() + 1
    # Misses come several to a report, which leaves fewer independent records than there seem.
    together = (sum(count**2 for count in missed.values()) + 1) / k
    return Band(
        target=target,
        threshold=threshold,
        recall=(n + 1 - k) / (n + 1),
        interval=betaincinv((n + 1 - k) / together, k / together, (0.025, 0.975)).tolist(),
        flagged=(chances >= threshold).mean(),
        records=len(unseen),
        causal_records=n,
    )
