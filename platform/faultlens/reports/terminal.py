"""An analysis as highlighted text for a terminal."""

import re
import zlib

from rich.console import Group
from rich.table import Table
from rich.text import Text

from faultlens.core.results import Analysis, Sentence

_COLOURS = ("cyan", "green", "magenta", "blue", "yellow", "bright_cyan", "bright_magenta")
_DECISIONS = {"causal": ("causal", "bold red"), "review": ("review", "bold yellow")}


def highlighted(analysis: Analysis) -> Group:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, min_width=11)
    table.add_column(overflow="fold")
    for sentence in analysis.sentences:
        table.add_row(_verdict(sentence), _marked(sentence))
    models = ", ".join(ref for _, ref in analysis.models if ref)
    return Group(
        Text.assemble((_plain(analysis.id), "bold"), (f"  {_plain(models)}", "dim")),
        table,
        *(Text(_plain(warning), "yellow") for warning in analysis.warnings),
        *(Text(_plain(notice), "dim") for notice in analysis.notices),
    )


def _verdict(sentence: Sentence) -> Text:
    if sentence.causal is None or sentence.causal.decision not in _DECISIONS:
        return Text()
    word, style = _DECISIONS[sentence.causal.decision]
    return Text(f"{word} {sentence.causal.probability:.2f}", style)


def _marked(sentence: Sentence) -> Text:
    text, shown = Text(), 0
    for entity in sentence.entities or ():
        colour = _COLOURS[zlib.crc32(entity.label.encode()) % len(_COLOURS)]
        text.append(_plain(sentence.text[shown : entity.start - sentence.start]))
        text.append(f"[{_plain(entity.text)}", f"bold {colour}")
        text.append(f" · {_plain(entity.label)}]", colour)
        shown = entity.end - sentence.start
    return text.append(_plain(sentence.text[shown:]))


def _plain(text: str) -> str:
    """One line, with no control character that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
