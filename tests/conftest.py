"""What every test may use: a home of its own, tiny encoders, and a corpus that they can learn."""

import json
import os
import random
import re
import string
import sys
from pathlib import Path

import pytest

# Libraries read these as they are imported, which can be before any fixture runs.
# Ray lowers its workers' priority, which on a busy machine would starve them.
os.environ.update(HF_HUB_OFFLINE="1", OMP_NUM_THREADS="1", RAY_worker_niceness="0")

FILLERS = {
    "Component": ["pump", "valve", "breaker", "seal", "diesel generator", "cooling fan"],
    "Failure": ["leaked", "tripped", "overheated", "seized"],
    "Cause": ["corrosion", "vibration", "fatigue", "loose wiring"],
}
TEMPLATES = [
    ("The {Component} {Failure} because of {Cause}.", "1"),
    ("Due to {Cause}, the {Component} {Failure} during the night shift.", "1"),
    ("Operators found that {Cause} caused damage to the {Component}.", "1"),
    ("The {Component} {Failure} on Monday.", "0"),
    ("Operators inspected the {Component} and the {Component} during the night shift.", "0"),
    ("The plant stayed at full power.", "0"),
]
_SHAPE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 96,
}


@pytest.fixture(scope="session", autouse=True)
def _away_from_home(tmp_path_factory):
    """The home of fixtures that outlive a test, which are set up before `_isolated`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTLENS_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def _isolated(tmp_path_factory, monkeypatch):
    """No test sees the user's models, another test's, or the network."""
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory) -> Path:
    """Canonical JSONL for both tasks: 25 reports, each with a sentence from every template."""
    chance = random.Random(0)
    records = [
        {"id": f"{report}-{line}", "group": f"incident {report}", "label": label}
        | _fill(template.replace(".", f" at unit {report}."), chance)
        for report in range(25)
        for line, (template, label) in enumerate(TEMPLATES)
    ]
    file = tmp_path_factory.mktemp("corpus") / "small.jsonl"
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


@pytest.fixture(scope="session")
def small_datasets(small_corpus) -> dict:
    """`small_corpus`, read and split for each task."""
    from faultlens.data.datasets import load_dataset

    return {task: load_dataset(small_corpus, task) for task in ("ner", "causal")}


@pytest.fixture(scope="session")
def quick_settings() -> dict:
    """With these a tiny encoder learns `small_corpus` in about a second."""
    return {
        "encoder_lr": 5e-3,
        "head_lr": 1e-2,
        "batch_size": 16,
        "epochs": 8,
        "frozen_words": False,
    }


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory) -> Path:
    from transformers import BertConfig, BertModel, BertTokenizer

    tokenizer = BertTokenizer(vocab=_word_pieces())
    config = BertConfig(vocab_size=len(tokenizer), **_SHAPE)
    return _checkpoint(tmp_path_factory.mktemp("bert"), BertModel, config, tokenizer)


@pytest.fixture(scope="session")
def tiny_electra(tmp_path_factory) -> Path:
    """A discriminator whose embeddings are narrower than its layers, as in ELECTRA-small."""
    from transformers import ElectraConfig, ElectraForPreTraining, ElectraTokenizer

    tokenizer = ElectraTokenizer(vocab=_word_pieces())
    config = ElectraConfig(vocab_size=len(tokenizer), embedding_size=16, **_SHAPE)
    return _checkpoint(tmp_path_factory.mktemp("electra"), ElectraForPreTraining, config, tokenizer)


@pytest.fixture(scope="session")
def tiny_xlnet(tmp_path_factory) -> Path:
    from transformers import XLNetConfig, XLNetLMHeadModel, XLNetTokenizer

    special = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "<eod>", "<eop>"]
    pieces = ["▁", *_characters(), *(f"▁{word}" for word in _words())]
    scored = [(token, 0.0) for token in special] + [(piece, -5.0) for piece in pieces]
    tokenizer = XLNetTokenizer(vocab=scored)
    config = XLNetConfig(vocab_size=len(tokenizer), d_model=32, n_layer=2, n_head=4, d_inner=96)
    return _checkpoint(tmp_path_factory.mktemp("xlnet"), XLNetLMHeadModel, config, tokenizer)


@pytest.fixture(scope="session")
def tiny_roberta(tmp_path_factory) -> Path:
    from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

    text = [" ".join(_words())]
    tokenizer = RobertaTokenizer().train_new_from_iterator(text, 600, show_progress=False)
    config = RobertaConfig(
        vocab_size=len(tokenizer), pad_token_id=tokenizer.pad_token_id, type_vocab_size=1, **_SHAPE
    )
    return _checkpoint(tmp_path_factory.mktemp("roberta"), RobertaModel, config, tokenizer)


@pytest.fixture(scope="session", params=["bert", "electra", "xlnet", "roberta"])
def tiny_encoder(request) -> Path:
    """Each of the tiny checkpoints in turn."""
    return request.getfixturevalue(f"tiny_{request.param}")


def _fill(template: str, chance: random.Random) -> dict:
    text, entities = "", []
    for literal, label, _, _ in string.Formatter().parse(template):
        text += literal
        if label:
            filler = chance.choice(FILLERS[label])
            entities.append({"start": len(text), "end": len(text + filler), "label": label})
            text += filler
    return {"text": text, "entities": entities}


def _words() -> list[str]:
    return sorted(set(re.findall(r"[A-Za-z]{2,}", f"{FILLERS} {TEMPLATES} unit")))


def _characters() -> str:
    return string.ascii_letters + string.digits + string.punctuation + "主泵轴承过热时跳闸田站停电"


def _word_pieces() -> dict[str, int]:
    """Uncased, with every word of the corpus, and every letter to spell the others."""
    characters = sorted(set(_characters().lower()))
    words = sorted({word.lower() for word in _words()})
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = [*special, *characters, *(f"##{c}" for c in characters), *words]
    return {token: index for index, token in enumerate(tokens)}


def _checkpoint(folder: Path, architecture, config, tokenizer) -> Path:
    import torch

    torch.manual_seed(0)
    architecture(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
