"""Hugging Face's `Trainer`, as a careful user sets it up. It prints one JSON object.

    python benchmarks/peers/trainer.py search|recipe ENCODER SEED TRAIN DEV TEST

The files are canonical JSONL. Its time counts from the start of the process, and leaves out the
scoring of test data. It writes no checkpoint: the best weights are kept in memory.
"""

import json
import sys
import time
from bisect import bisect_left, bisect_right
from pathlib import Path
from tempfile import TemporaryDirectory

import optuna
import psutil
import torch
import transformers as hf

from faultlens.encoding.words import word_bounds

TRIALS, EPOCHS = 12, 5
RECIPE = {"learning_rate": 2e-5, "num_train_epochs": 4, "per_device_train_batch_size": 16}
RECIPE_LENGTH = 150
CAREFUL = {"num_train_epochs": EPOCHS, "train_sampling_strategy": "group_by_length"}
IGNORED = -100


def elapsed() -> float:
    return time.time() - psutil.Process().create_time()


class Sentences:
    model, collator = hf.AutoModelForSequenceClassification, hf.DataCollatorWithPadding
    names = ("0", "1")

    def encode(self, record: dict, tokenizer, **options) -> dict:
        return {**tokenizer(record["text"], **options), "labels": int(record["label"])}

    def gold(self, record: dict) -> set:
        return {"causal"} if record["label"] == "1" else set()

    def found(self, record: dict, predicted, targets) -> set:
        return {"causal"} if predicted else set()


class Entities:
    model, collator = hf.AutoModelForTokenClassification, hf.DataCollatorForTokenClassification

    def __init__(self, records: list[dict]) -> None:
        labels = sorted({span["label"] for record in records for span in record["entities"]})
        self.names = ["O", *(f"{role}-{label}" for label in labels for role in "BI")]

    def encode(self, record: dict, tokenizer, **options) -> dict:
        """A word's tag is on its first piece."""
        bounds = word_bounds(record["text"])
        starts, ends = zip(*bounds, strict=True)
        tags = ["O"] * len(bounds)
        for span in record["entities"]:
            first, last = bisect_right(ends, span["start"]), bisect_left(starts, span["end"])
            for word in range(first, last):
                tags[word] = f"{'B' if word == first else 'I'}-{span['label']}"
        words = [record["text"][start:end] for start, end in bounds]
        pieces = tokenizer(words, is_split_into_words=True, **options)
        owners = pieces.word_ids()
        firsts = [None if w == v else w for w, v in zip(owners, [None, *owners], strict=False)]
        record["tagged"] = [bounds[word] for word in firsts if word is not None]
        labels = [IGNORED if word is None else self.names.index(tags[word]) for word in firsts]
        return {**pieces, "labels": labels}

    def gold(self, record: dict) -> set:
        return {(span["start"], span["end"], span["label"]) for span in record["entities"]}

    def found(self, record: dict, predicted, targets) -> set:
        """As seqeval reads tags: an `I` with nothing to continue begins an entity."""
        spans, before = [], ""
        for (start, end), tag in zip(record["tagged"], predicted[targets != IGNORED], strict=True):
            role, _, label = self.names[tag].partition("-")
            if label:
                spans.append(
                    (spans.pop()[0] if (role, label) == ("I", before) else start, end, label)
                )
            before = label
        return set(spans)


class Best(hf.TrainerCallback):
    def __init__(self) -> None:
        self.f1, self.weights, self.history = -1.0, None, []

    def on_evaluate(self, args, state, control, model, metrics, **_) -> None:
        self.history.append((elapsed(), metrics["eval_f1"]))
        if metrics["eval_f1"] > self.f1:
            self.f1 = metrics["eval_f1"]
            self.weights = {name: values.clone() for name, values in model.state_dict().items()}


class Trainer(hf.Trainer):
    def _get_eval_sampler(self, dataset):
        """Records come sorted by length, and their answers must come back in that order."""
        return torch.utils.data.SequentialSampler(dataset)


def run(job: str, encoder: str, seed: int, files: list[Path], scratch: str) -> dict:
    train, dev, test = splits = [
        sorted(map(json.loads, file.read_bytes().splitlines()), key=lambda r: len(r["text"]))
        for file in files
    ]
    task = Entities([*train, *dev, *test]) if "entities" in train[0] else Sentences()
    # The Chinese BERT has no capitals in its vocabulary, yet does not lower them.
    tokenizer = hf.AutoTokenizer.from_pretrained(encoder)
    if "A" not in tokenizer.get_vocab():
        tokenizer = hf.AutoTokenizer.from_pretrained(encoder, do_lower_case=True)
    length = {"max_length": 512}
    if job == "recipe":
        length = {"max_length": RECIPE_LENGTH, "padding": "max_length"}
    encoded = [[task.encode(r, tokenizer, truncation=True, **length) for r in s] for s in splits]

    def f1(records: list[dict], predictions) -> dict:
        answers = zip(records, predictions.predictions, predictions.label_ids, strict=True)
        pairs = [(task.gold(answer[0]), task.found(*answer)) for answer in answers]
        hits = sum(len(gold & found) for gold, found in pairs)
        return {"f1": 2 * hits / sum(len(gold) + len(found) for gold, found in pairs)}

    def scoring(records: list[dict]) -> dict:
        return {
            "data_collator": task.collator(tokenizer),
            "preprocess_logits_for_metrics": lambda logits, _: logits.argmax(-1),
            "compute_metrics": lambda predictions: f1(records, predictions),
        }

    cuda, best = torch.cuda.is_available(), Best()
    arguments = hf.TrainingArguments(
        scratch,
        **(RECIPE if job == "recipe" else CAREFUL),
        seed=seed,
        use_cpu=not cuda,
        bf16=cuda or torch.cpu._is_avx512_bf16_supported(),
        warmup_steps=0.1,
        weight_decay=0.01,
        per_device_eval_batch_size=128 if cuda else 32,
        eval_strategy="epoch",
        save_strategy="no",
        logging_strategy="no",
        disable_tqdm=True,
        dataloader_pin_memory=cuda,
    )

    def untrained():
        return task.model.from_pretrained(encoder, num_labels=len(task.names), dtype="float32")

    trainer = Trainer(
        args=arguments,
        model_init=untrained,
        train_dataset=encoded[0],
        eval_dataset=encoded[1],
        callbacks=[best],
        **scoring(dev),
    )
    trainer.remove_callback(hf.PrinterCallback)
    if job == "recipe":
        trainer.train()
    else:
        search(trainer, seed)
    seconds = elapsed()

    model = untrained()
    model.load_state_dict(best.weights)
    scorer = Trainer(model, arguments, eval_dataset=encoded[2], **scoring(test))
    scorer.remove_callback(hf.PrinterCallback)
    return {
        "seconds": seconds,
        "trials": 1 if job == "recipe" else TRIALS,
        "dev_f1": best.f1,
        "f1": scorer.evaluate()["eval_f1"],
        "history": best.history,
    }


def search(trainer: Trainer, seed: int) -> None:
    rates = (3e-5, 5e-4) if trainer.model.config.hidden_size <= 512 else (1e-5, 1.5e-4)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    trainer.hyperparameter_search(
        hp_space=lambda trial: {
            "learning_rate": trial.suggest_float("learning_rate", *rates, log=True),
            "per_device_train_batch_size": trial.suggest_categorical("batch", [16, 32]),
            "weight_decay": trial.suggest_float("weight_decay", 0, 0.1),
        },
        compute_objective=lambda metrics: metrics["eval_f1"],
        n_trials=TRIALS,
        direction="maximize",
        backend="optuna",
        sampler=optuna.samplers.TPESampler(n_startup_trials=4, seed=seed),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=3),
    )


if __name__ == "__main__":
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    # As faultlens does: cuDNN's attention builds a plan for each shape of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    job, encoder, seed, *files = sys.argv[1:]
    with TemporaryDirectory() as scratch:
        print(json.dumps(run(job, encoder, int(seed), list(map(Path, files)), scratch)))
