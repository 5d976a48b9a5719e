from faultlens.store.folder import home
from faultlens.training.checkpoints import read_checkpoint, write_checkpoint


def test_only_the_latest_checkpoint_stays():
    for step in (9, 10):
        write_checkpoint(home(), step, {"step": step})
    assert (home().names(), read_checkpoint(home())) == (["10"], {"step": 10})


def test_a_half_written_checkpoint_is_never_read():
    (home() / 5).write("state.pt", "cut off")
    assert read_checkpoint(home()) is None
    write_checkpoint(home(), 3, {"step": 3})
    (home() / 8).write("state.pt", "cut off")
    assert read_checkpoint(home()) == {"step": 3}
