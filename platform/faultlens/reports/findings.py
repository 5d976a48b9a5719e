"""The findings as one HTML page that needs no other file, no network and no script."""

from datetime import date
from pathlib import Path

from faultlens.analysis.ranking import Ranking
from faultlens.reports.highlights import pieces
from faultlens.reports.job import METHOD, Job
from faultlens.reports.templating import TEMPLATES


def write_findings(path: Path, job: Job, ranking: Ranking) -> None:
    page = TEMPLATES.get_template("findings.html").stream(
        job=job,
        ranking=ranking,
        equipment=list(enumerate(ranking.equipment)),
        method=METHOD,
        pieces=pieces,
        today=date.today(),
    )
    page.dump(str(path), encoding="utf-8")
