"""`compare`: presets trained and scored on the same splits. Nothing is kept but the scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from faultlens.analysis.comparison import Comparison, Result, tabulate
from faultlens.analysis.designs import Design, Round, cross_validation, fixed_test
from faultlens.analysis.marks import mark
from faultlens.api.hosting import Compute, carry_out, check_encoder
from faultlens.api.training import choices
from faultlens.core.document import Dataset, Task
from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import SAMPLE_NOTICE, load_dataset, load_labelled, make_dataset
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.sources import SAMPLE, WHOLE, parse_data
from faultlens.inference.model import Model
from faultlens.models.presets import settle
from faultlens.reports.progress import say
from faultlens.search.proposals import Proposer
from faultlens.search.run import Request, Run
from faultlens.search.variants import Variant, parse_variants
from faultlens.store.folder import writable_home
from faultlens.store.registry import Version

FOLDS = 10
SEEDS = 3


class _Failed(Exception):
    """One model's training failed, which need not cost the others' results."""


def compare(
    presets: str | Iterable[str],
    data: str | Path,
    dev: str | Path | None = None,
    *,
    folds: int | None = None,
    by_sentence: bool = False,
    test: str | Path | None = None,
    seeds: int | None = None,
    fractions: Iterable[float] = (1.0,),
    encoder: str | Path | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int = 1,
    gpu: bool | None = None,
    address: str | None = None,
    read: ReadOptions = DEFAULTS,
) -> Comparison:
    """Score presets over `folds` (10) of the data, or with `seeds` (3) on `test`.

    A preset can carry settings of its own, as in `xlnet-r:positions=absolute,rdrop_alpha=0`.
    """
    names = [presets] if isinstance(presets, str) else list(presets)
    variants = parse_variants(names, choices(settings, encoder, seed))
    task = variants[0].draft.task
    shares = sorted(set(fractions))
    if not shares or not all(0 < share <= 1 for share in shares):
        raise FaultlensError(
            f"--fractions cannot be {shares}. Give shares above 0 and up to 1, as in 0.1,0.5,1."
        )
    if test is None:
        if dev is not None or seeds is not None:
            raise FaultlensError("--dev and --seeds go with --test DATA. Add it, or use --folds.")
        whole = _load_whole(data, task, read)
        k = FOLDS if folds is None else folds
        design = cross_validation(whole, k, by_sentence, read.dev_share)
    else:
        if folds is not None or by_sentence:
            raise FaultlensError("With --test there are no folds. Use --seeds, or leave it out.")
        dataset = load_dataset(data, task, dev, read, say)
        scored = load_labelled(test, task, read, say)
        design = fixed_test(dataset, scored, SEEDS if seeds is None else seeds)
    return _compare(variants, design, shares, Compute(1, workers, gpu, address))


def _load_whole(data: str | Path, task: Task, read: ReadOptions) -> Dataset:
    """Every record of every split, unless `data` names one."""
    location, split = parse_data(data)
    documents = load_labelled(data if split else f"{location}:{WHOLE}", task, read, say)
    name = Path(location).absolute().name + (f":{split}" if split else "")
    whole = make_dataset(task, documents, documents, name)
    return replace(whole, dev=(), notice=SAMPLE_NOTICE if location == SAMPLE else None)


def _compare(
    variants: Sequence[Variant], design: Design, fractions: Sequence[float], compute: Compute
) -> Comparison:
    rounds = [(fraction, each.on(fraction)) for fraction in fractions for each in design.rounds]
    for variant in variants:
        check_encoder(settle(variant.choices, design.rounds[0].dataset))
    # Neural models go first, so that a lack of workers or GPUs shows before any training.
    standing = sorted(variants, key=lambda variant: not variant.draft.neural)
    alone = replace(compute, workers=1) if standing[0].draft.neural else compute
    results: dict[float, dict[str, list[Result]]] = {
        fraction: {variant.name: [] for variant in variants} for fraction in fractions
    }
    failures = []
    for fraction, each in rounds:
        for variant in list(standing):
            try:
                result = _train_and_score(variant, each, compute if variant.draft.neural else alone)
                results[fraction][variant.name].append(result)
            except _Failed as error:
                failures.append(f"{variant.name} is left out: it failed in {each.name}. {error}")
                standing.remove(variant)
                for table in results.values():
                    del table[variant.name]
    if not standing:
        raise FaultlensError("\n".join(["No model could be trained.", *failures]))
    return tabulate(design, results, failures)


def _train_and_score(variant: Variant, each: Round, compute: Compute) -> Result:
    say(f"{variant.name}, {each.name}:")
    dataset, space = each.dataset, variant.space(each.seed_offset)
    request = Request(name="compare", space=space, fingerprint=dataset.fingerprint)
    run = Run.new(writable_home(), request)
    try:
        carry_out(run, Proposer(space, dataset), dataset, compute)
        (trial,) = run.trials()
        if trial.state == "failed":
            raise _Failed(trial.error)
        model = Model.load(Version(variant.name, run.model(trial)))
        marks = mark(model.predictor, dataset.task, each.scored)
    finally:
        run.folder.delete()
    say(f"F1 {marks.total.f1:.4f} on {len(each.scored):,} held-out records.\n")
    return Result(marks, len(dataset.train), trial.seconds, trial.settings.params())
