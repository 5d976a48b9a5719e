"""Published checkpoints have faults. Each is put right or refused, and none is passed over."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from faultlens.core.errors import FaultlensError
from faultlens.models.checkpoints import locate
from faultlens.models.pretrained import load_model, load_vocabulary

SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


@pytest.fixture
def folder(tiny_bert, tmp_path) -> Path:
    return shutil.copytree(tiny_bert, tmp_path / "my 编码器")


def drop_tokenizer(folder: Path) -> None:
    for file in [*folder.glob("token*"), *folder.glob("vocab*")]:
        file.unlink()


def keep_only_vocab_txt(folder: Path, tokens: list[str]) -> None:
    drop_tokenizer(folder)
    (folder / "vocab.txt").write_text("\n".join(SPECIAL + tokens), encoding="utf-8")


def edit_config(folder: Path, **changes) -> None:
    config = json.loads((folder / "config.json").read_bytes()) | changes
    kept = {key: value for key, value in config.items() if value is not None}
    (folder / "config.json").write_text(json.dumps(kept))


def keep_only_an_empty_bin(folder: Path) -> None:
    (folder / "model.safetensors").unlink()
    (folder / "pytorch_model.bin").touch()


def pieces(folder: Path, text: str) -> list[tuple[int, ...]]:
    return load_vocabulary(locate(str(folder))).words(text).pieces


def test_a_cased_vocab_txt_is_not_lower_cased(folder):
    keep_only_vocab_txt(folder, ["pump", "Pump"])
    assert pieces(folder, "pump Pump") == [(5,), (6,)]


def test_capitals_are_lower_cased_for_a_vocabulary_that_has_none(folder):
    keep_only_vocab_txt(folder, ["rcp", "edg", "跳", "闸"])
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    assert pieces(folder, "RCP跳闸 EDG") == [(5,), (7,), (8,), (6,)]


def test_a_checkpoint_as_old_as_biobert_loads(folder):
    weights = load_file(folder / "model.safetensors")
    torch.save({f"bert.{key}": w for key, w in weights.items()}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    keep_only_vocab_txt(folder, ["Pump"])
    edit_config(folder, model_type=None, architectures=None)
    loaded = load_model(locate(str(folder)), 0.1).state_dict()
    assert all(torch.equal(loaded[key], weights[key]) for key in loaded)
    assert pieces(folder, "Pump") == [(5,)]


DAMAGE = {
    "it has no vocabulary": drop_tokenizer,
    "its vocabulary has 1005 tokens": lambda f: keep_only_vocab_txt(
        f, ["a" * n for n in range(1, 1001)]
    ),
    "it has no valid config.json": lambda f: (f / "config.json").write_text("<html>"),
    "it has no model.safetensors": lambda f: (f / "model.safetensors").unlink(),
    "it has no weights for": lambda f: save_file({"x": torch.ones(1)}, f / "model.safetensors"),
    "header": lambda f: (f / "model.safetensors").write_text("version https://git-lfs"),
    "EOFError": keep_only_an_empty_bin,
    "mismatch": lambda f: edit_config(f, intermediate_size=7),
    "unheard-of": lambda f: edit_config(f, model_type="unheard-of"),
    "there is no such folder": shutil.rmtree,
}


@pytest.mark.parametrize("reason", DAMAGE)
def test_a_damaged_checkpoint_is_refused_with_the_reason(folder, reason):
    DAMAGE[reason](folder)
    with pytest.raises(FaultlensError, match=f"Cannot load the encoder {folder}: .*{reason}"):
        checkpoint = locate(str(folder))
        load_vocabulary(checkpoint)
        load_model(checkpoint, 0.1)


def test_an_encoder_that_is_not_cached_is_refused_offline():
    with pytest.raises(FaultlensError, match=r"Cannot load the encoder nobody/nothing.*--encoder"):
        locate("nobody/nothing")
