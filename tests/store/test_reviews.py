import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from moto.server import ThreadedMotoServer
from typer.testing import CliRunner

import faultlens
from faultlens.cli.main import app
from faultlens.core.errors import FaultlensError
from faultlens.data.answers import sentence_key
from faultlens.data.datasets import load_dataset, load_labelled
from faultlens.data.options import ReadOptions
from faultlens.store.folder import home
from faultlens.store.reviews import Reviews


@pytest.fixture
def reviews():
    return Reviews(home())


@pytest.fixture
def on_s3(monkeypatch):
    import boto3

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "test")
    monkeypatch.setenv("AWS_ENDPOINT_URL", url)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("FAULTLENS_HOME", "s3://answers/home")
    boto3.client("s3", region_name="us-east-1", endpoint_url=url).create_bucket(Bucket="answers")
    yield
    server.stop()


def labels():
    return {document.text: document.label for document in load_labelled("reviews", "causal")}


def files():
    return sorted(home().local.glob("reviews/*/*"))


def answer_reports(reviews, names):
    for name in names:
        for causal in (True, False):
            reviews.add(name, f"Answered {causal} in {name}.", causal)


@pytest.mark.parametrize("storage", ["_isolated", "on_s3"])
def test_the_latest_answer_wins_whichever_server_took_it(storage, request):
    request.getfixturevalue(storage)
    one, other = Reviews(home()), Reviews(home())
    assert one.among([sentence_key("Rust.")]) == {}

    one.add("a.pdf", "The seal\nwas worn.", False)
    other.add("b.pdf", "The seal was worn.", True)
    one.add("a.pdf", "Rust.", True)
    other.add("a.pdf", "Rust.", None)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: one.add("c.pdf", f"Line {n % 4}.", False), range(8)))

    assert labels() == {"The seal was worn.": "1"} | {f"Line {n}.": "0" for n in range(4)}
    asked = [sentence_key(text) for text in ("Rust.", "Line 0.", "Never seen.")]
    assert other.among(asked) == {asked[1]: False}


def test_a_half_written_answer_leaves_the_one_before_it(reviews):
    reviews.add("a", "Rust.", True)
    reviews.add("a", "Rust.", False)
    files()[-1].write_bytes(files()[-1].read_bytes()[:-9])
    warnings = []

    assert [d.label for d in load_labelled("reviews", "causal", warn=warnings.append)] == ["1"]
    assert "half written" in warnings[0]
    reviews.add("a", "Rust.", False)
    assert labels() == {"Rust.": "0"}


def test_an_answer_in_a_later_format_is_not_passed_over(reviews):
    reviews.add("a", "Rust.", True)
    files()[0].write_text('{"format": 2}')

    with pytest.raises(FaultlensError, match="newer faultlens"):
        labels()


def test_answers_are_private_even_in_an_open_home(reviews):
    home().local.chmod(0o755)
    reviews.add("../../a", "Rust.", True)

    assert (home().local / "reviews").stat().st_mode & 0o077 == 0
    assert len(files()) == 1


def test_with_no_answers_the_message_says_where_they_come_from():
    with pytest.raises(FaultlensError, match=r"no answers.*faultlens serve"):
        load_dataset(["sample", "reviews"], "causal")


def test_answers_add_to_other_data_and_move_no_report(reviews, small_corpus):
    before = load_dataset(small_corpus, "causal")
    answer_reports(reviews, [f"incident {n}" for n in range(60)])

    after = load_dataset([small_corpus, "reviews"], "causal")

    assert len(after.train + after.dev) == len(before.train + before.dev) + 120
    assert set(before.dev) < set(after.dev)
    assert {d.group for d in after.train}.isdisjoint(d.group for d in after.dev)
    assert load_dataset(["reviews", small_corpus], "causal").fingerprint == after.fingerprint


def test_answers_follow_given_splits_and_keep_their_meaning(reviews, tmp_path):
    for split in ("train", "dev", "test"):
        rows = "".join(f"{split}-{n},Pump {split} {n} {c}.,{c}\n" for n in range(3) for c in "AB")
        (tmp_path / f"{split}.csv").write_text(f"report_id,text,label\n{rows}")
    answer_reports(reviews, ["train-1", "dev-1", "test-1"])
    warnings = []

    dataset = load_dataset(
        ["reviews", tmp_path], "causal", options=ReadOptions(causal="A"), warn=warnings.append
    )

    for side in ("train", "dev"):
        added = [(d.group, d.label) for d in getattr(dataset, side) if d.source == "reviews"]
        assert added == [(f"{side}-1", "1"), (f"{side}-1", "0")]
    assert "keeps for testing" in warnings[0]


def test_the_command_line_trains_on_several_sources(reviews, small_corpus):
    answer_reports(reviews, ["a.pdf"])
    command = ["train", "keywords", "--data", str(small_corpus), "--data", "reviews", "--json"]

    ref = json.loads(CliRunner().invoke(app, command).stdout)["best"]["ref"]

    data = faultlens.load(ref).models[0].card.data
    assert (data.source, data.train_records + data.dev_records) == ("small.jsonl + reviews", 152)
    with pytest.raises(FaultlensError, match="reviews: no record has entities"):
        load_dataset([small_corpus, "reviews"], "ner")
