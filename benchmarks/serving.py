"""Whole reports over HTTP, beside two transformers pipelines that have no HTTP to pay for.

    python benchmarks/serving.py NER_REF CAUSAL_REF REPORTS [COUNT]

Each round takes COUNT (30) reports that no earlier round has sent. The pipelines have the same
encoders under new heads, since weights do not change their speed.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx
import torch
import transformers

import faultlens
from faultlens.data.reports import read_reports
from faultlens.data.sentences import split_sentences

ROUNDS = 3
CLIENTS = 8
SENTENCE = "The feedwater pump tripped because its seal was worn."


def seconds(job, *arguments, **options) -> float:
    began = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - began


def sentences_of(reports: list[str]) -> list[str]:
    return [text[start:end] for text in reports for start, end in split_sentences(text)]


def pipelines(refs: list[str], rounds: list[list[str]], tuned: bool) -> list[float]:
    """Tuned, they run in bf16 on sentences sorted by length."""
    dtype = torch.bfloat16 if tuned else torch.float32
    encoders = [faultlens.show(ref).card.settings.encoder for ref in refs]
    tagger = transformers.pipeline("ner", encoders[0], dtype=dtype, aggregation_strategy="simple")
    classifier = transformers.pipeline("text-classification", encoders[1], dtype=dtype)

    def run(reports: list[str]) -> None:
        sentences = sorted(sentences_of(reports), key=len if tuned else lambda _: 0)
        tagger(sentences, batch_size=32)
        classifier(sentences, batch_size=32, truncation=True)

    run([SENTENCE])
    return [seconds(run, reports) for reports in rounds]


def served(refs: list[str], rounds: list[list[str]]) -> dict:
    with faultlens.serve(ner=refs[0], causal=refs[1], port=0) as url:
        client = httpx.Client(base_url=url, timeout=600, trust_env=False)

        def post(text: str) -> None:
            client.post("/v1/analyze", json={"text": text}).raise_for_status()

        lone = median([seconds(post, SENTENCE) for _ in range(100)])
        with ThreadPoolExecutor(CLIENTS) as pool:
            loaded = [seconds(lambda r: list(pool.map(post, r)), reports) for reports in rounds]
    return {"http": loaded, "lone_request": lone}


def measure(refs: list[str], path: str, count: int) -> dict:
    texts = [report.text for report in read_reports([path])]
    rounds = [texts[first::ROUNDS][:count] for first in range(ROUNDS)]
    analyzer = faultlens.load(*refs)
    command = [sys.executable, "-m", "faultlens"]
    quietly = {"capture_output": True, "check": True}
    code = f"import faultlens; faultlens.load(*{refs})({SENTENCE!r})"
    return {
        "forms": [model.card.form for model in analyzer.models],
        "sentences": [len(sentences_of(reports)) for reports in rounds],
        "help": seconds(subprocess.run, [*command, "--help"], **quietly),
        "cold_sentence": seconds(subprocess.run, [sys.executable, "-c", code], **quietly),
        "lone_sentence": median(seconds(analyzer, SENTENCE) for _ in range(100)),
        "pipelines": pipelines(refs, rounds, tuned=False),
        "tuned_pipelines": pipelines(refs, rounds, tuned=True),
        **served(refs, rounds),
    }


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    transformers.logging.set_verbosity_error()
    print(json.dumps(measure(sys.argv[1:3], sys.argv[3], int((sys.argv[4:] or [30])[0]))))
