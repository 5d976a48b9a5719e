from rich.console import Console

import faultlens
from faultlens.reports.terminal import highlighted


def test_entities_and_causes_are_shown_and_control_characters_are_not():
    faultlens.train("keywords"), faultlens.train("glossary")
    console = Console(width=120)
    with console.capture() as shown:
        console.print(highlighted(faultlens.load()("The oil pump failed due to \x1b[red]wear.")))
    assert "The [oil pump · Equipment] failed due to" in shown.get()
    assert "[red]wear → The oil pump failed" in shown.get()
    assert "\x1b" not in shown.get()
