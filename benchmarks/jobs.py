"""The four jobs that are timed. Each gives a `ratio`: how many times as fast faultlens was."""

import json
import os
import time
from contextlib import AbstractContextManager
from itertools import product
from pathlib import Path

from clients import send
from commands import faultlens, home, kept, python
from corpus import Corpus

import faultlens as api
from faultlens.analysis.scoring import score
from faultlens.core.scores import Counts
from faultlens.data.sentences import split_sentences
from faultlens.inference.model import Model
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry

PEERS = Path(os.path.relpath(Path(__file__).with_name("peers")))
# A peer's dev score is the best of dozens of scorings, and so is partly luck.
TOLERANCE = {"search": 0.005, "recipe": 0.0}
REPORTS, CLIENTS = 64, 8
TIMED_SECONDS, TURN = 20, 200
PRESETS = {"ner": "bert-crf", "causal": "bert"}


def fitting(job: str, corpus: Corpus, encoder: str, seed: int) -> dict:
    """The peer sets a dev score, and the sweep is lengthened until it has reached that score."""
    files = " ".join(map(str, corpus.files.values()))
    peer = python(f"{PEERS}/trainer.py {job} {encoder} {seed} {files}")
    target = peer["dev_f1"] - TOLERANCE[job]
    command = f"tune {corpus.task} {_options(corpus, encoder, seed, 'swept')}"
    seconds = 0.0
    for trials in (1, 2, 4, 8, 12):
        ours = faultlens(f"{command} --trials {trials}{' --resume' * (trials > 1)}")
        seconds += ours["seconds"]
        if reached := ours["best"]["dev_f1"] >= target:
            break
    return {
        "ratio": peer["seconds"] / seconds,
        "from_fewer_trials": peer["trials"] / trials,
        "from_faster_trials": peer["seconds"] / peer["trials"] / (seconds / trials),
        "ratio_in_hindsight": next(at for at, f1 in peer["history"] if f1 >= target) / seconds,
        "reached": reached,
        "seconds": seconds,
        "peer_seconds": peer["seconds"],
        "f1": _test_f1(ours, corpus),
        "peer_f1": peer["f1"],
    }


def http(ner: Corpus, causal: Corpus, encoder: str, seed: int) -> dict:
    """Every seed is one more timing of the same models."""
    refs = refs_for(ner, causal, encoder)
    reports = causal.reports(REPORTS)
    sentences = [text[start:end] for text in reports for start, end in split_sentences(text)]
    pile = home() / f"{causal.key}-sentences-{seed}.json"
    pile.write_text(json.dumps(sentences))

    def measure() -> dict:
        with serving(ner, causal, encoder) as url:
            send(url, ner.reports(2 * CLIENTS), CLIENTS)
            began = time.perf_counter()
            answers = send(url, reports, CLIENTS)
            seconds = time.perf_counter() - began
        if failed := {answer.status for answer in answers} - {200}:
            raise RuntimeError(f"The server answered {failed}.")
        return {"rate": len(sentences) / seconds}

    peer = python(f"{PEERS}/pipelines.py {encoder} {pile}")
    rate = kept(f"serve {refs} {pile}", measure)["rate"]
    return {
        "ratio": rate / peer["plain"],
        "ratio_to_tuned": rate / peer["tuned"],
        "sentences_a_second": rate,
        "in_int8": sum(api.show(ref).card.form == "int8" for ref in refs.values()),
    }


def compress(corpus: Corpus, encoder: str, seed: int) -> dict:
    teacher = trained(corpus, encoder, seed)["best"]["ref"]
    taught = faultlens(f"compress {teacher} {corpus.options} --seed {seed} --recall 0")
    student = taught["best"]["ref"]
    found = kept(f"time {teacher} {student}", lambda: _in_turns(teacher, student, corpus))
    return {figure: found[figure] for figure in ("ratio", "f1", "peer_f1")}


def serving(ner: Corpus, causal: Corpus, encoder: str) -> AbstractContextManager[str]:
    return api.serve(**refs_for(ner, causal, encoder), port=0)


def refs_for(ner: Corpus, causal: Corpus, encoder: str) -> dict[str, str]:
    return {corpus.task: trained(corpus, encoder, 0)["best"]["ref"] for corpus in (ner, causal)}


def trained(corpus: Corpus, encoder: str, seed: int) -> dict:
    options = _options(corpus, encoder, seed, "trained") + " --set epochs=1" * corpus.stands_in
    return faultlens(f"train {PRESETS[corpus.task]} {options}")


def _options(corpus: Corpus, encoder: str, seed: int, use: str) -> str:
    """With no review band, as no peer has one, and its reports would be lost to training."""
    name = f"{use}-{corpus.key}-{Path(encoder).name.lower()}-{seed}"
    return f"{corpus.options} --encoder {encoder} --seed {seed} --recall 0 --name {name}"


def _test_f1(outcome: dict, corpus: Corpus) -> float:
    return faultlens(f"evaluate {outcome['best']['ref']} --data {corpus.files['test']}")["f1"]


def _in_turns(teacher: str, student: str, corpus: Corpus) -> dict:
    """The served forms on the test split, a part each in turn, as a machine's pace drifts."""
    registry, test = Registry(Folder.at(home())), corpus.splits["test"]
    models = {ref: Model.load(registry.resolve(ref), gpu=False) for ref in (teacher, student)}
    seconds = dict.fromkeys(models, 0.0)
    for model in models.values():
        score(model.predictor, corpus.task, corpus.splits["dev"][:100])
    while sum(seconds.values()) < TIMED_SECONDS:
        counts = dict.fromkeys(models, Counts())
        for first, ref in product(range(0, len(test), TURN), models):
            began = time.perf_counter()
            counts[ref] += score(models[ref].predictor, corpus.task, test[first : first + TURN])
            seconds[ref] += time.perf_counter() - began
    return {
        "ratio": seconds[teacher] / seconds[student],
        "f1": counts[student].f1,
        "peer_f1": counts[teacher].f1,
    }
