"""People's answers to "is this sentence causal?", as `store.reviews` keeps them under the home.

    reviews/9f/9f03c2a41b7d5e68.000002.TOKEN.json   the second answer about one sentence

An answer is numbered after those before it, so which is the latest depends on no clock. A file
that was cut short is not JSON, and the answer before it stands.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from pyarrow.fs import FileType

from faultlens.core.config import Config
from faultlens.core.document import CAUSAL, NOT_CAUSAL, Document
from faultlens.core.errors import FaultlensError
from faultlens.data.files import File, find_files
from faultlens.data.findings import Finding
from faultlens.data.splits import text_group
from faultlens.data.uris import open_uri

FORMAT = 1
REVIEWS = "reviews"
FILE_NAME = re.compile(r"(?P<key>[0-9a-f]{16})\.(?P<number>\d{6})\.[0-9a-f]+\.json")


class Answer(Config):
    format: int
    at: datetime
    report: str
    text: str
    causal: bool | None
    """`None` takes the earlier answer back."""


def sentence_key(text: str) -> str:
    """A classifier sees a sentence alone, so one wording has one answer, in whichever report."""
    return text_group(text)


def home_address() -> str:
    return os.environ.get("FAULTLENS_HOME") or "~/.faultlens"


def standing_answers(
    home: str, findings: list[Finding], keys: Container[str] | None = None
) -> dict[str, Answer]:
    """The latest answer for each sentence, or each of `keys`, unless it was taken back."""
    folder = f"{home.rstrip('/')}/{REVIEWS}"
    filesystem, path = open_uri(folder)
    if filesystem.get_file_info(path).type == FileType.NotFound:
        return {}
    histories = defaultdict(list)
    for file in find_files(folder):
        if (name := FILE_NAME.fullmatch(file.name.name)) and (keys is None or name["key"] in keys):
            histories[name["key"]].append(file)
    # On an object store each file costs a round trip.
    with ThreadPoolExecutor(16) as pool:
        latest = pool.map(lambda files: _latest(files, findings), histories.values())
        return {k: a for k, a in zip(histories, latest, strict=True) if a and a.causal is not None}


def answered_documents(findings: list[Finding]) -> list[Document]:
    home = home_address()
    answers = sorted(standing_answers(home, findings).items(), key=lambda pair: pair[1].at)
    if not answers:
        raise FaultlensError(
            f"{REVIEWS}: there are no answers in {home} yet. Give some on the page of "
            f"`faultlens serve`; for a file or folder of that name, write ./{REVIEWS}."
        )
    return [
        Document(key, a.text, a.report, CAUSAL if a.causal else NOT_CAUSAL, source=REVIEWS, line=n)
        for n, (key, a) in enumerate(answers, 1)
    ]


def _latest(files: list[File], findings: list[Finding]) -> Answer | None:
    for file in sorted(files, key=lambda file: file.name, reverse=True):
        with file.open() as stream:
            content = stream.read()
        try:
            fields = json.loads(content)
            if fields["format"] > FORMAT:
                raise FaultlensError(f"{file.source} is from a newer faultlens. Upgrade this one.")
            return Answer.model_validate(fields)
        except (ValueError, KeyError, TypeError):
            findings.append(Finding("refused", "an answer is damaged or half written", file.source))
    return None
