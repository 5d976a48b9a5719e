"""All the load that a MiniLM server will take from eight clients, minute by minute.

python benchmarks/soak.py [MINUTES]
"""

import sys
import time
from collections import Counter
from itertools import cycle, islice

import numpy as np
from clients import send
from corpus import Corpus
from jobs import CLIENTS, serving
from memory import gigabytes

from faultlens.models.presets import MINILM


def soak(minutes: int) -> None:
    events = Corpus("lercause", "causal")
    reports, everything, total = cycle(events.reports(1000)), [], 0.0
    with serving(Corpus("mwo2kg", "ner"), events, MINILM) as url:
        for minute in range(1, minutes + 1):
            began, answers = time.perf_counter(), []
            while (seconds := time.perf_counter() - began) < 60:
                answers += send(url, list(islice(reports, 200)), CLIENTS)
            print(f"{minute:3} {summary(answers, seconds)}, {gigabytes():.3f} GB", flush=True)
            everything, total = everything + answers, total + seconds
    print(f"all {summary(everything, total)}")


def summary(answers: list, seconds: float) -> str:
    p50, p99 = np.percentile([answer.seconds for answer in answers], [50, 99]) * 1000
    statuses = dict(Counter(answer.status for answer in answers))
    return f"{len(answers) / seconds:.1f} a second, p50 {p50:.0f} ms, p99 {p99:.0f} ms, {statuses}"


if __name__ == "__main__":
    soak(int(sys.argv[1]) if sys.argv[1:] else 20)
