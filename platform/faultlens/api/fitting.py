"""From data and a search space to a registered version."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from faultlens.api.hosting import Compute, carry_out
from faultlens.api.outcome import Outcome, outcome_of
from faultlens.api.promotion import promote_if_no_worse
from faultlens.core.document import Dataset, Document
from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import Data, load_dataset
from faultlens.data.options import ReadOptions
from faultlens.models.presets import draft
from faultlens.reports.progress import say
from faultlens.reports.sweep import REPORT, write_report
from faultlens.search.proposals import Proposer
from faultlens.search.run import Request, Run
from faultlens.search.space import Space
from faultlens.search.trial import Trial, winner
from faultlens.store.folder import Folder, writable_home
from faultlens.store.registry import Registry


@dataclass(frozen=True)
class Order:
    """What was asked for, apart from the model and where it is trained."""

    data: Data
    dev: str | Path | None
    read: ReadOptions
    name: str | None
    promote: bool
    resume: bool
    recall: float


Enrich = Callable[[Dataset, Sequence[Document]], Dataset]


def fit(space: Space, order: Order, compute: Compute, enrich: Enrich | None = None) -> Outcome:
    """`enrich` can add to the training data, given it and the records kept for calibration."""
    if not 0 <= order.recall < 1:
        raise FaultlensError(
            f"--recall cannot be {order.recall:g}. Give a share below 1, such as 0.97, "
            "or 0 for no review band."
        )
    first, home = draft(space.first), writable_home()
    registry, name = Registry(home), order.name or first.task
    registry.check_name(name, first.task)
    dataset = load_dataset(order.data, first.task, order.dev, order.read, say)
    unseen: list[Document] = []
    # The keyword rule gives only 0 or 1, which leaves no band between.
    if first.task == "causal" and first.family != "keywords" and order.recall:
        from faultlens.analysis.calibration import set_aside

        dataset, unseen = set_aside(dataset, order.recall)
    if enrich:
        dataset = enrich(dataset, unseen)
    proposer = Proposer(space, dataset)
    if not space.search:
        for idle in sorted(key for key in space.settings if not proposer.first.applies(key)):
            say(f"{idle} has no effect on this model.")
    if compute.budget:
        budget = compute.budget.with_closing(proposer.first, dataset, unseen, order.promote)
        compute = replace(compute, budget=budget)

    # A run that trained on the calibration reports must not be resumed by one that trusts them.
    fingerprint = dataset.fingerprint + "+calibration" * bool(unseen)
    request = Request(name=name, space=space, fingerprint=fingerprint)
    run = Run.resume(home, request) if order.resume else Run.new(home, request)
    try:
        carry_out(run, proposer, dataset, compute)
        best = _best(run)
        number = run.registered().get(best.id) or _register(run, best, dataset, unseen, order)
    except KeyboardInterrupt:
        if run.folder.names():
            say("Interrupted. To go on from here, repeat the command with --resume.")
        raise

    version = registry.version(name, number)
    if version.card.miss_rate:
        say(version.card.miss_rate)
    if space.search:
        write_report(run, proposer)
        say(f"Report: {run.folder}/{REPORT}")
    if order.promote:
        say(promote_if_no_worse(registry, name, version, dataset))
    return outcome_of(run, best, version, registry.live(name) == version)


def _best(run: Run) -> Trial:
    trials = run.trials()
    if best := winner(trials):
        return best
    if trials:
        raise FaultlensError(f"No trial gave a model. Trial {trials[0].id}: {trials[0].error}")
    raise FaultlensError(
        "The budget ended before the cluster had room for a trial. "
        "Run the command again with --resume, when there is room or with a longer --budget."
    )


def _register(
    run: Run, best: Trial, dataset: Dataset, unseen: Sequence[Document], order: Order
) -> int:
    from faultlens.training.finishing import finish

    with TemporaryDirectory() as model:
        run.model(best).copy_to(Folder.at(model))
        finish(Path(model), dataset, unseen, order.recall)
        number = Registry(run.home).add(run.request.name, Folder.at(model))
    run.hand_over(best, number)
    return number
