import socket
import subprocess
import sys

import pytest

from faultlens.cli.main import main


@pytest.fixture
def refusal(monkeypatch, capsys, small_corpus, tiny_bert):
    def run(command):
        words = [word.format(data=small_corpus, encoder=tiny_bert) for word in command.split()]
        monkeypatch.setattr(sys, "argv", ["faultlens", *words])
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == 2
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train bert --data missing.csv", "missing.csv"),
        ("train brt --data {data}", "Did you mean 'bert'"),
        ("train bert --data {data} --set epoch=3", "Did you mean 'epochs'"),
        ("train bert --data {data} --set epochs=many", "epochs cannot be 'many'"),
        ("train bert --data {data} --set epochs", "write key=value"),
        ("train bert --data {data} --encoder ./nowhere", "no such folder"),
        ("train bert --data {data} --encoder nobody/nothing", "Cannot load the encoder"),
        ("train bert --data {data} --encoder {encoder} --workers 9999", "--workers 9999 needs"),
        ("train bert --data {data} --encoder {encoder} --name ner", "is for ner models"),
        ("train bert --data {data} --encoder {encoder} --name ../up", "cannot name a model"),
        ("train bert --data {data} --encoder {encoder} --resume", "no run of causal"),
        ("train logreg --data {data} --workers 2", "trains on one worker"),
        ("tune nerr --data {data}", "Did you mean 'ner'"),
        ("tune ner --data {data} --budget soon", "Write it as 90s"),
        ("tune ner --data {data} --encoder {encoder} --budget 5s", "Give at least"),
        ("tune ner --data {data} --trials 0", "--trials cannot be 0"),
        ("analyze {data}", "Make one with"),
        ("serve", "Make one with"),
        ("models show ner", "Make one with"),
        ("models rollback causal", "Make one with"),
    ],
)
def test_a_mistake_gets_status_2_and_a_remedy(refusal, command, message):
    assert message in refusal(command)


def test_an_address_where_no_cluster_listens_is_refused(refusal):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        command = f"train logreg --data {{data}} --address 127.0.0.1:{closed.getsockname()[1]}"

        assert "No Ray cluster answers" in refusal(command)


def test_serving_is_refused_on_a_taken_port_or_an_open_host_with_no_key(refusal, small_corpus):
    import faultlens

    faultlens.train("keywords", small_corpus)

    assert "FAULTLENS_API_KEY" in refusal("serve --host 0.0.0.0")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in refusal(f"serve --port {taken.getsockname()[1]}")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"ray", "torch", "pydantic"}),
        (["train", "keywords", "--data", "sample"], {"ray"}),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "faultlens", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert not unwanted & {line.rpartition("|")[2].strip() for line in log.splitlines()}
