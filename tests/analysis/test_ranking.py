import re

import pytest

import faultlens
from faultlens.analysis.ranking import Ranking, equipment_labels
from faultlens.core.results import Entity
from faultlens.data.terms import read_terms, starter
from faultlens.models.glossary import Glossary

CATEGORIES = Glossary(read_terms(starter("categories")))
LABELS = ("Component", "Equipment", "System")


@pytest.fixture
def analyzer():
    faultlens.train("keywords"), faultlens.train("glossary")
    return faultlens.load()


@pytest.fixture
def rank(analyzer):
    def ranking(*texts, ids=None):
        ids = ids or [f"report-{n}" for n in range(len(texts))]
        return Ranking(list(map(analyzer, texts, ids)), CATEGORIES, LABELS)

    return ranking


def counts(ranking):
    """Failed, was a cause, only mentioned."""
    return {e.name: (len(e.failed), len(e.cause), len(e.only_mentioned)) for e in ranking.equipment}


def test_a_mere_mention_adds_nothing(rank):
    ranking = rank(
        "All control rods fully inserted as a result of the trip.",
        "All control rods fully inserted. The fan tripped due to a worn belt.",
    )
    assert counts(ranking) == {"belt": (1, 1, 0), "fan": (1, 0, 0), "control rod": (0, 0, 2)}
    assert ranking.equipment[-1].name == "control rod"


def test_only_what_is_said_to_have_failed_counts(rank):
    failures = [
        "Pump 2B was declared inoperable.",
        "There was a loss of both 'A' and 'B' pumps.",
        "The PUMP\nSEAL LEAKED.",
        "The fan did not start because the pump (P-1) had failed.",
        "Pumps 11, 12, and 14 were already inoperable.",
        "Two pumps in the north bay are inoperable.",
        "The pump was isolated and declared inoperable.",
    ]
    others = [
        "The pump did not trip.",
        "No pump failures were seen.",
        "If the pump tripped, flow would stop.",
        "A failure of the pump could result in a flood.",
        "Operators manually tripped the pump.",
        "The pump trip setpoint was checked.",
        "The pump was manually tripped.",
        "The pump was inoperable for planned maintenance.",
        "The pump leakage control system ran.",
        "A loss of the pump would stop the flow.",
        "The rule requires a shutdown with one pump inoperable.",
        "The supply to the pump was lost.",
    ]
    assert [text for text in failures + others if counts(rank(text))["pump"][0]] == failures


@pytest.mark.parametrize(
    ("cause", "blamed"),
    [
        ("low steam generator level", []),
        ("a low level in the tank", []),
        ("a loose wire near the tank", ["wire"]),
        ("a loss of power to the fan", []),
        ("a leak in the tank", ["tank"]),
        ("a problem with the damper", ["damper"]),
    ],
)
def test_what_only_places_a_cause_is_not_blamed(rank, cause, blamed):
    assert [e.name for e in rank(f"It stopped due to {cause}.").equipment if e.cause] == blamed


def test_a_reason_why_all_was_well_is_not_a_cause(rank):
    ranking = rank(
        "There was no rod movement because the control rods were in.",
        "The pump remains operable because the fan is running.",
    )
    assert not ranking.explained


@pytest.mark.parametrize(
    ("cause", "categories"),
    [
        ("a faulty flow switch", ["Equipment failure"]),
        ("low flow", ["Process upset"]),
        ("a late fire watch", ["Uncategorised"]),
        ("a fire near the fire watch", ["Fire"]),
    ],
)
def test_a_word_inside_a_name_gives_no_category(rank, cause, categories):
    assert [name for name, _ in rank(f"It stopped due to {cause}.").categories] == categories


def test_chinese_failures_count(rank):
    assert counts(rank("轴承磨损导致风机跳闸。未发现阀门泄漏。")) == {
        "轴承": (1, 1, 0),
        "风机": (1, 0, 0),
        "阀门": (0, 0, 1),
    }


def test_aliases_merge_and_a_report_counts_once(rank):
    ranking = rank("The EDG failed. The EDG failed again.", "BOTH DIESEL GENERATORS FAILED.")
    assert counts(ranking) == {"emergency diesel generator": (2, 0, 0)}


def test_abbreviations_that_the_text_defines_merge_without_a_glossary(analyzer):
    analyses = [
        analyzer("The crude charge pump (CCP) ran. The CCP failed.", "a"),
        analyzer("Two Crude Charge Pumps failed.", "b"),
    ]
    for sentence in (sentence for analysis in analyses for sentence in analysis.sentences):
        found = re.search(r"(?i)crude charge pumps?( \(CCP\))?|CCP", sentence.text)
        start, end = (sentence.start + edge for edge in found.span())
        sentence.entities = [Entity(start=start, end=end, label="Item", text=found[0], score=1)]
    assert counts(Ranking(analyses, CATEGORIES, ["Item"])) == {"crude charge pump": (2, 0, 0)}


def test_revisions_and_near_copies_are_one_event_and_namesakes_are_two(rank):
    long = " ".join(f"The fan failed on day {n}." for n in range(20))
    texts = ("A fan failed.", "The fan failed.", long, f"{long} Updated.", "Fan trip.", "Fan leak.")
    ranking = rank(*texts, ids=["101R00.pdf", "101R01.pdf", "a", "b", "same", "same"])
    assert ranking.events == [0, 0, 2, 2, 4, 5]
    assert counts(ranking) == {"fan": (4, 0, 0)}


def test_only_causes_of_something_that_happened_are_categorised(rank):
    ranking = rank(
        "It stopped due to corrosion. It was late due to a holiday.",
        "It stopped due to gremlins.",
        "It was not caused by lightning.",
        "Lightning could result in a trip.",
        "Due to the fire, this event is being reported.",
        "The cause of the trip is unknown.",
        "All was well.",
    )
    tallies = [(name, list(tally.events)) for name, tally in ranking.categories]
    assert tallies == [("Wear and ageing", [0]), ("Uncategorised", [1])]
    assert ranking.without_cause == {
        **dict.fromkeys((2, 3, 4), "Has flagged sentences to read"),
        5: "Says that the cause is unknown",
        6: "Has no flagged sentence",
    }


def test_labels_that_name_something_else_are_not_ranked():
    labels = ["Item", "Status", "Personnel", "Pump", "故障设备", "故障原因"]
    assert equipment_labels(labels) == ["Item", "Pump", "故障设备"]
