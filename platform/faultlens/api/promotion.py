"""Whether a new version may replace the live one without anyone looking."""

from faultlens.analysis.scoring import score
from faultlens.core.document import Dataset, Document
from faultlens.data.splits import group_key
from faultlens.inference.model import Model
from faultlens.store.card import trained_groups
from faultlens.store.registry import Registry, Version


def unseen_dev(dataset: Dataset, *versions: Version) -> list[Document]:
    """The dev records on which these can be compared, since none of them trained on those."""
    seen = set[str]().union(*(trained_groups(version.folder) for version in versions))
    return [document for document in dataset.dev if group_key(document) not in seen]


def promote_if_no_worse(registry: Registry, name: str, new: Version, dataset: Dataset) -> str:
    """Returns what was done, and why."""
    live = registry.live(name)
    if live == new:
        return f"{new.ref} is live."
    stays = f"{live.ref} stays live"
    if (live.card.labels, live.card.language) != (new.card.labels, new.card.language):
        return f"{stays}: {new.ref} has other labels or another language."
    fair = unseen_dev(dataset, live, new)
    before, after = (score(Model.load(v).predictor, dataset.task, fair) for v in (live, new))
    if not after.support:
        return f"{stays}: there is no labelled dev data that neither version trained on."
    scores = f"F1 {after.f1:.4f} against {before.f1:.4f} on {len(fair):,} dev records"
    if after.f1 < before.f1:
        return f"{stays}: {new.ref} is worse, with {scores}."
    registry.promote(new.ref)
    return f"{new.ref} is now live, with {scores}."
