import pytest

from faultlens.data.terms import Term, read_terms, starter
from faultlens.models.glossary import Glossary

GLOSSARY = Glossary(read_terms(starter("glossary")))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The reactor coolant pump seal leaked.", ["reactor coolant pump", "seal"]),
        ("BOTH FEEDWATER\nPUMPS TRIPPED", ["FEEDWATER\nPUMPS"]),
        ("Batteries, buses, fuses and switches", ["Batteries", "buses", "fuses", "switches"]),
        ("A motor operated valve", ["motor operated valve"]),
        ("Check the oil, pump it out.", ["pump"]),
        ("Both EDGs started, and ADS did not; see the ads.", ["EDGs", "ADS"]),
        ("A pumpkin on the bushes", []),
        ("𠮷田RCP轴承过热", ["RCP", "轴承"]),
        ("", []),
    ],
)
def test_the_longest_term_is_found_however_it_is_written(text, found):
    assert [text[span.start : span.end] for span in GLOSSARY.find(text)] == found


def test_aliases_share_a_name():
    names = {GLOSSARY.name_of(text) for text in ("EDGs", "Diesel Generators", "emergency diesel")}
    assert names == {"emergency diesel generator"}


def test_a_glossary_typed_in_capitals_matches_any_case():
    assert list(Glossary([Term("PUMP", "Equipment", "PUMP")]).find("the pumps"))
