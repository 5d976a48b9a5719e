"""`analyze_archive`: more reports than one sitting or one machine can take, into Parquet."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from faultlens.analysis.analyzer import Analyzer
from faultlens.api.analysis import Paths, listed
from faultlens.core.errors import FaultlensError
from faultlens.data.files import File, find_files
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.parts import PART_CHARACTERS, Part, Shard, read_parts, shards
from faultlens.data.reports import Unreadable
from faultlens.distributed.resources import Nodes, Plan, plan
from faultlens.inference.model import Model
from faultlens.reports.archive.ledger import Ledger
from faultlens.reports.archive.manifest import Manifest, Pin
from faultlens.reports.archive.output import Output
from faultlens.reports.archive.results import Result, analyze_part
from faultlens.reports.job import Summary
from faultlens.reports.progress import say
from faultlens.store.folder import Folder, home
from faultlens.store.registry import Registry, Version

_PROGRESS_SECONDS = 15


def analyze_archive(
    files: Paths,
    output: str | Path,
    *,
    ner: str | None = None,
    causal: str | None = None,
    read: ReadOptions = DEFAULTS,
    address: str | None = None,
    resume: bool = False,
    workers: int | None = None,
    gpu: bool | None = None,
    part_size: int | None = None,
    on_unreadable: Callable[[Unreadable], None] | None = None,
) -> Summary:
    """Write a row for each sentence into the folder or URI `output`, as Parquet parts.

    `address` is a Ray cluster's, or `local` for a private Ray. With neither it nor RAY_ADDRESS,
    this process does the work. The summary covers the whole run, before any `resume` too.
    """
    address = address or os.environ.get("RAY_ADDRESS")
    _check_sizes(address, workers, gpu, part_size)
    inputs, registry, size = listed(files), Registry(home()), part_size or PART_CHARACTERS
    target = Output(output, inputs)
    manifest = target.earlier(resume)
    if manifest:
        manifest.check_options(read)
        versions = manifest.versions(registry, {"ner": ner, "causal": causal})
    else:
        versions = [registry.resolve(ref) for ref in registry.choose(ner, causal).values()]
    found = [file for location in inputs for file in _files(location)]
    ledger = Ledger(target, found, on_unreadable or (lambda file: None))
    if manifest:
        ledger.recall(read)
        say(f"Resuming: {ledger}")
    say(f"Models: {', '.join(version.ref for version in versions)}.")

    if left := shards(found, ledger.coverage, size):
        with ExitStack() as stack:
            if address:
                from faultlens.distributed import archive, cluster

                private = cluster.is_local(address)
                stack.enter_context(cluster.connected(address))
                team = worker_plan(cluster.cluster_nodes(), versions, workers, gpu)
                each = f"{team.cpus} CPU{'s' * (team.cpus > 1)}{' and 1 GPU' * team.gpu}"
                say(f"Workers: up to {team.concurrent:,}, each with {each}.")
                local_inputs = any(Folder.at(location).local for location in inputs)
                work = archive.Work(left, versions, read, size, local_inputs)
                outcomes = archive.outcomes(work, team, shared_disk=private)
            else:
                analyzer = Analyzer([Model.load(version) for version in versions])
                outcomes = _outcomes_here(analyzer, left, read, size)
            if not manifest:
                pins = {version.card.task: Pin.of(version) for version in versions}
                target.begin(Manifest(models=pins, read=read), found)
            _record(stack.enter_context(closing(outcomes)), ledger)
    return _concluded(ledger, target)


def worker_plan(
    nodes: Sequence[Nodes], versions: Sequence[Version], most: int | None, gpu: bool | None
) -> Plan:
    """A worker for each GPU, or else for each CPU: much of the work is Python, on one thread."""
    cpus = sum(group.cpus * group.count for group in nodes)
    if not cpus:
        raise FaultlensError("The cluster has no CPUs. Add a node, or give another --address.")
    neural = any(version.card.settings.neural for version in versions)
    seats = plan(nodes, cpus, 1, gpu if neural else False)
    each, count = (seats.cpus, seats.concurrent) if seats.gpu else (1, cpus)
    return Plan(1, each, seats.gpu, min(count, most or count))


def _check_sizes(
    address: str | None, workers: int | None, gpu: bool | None, part_size: int | None
) -> None:
    for option, value in {"--workers": workers, "--part-size": part_size}.items():
        if value is not None and value < 1:
            raise FaultlensError(f"{option} cannot be {value}. Give 1 or more.")
    if not address and (workers or gpu is not None):
        raise FaultlensError(
            "--workers, --gpu and --no-gpu choose Ray's workers. "
            "Add --address local for this machine, or --address auto for a cluster."
        )


def _files(location: str | Path) -> list[File]:
    if found := list(find_files(location)):
        return found
    raise FaultlensError(f"{location} holds no files. Check the path.")


def _outcomes_here(
    analyzer: Analyzer, left: Sequence[Shard], read: ReadOptions, size: int
) -> Generator[Result | Unreadable, None, None]:
    for shard in left:
        for item in read_parts(shard, read, size):
            yield analyze_part(analyzer, item) if isinstance(item, Part) else item


def _record(outcomes: Iterator[Result | Unreadable], ledger: Ledger) -> None:
    said = time.monotonic()
    for outcome in outcomes:
        ledger.enter(outcome)
        if time.monotonic() - said > _PROGRESS_SECONDS:
            say(str(ledger))
            said = time.monotonic()


def _concluded(ledger: Ledger, target: Output) -> Summary:
    unfinished = ledger.coverage.unfinished
    if unfinished > len(ledger.unfetched):
        raise FaultlensError(
            f"The run is not complete: {ledger} A file was changing, or its store failing, while "
            "it was read. Repeat the command with --resume."
        )
    if unfinished:
        say("Some files could not be fetched. To try them again, repeat the command with --resume.")
    if not ledger.summary.reports:
        raise FaultlensError("No report could be read.")
    if not unfinished:
        target.finish()
    return ledger.summary
