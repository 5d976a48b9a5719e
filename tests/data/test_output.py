import pytest

from faultlens.core.errors import FaultlensError
from faultlens.data.output import replacing


def test_the_output_appears_whole_and_private(tmp_path):
    with replacing(target := tmp_path / "out.txt") as path:
        path.write_text("new")
        assert not target.exists()
    assert (target.read_text(), target.stat().st_mode & 0o077) == ("new", 0)


def test_a_failed_run_leaves_the_old_file_and_nothing_else(write, tmp_path):
    target = write("out.txt", "old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as path:
        path.write_text("half")
        raise KeyboardInterrupt
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])


def test_an_input_is_refused_under_any_name(write, tmp_path):
    source = write("in/a.txt", "old")
    (link := tmp_path / "link.txt").symlink_to(source)
    for output, given in [(source, source), (link, source), (source, source.parent)]:
        with pytest.raises(FaultlensError, match="among the inputs"), replacing(output, [given]):
            pass


@pytest.mark.parametrize("name", [".", "missing/out.txt"])
def test_an_output_that_cannot_be_written_is_refused_at_the_start(tmp_path, name):
    with pytest.raises(FaultlensError), replacing(tmp_path / name):
        pytest.fail("The run started.")
