"""`faultlens evaluate` and `faultlens compare`."""

from typing import Annotated

from typer import Argument, Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import Json, out, print_json
from faultlens.cli.data import Read, read_options
from faultlens.core.errors import FaultlensError


def evaluate(
    ref: o.Ref,
    data: o.Data,
    worst: Annotated[int, Option(help="How many of the worst errors to show.")] = 10,
    read: Read = None,
    as_json: Json = False,
) -> None:
    """Score a model on labelled data, and show its worst errors."""
    from faultlens.reports.scores import evaluation_tables

    evaluation = faultlens.evaluate(ref, data, worst=worst, read=read_options(read))
    if as_json:
        print_json(evaluation.model_dump(mode="json"))
    else:
        out.print(evaluation_tables(evaluation))


def compare(
    presets: Annotated[
        list[str], Argument(help="Presets, or variants such as xlnet-r:rdrop_alpha=0,context=gru.")
    ],
    data: o.Data,
    folds: Annotated[int | None, Option(help="How many folds by report; by default 10.")] = None,
    by_sentence: Annotated[
        bool, Option("--by-sentence", help="Fold over sentences, as the LERCause paper does.")
    ] = False,
    test: Annotated[
        str | None, Option(help="Score on this data, in place of folds.", metavar="DATA")
    ] = None,
    seeds: Annotated[int | None, Option(help="With --test, how many seeds; by default 3.")] = None,
    dev: o.Dev = None,
    fractions: Annotated[
        str, Option(help="Shares of the training data, for a learning curve: 0.1,0.5,1.")
    ] = "1",
    encoder: o.Encoder = None,
    seed: o.Seed = None,
    pairs: o.Set = None,
    workers: o.Workers = 1,
    gpu: o.Gpu = None,
    address: o.Address = None,
    read: Read = None,
    as_json: Json = False,
) -> None:
    """Train presets on the same splits, and say which differences are beyond noise."""
    from faultlens.reports.scores import comparison_tables

    comparison = faultlens.compare(
        presets,
        data,
        dev,
        folds=folds,
        by_sentence=by_sentence,
        test=test,
        seeds=seeds,
        fractions=_shares(fractions),
        encoder=encoder,
        seed=seed,
        settings=o.settings(pairs),
        workers=workers,
        gpu=gpu,
        address=address,
        read=read_options(read),
    )
    if as_json:
        print_json(comparison.model_dump(mode="json"))
    else:
        out.print(comparison_tables(comparison))


def _shares(listed: str) -> list[float]:
    try:
        return [float(share) for share in listed.split(",")]
    except ValueError:
        raise FaultlensError(f"--fractions cannot be {listed!r}. Write it as 0.1,0.5,1.") from None
