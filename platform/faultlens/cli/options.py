"""The options that several commands share."""

from typing import Annotated

from typer import Argument, Option

from faultlens.core.errors import FaultlensError

Data = Annotated[
    str, Option(help="Labelled data: a file, a folder, a corpus name or `sample`.", metavar="DATA")
]
Sources = Annotated[
    list[str],
    Option(help="A file, a folder, a corpus, `sample` or `reviews`. Repeatable.", metavar="DATA"),
]
Dev = Annotated[
    str | None, Option(help="Dev data. By default some reports are held out.", metavar="DATA")
]
Encoder = Annotated[
    str | None, Option(help="A Hugging Face model or a folder.", metavar="HUB_ID_OR_FOLDER")
]
Seed = Annotated[int | None, Option(help="The random seed; by default 0.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Fix a setting, such as epochs=3. Repeatable."),
]
Name = Annotated[str | None, Option(help="The name to register; by default ner or causal.")]
Promote = Annotated[
    bool, Option("--promote", help="Go live if no worse than the live version on dev data.")
]
Resume = Annotated[bool, Option("--resume", help="Go on with this command's earlier run.")]
Recall = Annotated[
    float, Option(help="The share of causal sentences to flag, with review. 0 sets no band.")
]
Workers = Annotated[int, Option(help="Data-parallel workers for each model.")]
Gpu = Annotated[
    bool | None, Option("--gpu/--no-gpu", help="By default GPUs are used if there are any.")
]
Address = Annotated[str | None, Option(help="A running Ray cluster: auto or HOST:PORT.")]
Ref = Annotated[str, Argument(help="NAME, NAME:3 or a model folder.")]
Ner = Annotated[str | None, Option(metavar="REF", help="The entity model; by default ner.")]
Causal = Annotated[str | None, Option(metavar="REF", help="The classifier; by default causal.")]


def settings(pairs: list[str] | None) -> dict[str, str]:
    values = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise FaultlensError(f"--set {pair}: write key=value, as in --set epochs=3.")
        values[key.strip()] = value.strip()
    return values
