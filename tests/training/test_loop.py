from itertools import count, islice
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from torch.nn.utils import parameters_to_vector

from faultlens.core.scores import Counts
from faultlens.store.folder import home
from faultlens.training import cache, loop, schedule
from faultlens.training.cache import shared_cache
from faultlens.training.loop import Loop
from faultlens.training.team import Team


def weights(trainer: Loop) -> torch.Tensor:
    return parameters_to_vector(trainer.network.parameters()).detach()


def finish(trainer: Loop) -> Loop:
    list(trainer.run())
    return trainer


def answers(trainer: Loop) -> torch.Tensor:
    network = trainer.network.ready()
    return torch.from_numpy(network.score(network.codec.encode("The pump leaked.").windows))


@pytest.fixture
def dev_scores(monkeypatch):
    """Makes the dev F1 take the given percentages in turn, and then stay at the last."""

    def script(*percentages: int) -> None:
        scorings = count()

        def score(*_) -> Counts:
            right = percentages[min(next(scorings), len(percentages) - 1)]
            return Counts(right, 100 - right, 100 - right)

        monkeypatch.setattr(loop, "score", score)

    return script


@pytest.fixture
def clock(monkeypatch) -> SimpleNamespace:
    """A clock that moves only in training steps, by a second for each."""
    clock = SimpleNamespace(now=1000.0, time=lambda: clock.now)
    step = torch.optim.AdamW.step

    def slow_step(optimizer):
        clock.now += 1
        step(optimizer)

    monkeypatch.setattr(torch.optim.AdamW, "step", slow_step)
    monkeypatch.setattr(loop, "time", clock)
    monkeypatch.setattr(schedule, "time", clock)
    return clock


def test_the_seed_decides_the_result(make_loop):
    first, again, other = (weights(finish(make_loop(seed=seed))) for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_the_encoder_has_dropout_from_the_first_step(make_loop):
    trainer, modes = make_loop(), []
    trainer.network.encoder.model.register_forward_pre_hook(lambda m, _: modes.append(m.training))
    next(trainer.run())
    assert (modes[0], modes[-1]) == (True, False)


@pytest.mark.parametrize(
    ("preset", "name", "values"),
    [
        ("bert", "encoder_lr", (1e-3, 2e-3)),
        ("bert", "head_lr", (1e-3, 2e-3)),
        ("bert", "rdrop_alpha", (1, 4)),
        ("xlnet-r", "rdrop_alpha", (1, 4)),
        ("xlnet-r", "relative_k", (1, 4)),
        ("rs-electra", "swiglu_multiple", (32, 48)),
    ],
)
def test_each_searched_parameter_changes_the_trained_model(make_loop, preset, name, values):
    first, second = (answers(finish(make_loop(preset, **{name: value}))) for value in values)
    assert not torch.allclose(first, second, atol=1e-4)


@pytest.mark.parametrize("preset", ["bert-crf", "rs-electra"])
def test_a_resumed_run_matches_an_unbroken_one(make_loop, preset, monkeypatch, clock):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    unbroken = finish(make_loop(preset, epochs=2))
    list(islice(make_loop(preset, epochs=2, checkpoints=home()).run(), 3))
    assert home().names() == ["3"]

    resumed = make_loop(preset, epochs=2, checkpoints=home())
    assert resumed.step == 3
    assert torch.equal(weights(finish(resumed)), weights(unbroken))
    assert (resumed.history, resumed.best) == (unbroken.history, unbroken.best)


@pytest.mark.parametrize("interrupted", [False, True])
def test_the_best_weights_are_saved_and_not_the_last(
    make_loop, dev_scores, interrupted, monkeypatch, tmp_path
):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    dev_scores(90, 50)
    trainer = make_loop(checkpoints=home())
    run = trainer.run()
    next(run)
    best = {name: tensor.clone() for name, tensor in trainer.network.state_dict().items()}
    if interrupted:
        trainer = finish(make_loop(checkpoints=home()))
    else:
        list(run)
    trainer.save(tmp_path)
    assert [f1 for *_, f1 in trainer.history] == [0.9, 0.5, 0.5, 0.5]
    assert trainer.best.f1 == 0.9
    torch.testing.assert_close(load_file(tmp_path / "weights.safetensors"), best, rtol=0, atol=0)


@pytest.mark.parametrize(("scores", "epochs"), [((50, 60, 60), 4), ((0, 0, 0, 0, 10), 7)])
def test_a_run_stops_when_it_has_learnt_and_then_stalled(make_loop, dev_scores, scores, epochs):
    dev_scores(*scores)
    trainer = finish(make_loop("bert", epochs=1000, patience=2, batch_size=64))
    assert [epoch for _, epoch, _ in trainer.history] == list(range(1, epochs + 1))


def test_a_deadline_shortens_the_run_and_is_kept(make_loop, clock):
    deadline = clock.now + 15
    *_, last = make_loop("bert", epochs=100, deadline=deadline).run()
    assert (last.done, last.scored, last.shortened) == (1, True, True)
    assert deadline - 5 < clock.now < deadline


def test_a_deadline_already_past_still_gives_a_scored_model(make_loop, clock):
    trainer = finish(make_loop(deadline=clock.now - 1))
    assert (trainer.step, trainer.best.support > 0) == (1, True)


def test_a_distant_deadline_changes_nothing(make_loop, clock):
    timed, free = (finish(make_loop(deadline=end)) for end in (clock.now + 1000, None))
    assert torch.equal(weights(timed), weights(free))


def test_divergence_is_reported(make_loop):
    with pytest.raises(FloatingPointError, match="diverged"):
        finish(make_loop(encoder_lr=1e30, head_lr=1e30))


def test_a_batch_taken_in_parts_trains_as_it_does_whole(make_loop, monkeypatch):
    whole = answers(finish(make_loop(dropout=0)))
    monkeypatch.setitem(loop.PASS_TOKENS, "cpu", 100)
    torch.testing.assert_close(answers(finish(make_loop(dropout=0))), whole, atol=1e-3, rtol=0)


def test_cached_frozen_layers_train_as_uncached_ones_do(make_loop, monkeypatch):
    cached = answers(finish(make_loop(frozen_layers=1, epochs=2)))
    shared_cache.cache_clear()
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    uncached = answers(finish(make_loop(frozen_layers=1, epochs=2)))
    torch.testing.assert_close(cached, uncached, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("change", "runs_again"),
    [({"head_lr": 0.1}, False), ({"frozen_layers": 2}, True), ({"rmsnorm": True}, True)],
)
def test_trials_share_frozen_layers_only_where_they_are_the_same(make_loop, change, runs_again):
    shared_cache.cache_clear()
    finish(make_loop("bert", frozen_layers=1))
    second, calls = make_loop("bert", **{"frozen_layers": 1, **change}), []
    second.network.encoder.model.embeddings.register_forward_hook(lambda *_: calls.append(1))
    finish(second)
    assert bool(calls) == runs_again


@pytest.mark.parametrize("preset", ["rs-electra", "xlnet-r", "cnn"])
def test_bf16_trains_much_as_single_precision_does(make_loop, preset, monkeypatch, tiny_xlnet):
    choices = {"frozen_layers": 1, "dropout": 0, "encoder_lr": 1e-3}
    if preset == "xlnet-r":
        choices["encoder"] = str(tiny_xlnet)
    before, single = (
        answers(make_loop(preset, **choices)),
        answers(finish(make_loop(preset, **choices))),
    )

    monkeypatch.setattr(Team, "precision", torch.bfloat16)
    half, seen = make_loop(preset, **choices), set()
    half.network.head.register_forward_hook(lambda m, _, out: seen.add((m.training, out.dtype)))
    assert (answers(finish(half)) - single).norm() < 0.1 * (single - before).norm()
    assert seen == {(True, torch.bfloat16), (False, torch.bfloat16), (False, torch.float32)}
