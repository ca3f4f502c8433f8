from math import nan

import pytest

from gait_pd.items.results import Classification
from gait_pd.screening.findings import pool_findings


def found(unit, task, probabilities=(), values=()):
    pairs = [(p, nan) for p in probabilities] + [(nan, v) for v in values]
    return [Classification(0, 0, unit, "1", task, unit, n, n + 1, *pair, n**2) for n, pair in enumerate(pairs)]


def test_cycles_are_averaged_clips_vote_and_grades_are_averaged():
    answers = (0.55, 0.6, 0.05)
    samples = found("cycle", "parkinson", answers) + found("clip", "parkinson", answers)
    cycles, clips, grade = pool_findings(samples + found("clip", "grade", values=(60, 90)))
    assert (cycles.probability, clips.probability, grade.value) == pytest.approx((0.4, 2 / 3, 75))
    assert (cycles.start_s, cycles.end_s, cycles.samples, cycles.novelty) == (0, 3, 3, 1)
