"""Records that list their tokens, with a tag for each or with spans that count tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from faultlens.core.document import Span
from faultlens.data.findings import BadFile, BadRecord
from faultlens.data.formats.fields import Fields, as_text, decoded
from faultlens.data.formats.marks import holds_spans, listed_spans, parse_marks, span_keys
from faultlens.data.formats.tags import TagDecoder, join_tokens
from faultlens.data.options import ReadOptions


@dataclass(frozen=True, slots=True)
class TokenList:
    tokens: list[str]
    text: str
    starts: Sequence[int]

    @classmethod
    def of(cls, known: Fields, text: Any) -> Self | None:
        """The record's tokens, laid on its own text if they spell it, and otherwise joined."""
        listed = (
            text if isinstance(text, list) else decoded(known.get("tokens", known.get("words")))
        )
        if not isinstance(listed, list) or holds_spans(listed):
            return None
        tokens = [as_text(token) for token in listed]
        if isinstance(text, str) and "".join(text.split()) == "".join(tokens):
            starts, at = [], 0
            for token in tokens:
                starts.append(text.index(token, at))
                at = starts[-1] + len(token)
            return cls(tokens, text, starts)
        return cls(tokens, *join_tokens(tokens, by_character=len(tokens) > 5))

    def spans(
        self, known: Fields, label: Any, options: ReadOptions, decoder: TagDecoder, line: int
    ) -> list[Span] | None:
        """`None` if the record has no labels that refer to its tokens."""
        tags = decoded(known.get("nertags", known.get("tags", known.get("ner"))))
        if isinstance(label, list) and (options.label or tags is None):
            tags = label
        if isinstance(tags, list) and not holds_spans(tags):
            return decoder.spans(self.tokens, self.starts, _tag_names(tags, options), line)
        # Spans with a `type` are the layout of SpERT and MaintIE, whose offsets count tokens.
        by_token = "type" in span_keys(known) or "text" not in known
        if options.offsets:
            by_token = options.offsets == "tokens"
        listed = listed_spans(known)
        return self._counted(listed) if by_token and listed is not None else None

    def _counted(self, listed: Any) -> list[Span]:
        spans = []
        for mark in parse_marks(listed):
            if not 0 <= mark.start < mark.end <= len(self.tokens):
                raise BadRecord("has a span outside its tokens; is it --read offsets=characters?")
            end = self.starts[mark.end - 1] + len(self.tokens[mark.end - 1])
            spans.append(Span(self.starts[mark.start], end, mark.label))
        return spans


def _tag_names(tags: list[Any], options: ReadOptions) -> list[str]:
    if not all(isinstance(tag, int) for tag in tags):
        return [as_text(tag) for tag in tags]
    names = options.tag_names
    if unnamed := [tag for tag in tags if not 0 <= tag < len(names)]:
        raise BadFile(
            f"has numbers for tags, and no name for {max(unnamed)}. Name them all, in order from "
            "0, with --read tag_names=O,B-Type,I-Type,..."
        )
    return [names[tag] for tag in tags]
