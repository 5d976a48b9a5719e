"""An archive on Ray Data: tasks read shards into parts, and actors that hold the models analyse.

Results come back to the caller, which alone writes. A worker that outlives it, or that Ray runs
twice, can therefore do no harm, and no worker needs to see the output.
"""

import logging
import math
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import ray
from ray import cloudpickle
from ray.data import ActorPoolStrategy, DataContext, ExecutionResources, TaskPoolStrategy

from faultlens.analysis.analyzer import Analyzer
from faultlens.core.errors import FaultlensError
from faultlens.data.limits import MIB
from faultlens.data.options import ReadOptions
from faultlens.data.parts import Part, Shard, read_parts
from faultlens.data.reports import Unreadable
from faultlens.distributed.resources import Plan
from faultlens.inference.machine import cores
from faultlens.inference.model import Model
from faultlens.reports.archive.results import KEPT, Result, analyze_part, discreetly
from faultlens.store.folder import Folder
from faultlens.store.registry import Version

_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
# Ray would retry for ever a file that kills every worker it is given to.
_RETRIES = 10
_FIRST_WORKERS = 64
# The bytes that may wait in Ray's store for each worker, by character of a part.
_WAITING = 32


@dataclass(frozen=True)
class Work:
    shards: Sequence[Shard]
    versions: Sequence[Version]
    read: ReadOptions
    part_size: int
    local_inputs: bool


def outcomes(
    work: Work, plan: Plan, shared_disk: bool
) -> Generator[Result | Unreadable, None, None]:
    """Each part's result, in any order, and each file that could not be fetched."""
    parcels = [_Parcel.of(version, shared_disk) for version in work.versions]
    with _settings(plan, work.part_size):
        shards = ray.data.from_arrow([_packed(shard) for shard in work.shards])
        parts = shards.map_batches(
            _read,  # type: ignore[arg-type]
            fn_args=(work.read, work.part_size),
            batch_format="pyarrow",
            max_retries=_RETRIES,
            **_readers(work, plan),
        )
        results = parts.map_batches(
            _Worker,
            fn_constructor_args=(parcels, plan.cpus),
            batch_size=1,
            batch_format="pyarrow",
            max_task_retries=_RETRIES,
            **_workers(work, plan),
        )
        try:
            for batch in results.iter_batches(
                batch_size=None, batch_format="pyarrow", prefetch_batches=0
            ):
                for outcome in _unpacked(batch):
                    if isinstance(outcome, FaultlensError):
                        raise outcome
                    yield outcome
        except ray.exceptions.RayError as error:
            raise FaultlensError(
                f"Ray gave up with {type(error).__name__}, as when workers keep dying or run out "
                "of memory. What is written is kept: repeat the command with --resume, and "
                "perhaps fewer --workers or a smaller --part-size."
            ) from None


def _readers(work: Work, plan: Plan) -> dict[str, Any]:
    """They claim no CPU, or workers that held them all would wait for ever for something to do."""
    count = math.ceil(plan.concurrent / 2)
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    return {
        "compute": TaskPoolStrategy(size=min(count, cores()) if work.local_inputs else count),
        "label_selector": here if work.local_inputs else None,
        "num_cpus": 0,
    }


def _workers(work: Work, plan: Plan) -> dict[str, Any]:
    size = sum(pending.file.size for shard in work.shards for pending in shard)
    first = min(plan.concurrent, size // work.part_size + 1, _FIRST_WORKERS)
    variables = dict.fromkeys(_THREADS, str(plan.cpus))
    if not plan.gpu:
        variables["CUDA_VISIBLE_DEVICES"] = ""
    return {
        "compute": ActorPoolStrategy(min_size=1, initial_size=first, max_size=plan.concurrent),
        "num_cpus": plan.cpus,
        "num_gpus": int(plan.gpu),
        "runtime_env": {"env_vars": variables},
    }


@contextmanager
def _settings(plan: Plan, part_size: int) -> Iterator[None]:
    context = DataContext.get_current().copy()
    # Each part is a block of its own, and so is passed on as soon as it is made.
    context.target_max_block_size = 1
    context.execution_options.resource_limits = ExecutionResources.for_limits(
        object_store_memory=max(plan.concurrent * part_size * _WAITING, 64 * MIB)
    )
    context.max_consecutive_actor_init_deaths = _RETRIES
    # A busy cluster, or one with no nodes yet, is waited for.
    context.execution_no_progress_timeout_s = -1
    context.enable_progress_bars = context.print_on_execution_start = False
    log = logging.getLogger("ray.data")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        with DataContext.current(context), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        log.setLevel(level)


@dataclass(frozen=True)
class _Parcel:
    """A model on its way to the workers, with its files if they are on a disk of one node."""

    version: Version
    files: dict[str, "ray.ObjectRef[bytes]"]

    @classmethod
    def of(cls, version: Version, shared_disk: bool) -> "_Parcel":
        if shared_disk or not version.folder.local:
            return cls(version, {})
        version.check()
        names = version.folder.names()
        return cls(version, {name: ray.put(version.folder.read(name)) for name in names})

    def load(self, threads: int) -> Model:
        if not self.files:
            return Model.load(self.version, threads)
        with TemporaryDirectory() as copy:
            for name, content in self.files.items():
                with Folder.at(copy).writer(name) as file:
                    file.write(ray.get(content))
            return Model.load(Version(self.version.ref, Folder.at(copy)), threads)


def _read(batch: pa.Table, options: ReadOptions, part_size: int) -> Iterator[pa.Table]:
    try:
        with discreetly("Reading on a worker"):
            for shard in _unpacked(batch):
                yield from map(_packed, read_parts(shard, options, part_size))
    except FaultlensError as error:
        yield _packed(error)


class _Worker:
    """Errors travel as results: Ray would write a raised one to its logs, with all it quotes."""

    def __init__(self, parcels: Sequence[_Parcel], threads: int) -> None:
        self._analyzer: Analyzer | FaultlensError
        try:
            self._analyzer = Analyzer([parcel.load(threads) for parcel in parcels])
        except Exception as error:  # No report has been seen yet, so all of it can be told.
            self._analyzer = FaultlensError(
                f"A worker cannot load the models: {str(error).rstrip('.')}. {KEPT}"
            )

    def __call__(self, batch: pa.Table) -> Iterator[pa.Table]:
        for item in _unpacked(batch):
            yield _packed(self._outcome(item) if isinstance(item, Part) else item)

    def _outcome(self, part: Part) -> Result | FaultlensError:
        if isinstance(self._analyzer, FaultlensError):
            return self._analyzer
        try:
            return analyze_part(self._analyzer, part)
        except FaultlensError as error:
            return error


def _packed(item: object) -> pa.Table:
    """One row that Ray cannot split, so a part is never cut anywhere but where it was meant."""
    return pa.table({"item": pa.array([cloudpickle.dumps(item)], pa.large_binary())})


def _unpacked(batch: pa.Table) -> Iterator[Any]:
    return (cloudpickle.loads(row["item"]) for row in batch.to_pylist())
