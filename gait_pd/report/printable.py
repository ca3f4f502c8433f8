"""The one-page report: a single HTML file that needs nothing else."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from gait_pd import __version__
from gait_pd.items.results import Assessment
from gait_pd.measures.catalogue import CATALOGUE, CHARACTERISTICS, DOMAINS, SIGNS
from gait_pd.report import drawings, wording
from gait_pd.screening.fall_risk import fall_risk


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("gait_pd.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        wording=wording, drawings=drawings, catalogue=CATALOGUE, fall_risk=fall_risk, version=__version__
    )
    environment.filters["date"] = lambda when: f"{when.day} {when:%b %Y, %H:%M}"
    environment.filters["day"] = lambda when: f"{when.day} {when:%b %Y}".replace(" ", "\N{NO-BREAK SPACE}")
    environment.filters["sentence"] = wording.sentence
    return environment


def report_html(
    assessment: Assessment, pseudonym: str = "", recorded_at: datetime | None = None, notes: Sequence[str] = ()
) -> str:
    measured = wording.measured(assessment)
    domains = {
        domain: [assessment.measure(entry.name) for entry in CHARACTERISTICS if entry.domain == domain]
        for domain in DOMAINS
    }
    return (
        templates()
        .get_template("report.html")
        .render(
            assessment=assessment,
            pseudonym=pseudonym,
            recorded_at=recorded_at,
            notes=notes,
            domains=domains if any(CATALOGUE[measure.name].control for measure in measured) else {},
            signs=[measure for measure in measured if CATALOGUE[measure.name].domain == SIGNS],
            reasons=list(wording.withheld(assessment)),
        )
    )
