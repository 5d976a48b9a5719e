"""The built-in sample: `# report` lines, then a class and a sentence with `[text|Type]`s."""

import re
from collections.abc import Iterator
from importlib import resources

from faultlens.core.document import Document, Span

_ENTITY = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")


def sample_documents() -> Iterator[Document]:
    folder = resources.files("faultlens.data") / "sample"
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".txt"):
            yield from inline_documents(file.read_text("utf-8"), f"sample/{file.name}")


def inline_documents(content: str, source: str) -> Iterator[Document]:
    group, position = None, 0
    for number, line in enumerate(content.splitlines(), 1):
        label, _, marked = line.strip().partition(" ")
        if label == "#":
            group, position = marked.strip(), 0
        elif label:
            position += 1
            text, entities = _unmark(marked)
            yield Document(f"{group}.{position}", text, group, label, entities, source, number)


def _unmark(marked: str) -> tuple[str, tuple[Span, ...]]:
    text, *parts = _ENTITY.split(marked)
    spans = []
    for entity, label, following in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        spans.append(Span(len(text), len(text) + len(entity), label))
        text += entity + following
    return text, tuple(spans)
