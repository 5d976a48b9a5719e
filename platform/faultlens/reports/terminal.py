"""An analysis as highlighted text for a terminal."""

import re
import zlib

from rich.console import Group
from rich.table import Table
from rich.text import Text

from faultlens.core.results import Analysis, Sentence
from faultlens.reports.highlights import pieces

_COLOURS = ("cyan", "green", "magenta", "blue", "yellow", "bright_cyan", "bright_magenta")
_DECISIONS = {"causal": ("causal", "bold red"), "review": ("review", "bold yellow")}
_ROLES = {"cause": "underline", "cue": "italic"}


def highlighted(analysis: Analysis) -> Group:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, min_width=11)
    table.add_column(overflow="fold")
    for sentence in analysis.sentences:
        table.add_row(_verdict(sentence), _marked(sentence))
        for note in _notes(sentence):
            table.add_row("", Text(f"  {one_line(note)}", "dim"))
    return Group(
        Text.assemble(
            (one_line(analysis.id), "bold"), (f"  {one_line(str(analysis.models))}", "dim")
        ),
        table,
        *(Text(one_line(warning), "yellow") for warning in analysis.warnings),
        *(Text(one_line(notice), "dim") for notice in analysis.notices),
    )


def _verdict(sentence: Sentence) -> Text:
    if sentence.causal is None or sentence.causal.decision not in _DECISIONS:
        return Text()
    word, style = _DECISIONS[sentence.causal.decision]
    return Text(f"{word} {sentence.causal.probability:.2f}", style)


def _marked(sentence: Sentence) -> Text:
    text, opened = Text(), None
    for piece in pieces(sentence):
        style, entity = _ROLES.get(piece.role or "", ""), piece.entity
        if entity is None:
            text.append(one_line(piece.text), style)
            continue
        colour = _COLOURS[zlib.crc32(entity.label.encode()) % len(_COLOURS)]
        text.append("[" * (entity is not opened) + one_line(piece.text), f"bold {colour} {style}")
        text.append(f" · {one_line(entity.label)}]" * (piece.end == entity.end), colour)
        opened = entity
    return text


def _notes(sentence: Sentence) -> list[str]:
    reason = sentence.causal and sentence.causal.reason
    return [*map(str, sentence.causes), *([f"review: {reason}"] if reason else [])]


def one_line(text: str) -> str:
    """One line, with no control character that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)
