"""Scikit-learn classifiers on TF-IDF, stored without pickle."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np
import regex
import skops.io
import snowballstemmer
from scipy.special import expit
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC

from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings

_FILE = "classifier.skops"
_TERM = regex.compile(r"\p{Han}|[\w--\p{Han}]+", regex.V1)
# Support vectors and the parts of boosted trees, which skops does not trust by itself.
_TRUSTED = [
    "scipy.sparse._csr.csr_matrix",
    "sklearn._loss._loss.CyHalfBinomialLoss",
    "sklearn._loss.link.Interval",
    "sklearn._loss.link.LogitLink",
    "sklearn._loss.loss.HalfBinomialLoss",
    "sklearn.tree._tree.Tree",
]


class Classic:
    def __init__(self, pipeline: Pipeline, settings: Settings) -> None:
        self._pipeline = pipeline
        # Stop words hold the best cues ("because", "due", "to"), so only the paper drops them.
        self._ignored = ENGLISH_STOP_WORDS if settings.recipe == "paper" else frozenset()

    @classmethod
    def fit(cls, settings: Settings, texts: Sequence[str], causal: Sequence[bool]) -> "Classic":
        vectorizer = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, settings.ngrams))
        model = cls(make_pipeline(vectorizer, _estimator(settings)), settings)
        if not any(stems := model._stems(texts)):
            raise FaultlensError(f"The training data has no words that {settings.preset} reads.")
        model._pipeline.fit(stems, np.array(causal))
        return model

    @classmethod
    def load(cls, model: Path, settings: Settings) -> "Classic":
        return cls(skops.io.load(model / _FILE, trusted=_TRUSTED), settings)

    def save(self, model: Path) -> None:
        skops.io.dump(self._pipeline, model / _FILE, compression=ZIP_DEFLATED)

    def predict(self, sentences: Sequence[str]) -> list[float]:
        """For the SVM this is its squashed margin: it ranks, but is not calibrated."""
        if not sentences:
            return []
        chances = expit(self._pipeline.decision_function(self._stems(sentences)))
        return (chances * [_TERM.search(text) is not None for text in sentences]).tolist()

    def _stems(self, texts: Sequence[str]) -> list[str]:
        return [
            " ".join(_stem(t) for t in _TERM.findall(text.lower()) if t not in self._ignored)
            for text in texts
        ]


@lru_cache(maxsize=1 << 16)
def _stem(term: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return snowballstemmer.stemmer("porter").stemWord(term)


def _estimator(settings: Settings) -> Any:
    weights = None if settings.recipe == "paper" else "balanced"
    if settings.family == "logreg":
        return LogisticRegression(C=settings.regularization, class_weight=weights, max_iter=1000)
    if settings.family == "svm":
        return SVC(C=settings.regularization, class_weight=weights)
    return GradientBoostingClassifier(random_state=settings.seed)
