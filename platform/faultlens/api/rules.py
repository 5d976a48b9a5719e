"""Models that are rules. They need no labels, and so they have no dev score."""

from pathlib import Path
from tempfile import TemporaryDirectory

from faultlens.core.document import CAUSAL, NOT_CAUSAL, Dataset
from faultlens.core.settings import Settings
from faultlens.data.language import language_of
from faultlens.data.options import ReadOptions
from faultlens.data.splits import digest
from faultlens.data.terms import read_terms, starter
from faultlens.models.glossary import Glossary
from faultlens.store.card import write_card
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry, Version


def register_rule(
    registry: Registry, name: str, settings: Settings, terms: str | Path | None, read: ReadOptions
) -> Version:
    registry.check_name(name, settings.task)
    with TemporaryDirectory() as folder:
        model = Path(folder)
        if settings.family == "glossary":
            _write_glossary(model, settings, terms, read)
        else:
            source = "built-in keywords"
            rule = Dataset("causal", (), (), (NOT_CAUSAL, CAUSAL), "en", source, digest(source))
            write_card(model, settings, rule, None, bilingual=True)
        return registry.version(name, registry.add(name, Folder.at(model)))


def _write_glossary(
    model: Path, settings: Settings, table: str | Path | None, read: ReadOptions
) -> None:
    terms = read_terms(table or starter("glossary"), read)
    Glossary(terms).save(model)
    languages = [language_of([term.text]) for term in terms]
    rule = Dataset(
        task="ner",
        train=(),
        dev=(),
        labels=tuple(sorted({term.label for term in terms})),
        language=max(sorted(set(languages)), key=languages.count),
        source=f"{Path(table).name if table else 'starter glossary'} ({len(terms):,} terms)",
        fingerprint=digest(repr(sorted(terms))),
    )
    write_card(model, settings, rule, None, bilingual=len(set(languages)) > 1)
