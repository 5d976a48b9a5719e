"""The four jobs that are timed. Each gives a `ratio`: how many times as fast faultlens was."""

import json
import os
import time
from contextlib import AbstractContextManager
from pathlib import Path

from clients import send
from commands import faultlens, home, kept, python
from corpus import Corpus

import faultlens as api
from faultlens.analysis.timing import in_turns
from faultlens.data.sentences import split_sentences
from faultlens.inference.model import Model
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry

PEERS = Path(os.path.relpath(Path(__file__).with_name("peers")))
# A peer's dev score is the best of dozens of scorings, and so is partly luck.
SEARCH_LUCK = 0.005
REPORTS, CLIENTS = 64, 8
TIMED_SECONDS = 20
PRESETS = {"ner": "bert-crf", "causal": "bert"}


def search(corpus: Corpus, encoder: str, seed: int) -> dict:
    """The sweep is lengthened until it has reached the peer's dev score."""
    peer = _trainer("search", corpus, encoder, seed)
    target = peer["dev_f1"] - SEARCH_LUCK
    command = f"tune {corpus.task} {_options(corpus, encoder, seed, 'swept')}"
    tries = {n: f"{command} --trials {n}{' --resume' * (n > 1)}" for n in (1, 2, 4, 8, 12)}
    trials, figures = _until(target, tries, peer, corpus)
    # A resumed sweep's last try does not stand alone.
    del figures["ratio_of_last_try"]
    seconds = figures["seconds"]
    return figures | {
        "from_fewer_trials": peer["trials"] / trials,
        "from_faster_trials": peer["seconds"] / peer["trials"] / (seconds / trials),
    }


def recipe(corpus: Corpus, encoder: str, seed: int) -> dict:
    """Training starts afresh with twice the epochs, until it has reached the peer's dev score."""
    peer = _trainer("recipe", corpus, encoder, seed)
    command = f"train {PRESETS[corpus.task]} {_options(corpus, encoder, seed, 'matched')}"
    tries = {n: f"{command} --set epochs={n}" for n in (1, 2, 4, 8, 16)}
    epochs, figures = _until(peer["dev_f1"], tries, peer, corpus)
    return figures | {"epochs": epochs}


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
    refs, registry = (teacher, taught["best"]["ref"]), Registry(Folder.at(home()))

    def measure() -> dict:
        served = [Model.load(registry.resolve(ref), gpu=False).predictor for ref in refs]
        before, after = in_turns(served, corpus.task, corpus.splits["test"], TIMED_SECONDS)
        return {"ratio": before.seconds / after.seconds, "f1": after.f1, "peer_f1": before.f1}

    found = kept(f"time {refs}", measure)
    return {figure: found[figure] for figure in ("ratio", "f1", "peer_f1")}


def serving(ner: Corpus, causal: Corpus, encoder: str) -> AbstractContextManager[str]:
    return api.serve(**refs_for(ner, causal, encoder), port=0)


def refs_for(ner: Corpus, causal: Corpus, encoder: str) -> dict[str, str]:
    return {corpus.task: trained(corpus, encoder, 0)["best"]["ref"] for corpus in (ner, causal)}


def trained(corpus: Corpus, encoder: str, seed: int) -> dict:
    options = _options(corpus, encoder, seed, "brief" if corpus.brief else "trained")
    options += " --set epochs=1" * corpus.brief
    return faultlens(f"train {PRESETS[corpus.task]} {options}")


def _options(corpus: Corpus, encoder: str, seed: int, use: str) -> str:
    """With no review band, as no peer has one, and its reports would be lost to training."""
    name = f"{use}-{corpus.key}-{Path(encoder).name.lower()}-{seed}"
    return f"{corpus.options} --encoder {encoder} --seed {seed} --recall 0 --name {name}"


def _trainer(job: str, corpus: Corpus, encoder: str, seed: int) -> dict:
    files = " ".join(map(str, corpus.files.values()))
    return python(f"{PEERS}/trainer.py {job} {encoder} {seed} {files}")


def _until(target: float, tries: dict[int, str], peer: dict, corpus: Corpus) -> tuple[int, dict]:
    """The first try that reaches the dev score, and its figures. Every try's time counts."""
    seconds = 0.0
    for size in tries:
        ours = faultlens(tries[size])
        seconds += ours["seconds"]
        if reached := ours["best"]["dev_f1"] >= target:
            break
    return size, {
        "ratio": peer["seconds"] / seconds,
        "ratio_of_last_try": peer["seconds"] / ours["seconds"],
        "ratio_in_hindsight": next(at for at, f1 in peer["history"] if f1 >= target) / seconds,
        "reached": reached,
        "seconds": seconds,
        "peer_seconds": peer["seconds"],
        "f1": faultlens(f"evaluate {ours['best']['ref']} --data {corpus.files['test']}")["f1"],
        "peer_f1": peer["f1"],
    }
