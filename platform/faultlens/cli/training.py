"""`faultlens train`, `tune` and `compress`."""

import time
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import Json, out, print_json
from faultlens.cli.data import Read, read_options
from faultlens.core.document import RECALL

if TYPE_CHECKING:
    from faultlens.api.outcome import Outcome


def train(
    preset: Annotated[str, Argument(help="Such as bert-crf, rs-electra, bert or glossary.")],
    data: Annotated[
        list[str] | None,
        Option(
            help="Labelled data, repeatable; or a table of terms for glossary. Rules need none.",
            metavar="DATA",
        ),
    ] = None,
    dev: o.Dev = None,
    encoder: o.Encoder = None,
    seed: o.Seed = None,
    pairs: o.Set = None,
    name: o.Name = None,
    promote: o.Promote = False,
    resume: o.Resume = False,
    recall: o.Recall = RECALL,
    workers: o.Workers = 1,
    gpu: o.Gpu = None,
    address: o.Address = None,
    read: Read = None,
    as_json: Json = False,
) -> None:
    """Train one model and register it."""
    outcome = faultlens.train(
        preset,
        data or None,
        dev,
        encoder=encoder,
        seed=seed,
        settings=o.settings(pairs),
        name=name,
        promote=promote,
        resume=resume,
        recall=recall,
        workers=workers,
        gpu=gpu,
        address=address,
        read=read_options(read),
    )
    _print(outcome, as_json)


def tune(
    space: Annotated[
        str, Argument(help="A YAML file, or ner, causal, rs-electra, xlnet-r or bert-family.")
    ],
    data: o.Sources,
    dev: o.Dev = None,
    trials: Annotated[int | None, Option(help="How many, counted across resumes.")] = None,
    budget: Annotated[str | None, Option(help="The command's wall time: 90s, 30m, 2h.")] = None,
    encoder: o.Encoder = None,
    seed: o.Seed = None,
    pairs: o.Set = None,
    name: o.Name = None,
    promote: o.Promote = False,
    resume: o.Resume = False,
    recall: o.Recall = RECALL,
    workers: o.Workers = 1,
    gpu: o.Gpu = None,
    address: o.Address = None,
    read: Read = None,
    as_json: Json = False,
) -> None:
    """Search for the best settings and register the winner."""
    began = time.time()
    outcome = faultlens.tune(
        space,
        data,
        dev,
        trials=trials,
        budget=budget,
        began=began,
        encoder=encoder,
        seed=seed,
        settings=o.settings(pairs),
        name=name,
        promote=promote,
        resume=resume,
        recall=recall,
        workers=workers,
        gpu=gpu,
        address=address,
        read=read_options(read),
    )
    _print(outcome, as_json)


def compress(
    ref: o.Ref,
    data: o.Sources,
    dev: o.Dev = None,
    unlabelled: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Reports or folders for the teacher to label. Repeatable."),
    ] = None,
    encoder: o.Encoder = None,
    seed: o.Seed = None,
    pairs: o.Set = None,
    name: Annotated[str | None, Option(help="By default the teacher's name.")] = None,
    promote: o.Promote = False,
    resume: o.Resume = False,
    recall: o.Recall = RECALL,
    workers: o.Workers = 1,
    gpu: o.Gpu = None,
    address: o.Address = None,
    read: Read = None,
    as_json: Json = False,
) -> None:
    """Teach a smaller, faster model what this one knows, and register it."""
    outcome = faultlens.compress(
        ref,
        data,
        dev,
        unlabelled=unlabelled or (),
        encoder=encoder,
        seed=seed,
        settings=o.settings(pairs),
        name=name,
        promote=promote,
        resume=resume,
        recall=recall,
        workers=workers,
        gpu=gpu,
        address=address,
        read=read_options(read),
    )
    _print(outcome, as_json)


def _print(outcome: "Outcome", as_json: bool) -> None:
    if as_json:
        print_json(outcome.model_dump(mode="json", exclude_none=True))
        return
    best = outcome.best
    among = f" (trial {best.trial} of {len(outcome.trials)})" if len(outcome.trials) > 1 else ""
    score = "no dev score" if best.dev_f1 is None else f"dev F1 {best.dev_f1:.4f}"
    out.print(f"Registered {best.ref}, with {score}{among}.", style="bold")
    if teacher := outcome.teacher:
        out.print(
            f"It is {teacher.speedup:.1f} times as fast as {teacher.ref} here, with F1 "
            f"{teacher.student_dev_f1:.4f} against {teacher.dev_f1:.4f} on "
            f"{teacher.records:,} dev records."
        )
    if outcome.notice:
        out.print(outcome.notice, style="dim", soft_wrap=True)
    out.print("It is live." if best.live else f"To use it: faultlens models promote {best.ref}")
