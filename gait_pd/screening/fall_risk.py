"""Fall risk, from two published clinical rules and from a trained head when one is loaded.

Both rules were made for people who have Parkinson's, and say nothing established about anyone else.

- Paul et al. 2013, "Three simple clinical tests to accurately predict falls in people with Parkinson's disease";
  validated by Lindholm et al. 2016, doi 10.1007/s00415-016-8287-9.
- "Using the Timed Up & Go test in a clinical setting to predict falling in Parkinson's disease", PMC4144326.

One departure: a measure whose 95% interval spans a rule's cut-off counts as on either side of it.
"""

from dataclasses import dataclass
from itertools import product
from math import isfinite

from gait_pd.items.results import Assessment, Classification, Measure

SLOW_MPS = 1.1
SLOW_TIMED_UP_AND_GO_S = 11.5
# The three-test tool's points for a fall, freezing and slowness; then each band's top score and share of fallers.
_POINTS = (6, 3, 2)
_BANDS = ((0, "low", 17), (6, "medium", 51), (11, "high", 85))


@dataclass(frozen=True)
class FallRisk:
    """What one rule says. It has either a `result` or what is `missing` for one."""

    rule: str
    source: str
    result: str = ""
    missing: str = ""


def fall_risk(assessment: Assessment) -> tuple[FallRisk, ...]:
    heads = [one for one in assessment.findings if one.task == "fall_history" and isfinite(one.probability)]
    return (_three_tests(assessment), _timed_up_and_go(assessment), *(_trained(assessment, one) for one in heads))


def _three_tests(assessment: Assessment) -> FallRisk:
    rule, source = "Three-test fall tool for people with Parkinson's", "Paul et al. 2013"
    person, answers = assessment.person, {"yes": {True}, "no": {False}}
    tests = {
        "whether they fell in the last year": answers.get(person.fell_last_year),
        "whether they froze in the last month": answers.get(person.froze_last_month),
        "walking speed": _below(assessment, assessment.measure("step_velocity_mps"), SLOW_MPS),
    }
    scores = [
        sum(points for points, yes in zip(_POINTS, case, strict=True) if yes)
        for case in product(*(possible or {True, False} for possible in tests.values()))
    ]
    bands = sorted({next(band for band in _BANDS if score <= band[0]) for score in scores})
    unknown = [name for name, possible in tests.items() if not possible]
    if unknown and len(bands) > 1:
        return FallRisk(rule, source, missing=", ".join(unknown))
    names, shares = " or ".join(band[1] for band in bands), " or ".join(f"{band[2]}%" for band in bands)
    doubt = f" (the speed is within measurement error of {SLOW_MPS} m/s)" if len(bands) > 1 else ""
    return FallRisk(rule, source, f"{names.capitalize()} risk: {shares} of such patients fall within six months{doubt}")


def _timed_up_and_go(assessment: Assessment) -> FallRisk:
    rule, source = "Timed Up and Go cut-off for people with Parkinson's", "PMC4144326"
    time = assessment.measure("timed_up_and_go_s")
    quick = _below(assessment, time, SLOW_TIMED_UP_AND_GO_S)
    if not quick:
        return FallRisk(rule, source, missing="a Timed Up and Go, recorded whole")
    where = "within measurement error of" if len(quick) > 1 else "under" if True in quick else "over"
    return FallRisk(
        rule, source, f"{time.value:.1f} s, {where} the {SLOW_TIMED_UP_AND_GO_S} s that marks a raised risk"
    )


def _trained(assessment: Assessment, finding: Classification) -> FallRisk:
    rule, source = "Trained fall-history model", f"{finding.model}@{finding.version}"
    if assessment.status != "ok" or assessment.quality.broken or finding.novelty > 1:
        return FallRisk(rule, source, missing="a whole walk like those that it was trained on")
    likeness = "like" if finding.probability > 0.5 else "unlike"
    caveat = "; trained on simulated data, so not for real use" if finding.simulated else ""
    return FallRisk(rule, source, f"The walk is {likeness} those of people who have fallen{caveat}")


def _below(assessment: Assessment, measure: Measure, cut_off: float) -> set[bool]:
    """The possible answers to whether a measure is below a cut-off: none if it is unknown or untrustworthy."""
    if not isfinite(measure.value) or assessment.status != "ok" or assessment.quality.broken:
        return set()
    margin = measure.uncertainty if isfinite(measure.uncertainty) else 0.0
    return {measure.value - margin < cut_off, measure.value + margin < cut_off}
