import pytest

from faultlens.core.errors import FaultlensError
from faultlens.models.classic import Classic
from faultlens.models.presets import draft


def fit(causal: str, other: str, **choices) -> Classic:
    return Classic.fit(draft({"preset": "logreg", **choices}), [causal, other], [True, False])


def test_case_and_inflection_make_no_difference():
    first, second = fit("rust caused leaks", "fine").predict(["CAUSES LEAKING", "caused leaks"])
    assert first == second > 0.5


def test_chinese_is_read_by_character():
    causal, other = fit("锈蚀导致泄漏", "运行正常").predict(["振动导致跳闸", "主泵正常"])
    assert causal > 0.5 > other


@pytest.mark.parametrize(("recipe", "heeded"), [("best", True), ("paper", False)])
def test_only_the_paper_recipe_drops_stop_words(recipe, heeded):
    model = fit("leak because rust", "leak rust", recipe=recipe)
    cued, plain = model.predict(["leak because", "leak"])
    assert (cued > plain) == heeded


def test_text_with_no_words_to_learn_from_is_refused():
    with pytest.raises(FaultlensError, match="no words"):
        fit("because", "?", recipe="paper")
