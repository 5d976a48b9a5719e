"""faultlens beside its peers. It needs the `bench` extra, and a machine with nothing else to do.

    python benchmarks/speed.py                    the whole table
    python benchmarks/speed.py search http-zh     the rows whose names begin so

Each measurement is kept in FAULTLENS_HOME, so a run that was stopped goes on from there.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from statistics import mean

from corpus import Corpus
from jobs import compress, http, recipe, search

from faultlens.models.presets import BERT, MINILM


def rows(records: int | None, dev_records: int | None) -> dict[str, Callable[[int], dict]]:
    corpus = partial(Corpus, records=records, dev_records=dev_records)
    orders, events = corpus("mwo2kg", "ner"), corpus("lercause", "causal")
    # Of all defaults, only a shallow student's learning rate was chosen on this one.
    rules = corpus("zh-substation", "ner")
    timed = corpus(rules.name, "ner", brief=True), corpus(rules.name, "causal")
    return {
        "search-mwo2kg-minilm": partial(search, orders, MINILM),
        "search-mwo2kg-bert": partial(search, orders, BERT["en"]),
        "search-zh-bert": partial(search, rules, BERT["zh"]),
        "recipe-lercause-minilm": partial(recipe, events, MINILM),
        "recipe-lercause-bert": partial(recipe, events, BERT["en"]),
        "recipe-zh-bert": partial(recipe, rules, BERT["zh"]),
        "http-lercause-minilm": partial(http, orders, events, MINILM),
        "http-lercause-bert": partial(http, orders, events, BERT["en"]),
        "http-zh-bert": partial(http, *timed, BERT["zh"]),
        "compress-lercause-bert": partial(compress, events, BERT["en"]),
        "compress-mwo2kg-bert": partial(compress, orders, BERT["en"]),
        "compress-zh-bert": partial(compress, rules, BERT["zh"]),
    }


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("rows", nargs="*", default=[""])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--records", type=int, help="train on about so many, for a slow machine")
    parser.add_argument("--dev-records", type=int, help="and make choices on about so many")
    given = parser.parse_args()
    table = rows(given.records, given.dev_records)
    chosen = [name for name in table if name.startswith(tuple(given.rows))]
    if not chosen:
        parser.error(f"the rows are {', '.join(table)}")
    for name in chosen:
        seeds = [table[name](seed) for seed in given.seeds]
        print(name)
        for figure in seeds[0]:
            values = [seed[figure] for seed in seeds]
            each = ", ".join(f"{value:.4g}" for value in values)
            print(f"  {figure:20}{mean(values):8.4g}  ({each})", flush=True)


if __name__ == "__main__":
    main()
