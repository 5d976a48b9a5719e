"""What the small jobs cost, and how near the large ones come to the machine's arithmetic.

python benchmarks/costs.py [waits] [sweep] [arithmetic]
"""

import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from statistics import median

from clients import send
from commands import home
from corpus import Corpus
from jobs import PRESETS, refs_for, serving
from memory import gigabytes

import faultlens
from faultlens.models.presets import BERT, MINILM

ORDERS, EVENTS = Corpus("mwo2kg", "ner"), Corpus("lercause", "causal")
SENTENCE = "The feedwater pump tripped because its seal was worn."
COMMAND = [sys.executable, "-m", "faultlens"]


def seconds(job: Callable[[], object], times: int) -> float:
    def once() -> float:
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    return median(once() for _ in range(times))


def waits() -> None:
    refs = refs_for(ORDERS, EVENTS, MINILM)
    (file := home() / "sentence.txt").write_text(SENTENCE)
    for words in (["--help"], ["analyze", file, *(f"--{t}={ref}" for t, ref in refs.items())]):
        run = [*COMMAND, *words]
        taken = seconds(lambda run=run: subprocess.run(run, check=True, capture_output=True), 9)
        print(f"{words[0]}: {taken:.2f} s")
    with serving(ORDERS, EVENTS, MINILM) as url:
        served = median(answer.seconds for answer in send(url, [SENTENCE] * 300, 1))
        print(f"serving: {gigabytes():.2f} GB")
    analyzer = faultlens.load(*refs.values())
    alone = seconds(lambda: analyzer(SENTENCE), 300)
    print(f"a lone sentence: {served * 1000:.1f} ms over HTTP, {alone * 1000:.1f} ms in Python")


def sweep() -> None:
    options = f"tune ner {ORDERS.options} --encoder {MINILM} --trials 4 --name weighed".split()
    with subprocess.Popen([*COMMAND, *options]) as process:
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, gigabytes())
            time.sleep(0.5)
    print(f"a sweep's peak: {peak:.2f} GB")


def arithmetic() -> None:
    """Only the layers' weight matrices count, on real tokens. Training is with no layer frozen."""
    import torch

    from faultlens.data.datasets import load_dataset
    from faultlens.models.checkpoints import encoder_of
    from faultlens.models.presets import settle
    from faultlens.training.batches import tokens
    from faultlens.training.loop import Loop
    from faultlens.training.team import Team

    team = Team.alone(gpu=False)
    for precision in {torch.float32, team.precision}:
        square = torch.randn(2048, 2048).to(precision)
        rate = 2 * 2048**3 / seconds(lambda square=square: square @ square, 30)
        print(f"a large matrix product in {precision}: {rate / 1e9:.0f} GFLOPS")
    dataset = load_dataset(EVENTS.files["train"], "causal", EVENTS.files["dev"])
    for encoder in (MINILM, BERT["en"]):
        choices = {"preset": PRESETS["causal"], "encoder": encoder, "frozen_layers": 0}
        settings = settle(choices, dataset)
        loop, each = Loop(settings, dataset, team), 2 * encoder_of(settings).layer_weights / 1e9
        batches = list(islice(loop._batches(), 30))
        taken = seconds(lambda loop=loop, batches=batches: list(map(loop._update, batches)), 3)
        count = sum(tokens(example) for batch in batches for example in batch)
        print(f"{encoder}, training: {3 * each * count / taken:.0f} GFLOPS")

        (model,) = faultlens.load(refs_for(ORDERS, EVENTS, encoder)["causal"]).models
        texts = [record.text for record in dataset.dev]
        count = sum(len(w.ids) for text in texts for w in loop.network.codec.encode(text).windows)
        taken = seconds(lambda model=model, texts=texts: model.predict(texts), 3)
        print(f"{encoder}, answering in {model.card.form}: {each * count / taken:.0f} GOPS")


if __name__ == "__main__":
    for job in (waits, sweep, arithmetic):
        if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
            job()
