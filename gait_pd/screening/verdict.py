"""The verdict on a pooled walk."""

import numpy as np

from gait_pd.items.results import Assessment, Screening
from gait_pd.screening.findings import from_log_odds, log_odds
from gait_pd.screening.settings import AssessmentSettings

_NO_WALK = {
    "nobody": "nobody was in view",
    "no_walking": "nobody walked",
    "running": "the person ran; the models know only walking",
    "frontal_view": "the walk was not seen from the side",
}


def screen(assessment: Assessment, settings: AssessmentSettings) -> Screening:
    usable = sum(not step.excluded for step in assessment.steps)
    findings = [one for one in assessment.findings if one.task == "parkinson" and np.isfinite(one.probability)]
    if assessment.status != "ok":
        return Screening(reason=_NO_WALK.get(assessment.status, assessment.status))
    if assessment.quality.broken:
        return Screening(reason=assessment.quality.broken)
    if usable < settings.min_steps:
        return Screening(reason=f"only {usable} usable steps; a verdict needs {settings.min_steps}")
    if not findings:
        return Screening(reason="no model could judge the walk")
    probability = float(from_log_odds(np.mean([log_odds(one.probability) for one in findings])))
    label = "parkinsonian" if probability >= 0.8 else "not_parkinsonian" if probability <= 0.2 else "inconclusive"
    return Screening(
        label,
        probability,
        "the evidence is mixed" if label == "inconclusive" else "",
        models=tuple(f"{one.model}@{one.version}" for one in findings),
        simulated=any(one.simulated for one in findings),
    )
