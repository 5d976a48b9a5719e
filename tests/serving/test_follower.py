from types import SimpleNamespace

import pytest

import faultlens
from faultlens.serving import follower
from faultlens.serving.follower import Follower
from faultlens.store.folder import home
from faultlens.store.registry import Registry


@pytest.fixture
def registry():
    faultlens.train("keywords")
    registry = Registry(home())
    for _ in range(2):
        registry.add("causal", registry.live("causal").folder)
    return registry


def loading_all_but(broken):
    def load(version):
        if version.ref in broken:
            raise OSError(version.ref)
        return SimpleNamespace(ref=version.ref)

    return load


def test_a_version_that_failed_is_tried_again_later_and_another_at_once(registry, monkeypatch):
    broken = {"causal:2", "causal:3"}
    following = Follower(registry, "causal", loading_all_but(broken))

    registry.promote("causal:2")
    assert [following.refresh(), following.refresh()] == ["causal:2", None]
    monkeypatch.setattr(follower, "_RETRY_SECONDS", 0)
    registry.promote("causal:3")
    assert (following.refresh(), following.model.ref) == ("causal:3", "causal:1")
    broken.clear()
    assert (following.refresh(), following.model.ref) == (None, "causal:3")


def test_a_new_replica_takes_the_last_live_version_that_loads(registry):
    registry.promote("causal:2")
    registry.promote("causal:3")

    assert Follower(registry, "causal", loading_all_but({"causal:3"})).model.ref == "causal:2"


def test_no_other_version_stands_in_for_one_that_was_asked_for_by_number(registry):
    registry.promote("causal:3")

    with pytest.raises(OSError, match="causal:3"):
        Follower(registry, "causal:3", loading_all_but({"causal:3"}))


def test_the_model_stays_while_the_registry_cannot_be_read(registry):
    following = Follower(registry, "causal", loading_all_but(()))
    (home() / "models").delete()

    assert (following.refresh(), following.model.ref) == (None, "causal:1")
