from dataclasses import replace
from math import isnan

import pytest

from gait_pd.items.person import Person
from gait_pd.items.results import Screening
from gait_pd.pipeline import Config, assessments
from gait_pd.screening.refine import refine
from gait_pd.simulator import simulate

TALL, SHORT = Person(height_m=1.8), Person(height_m=1.6)


@pytest.fixture(scope="module")
def walks():
    frames = list(simulate(passes=1).keypoints())
    return {person: next(assessments(frames, Config(), person)) for person in (Person(), TALL, SHORT)}


@pytest.mark.parametrize(("before", "after"), [(Person(), TALL), (SHORT, TALL), (TALL, Person())])
def test_a_height_given_afterwards_gives_what_it_would_have_given_before(walks, before, after):
    refined, wanted = refine(walks[before], after), walks[after]
    for found, measure in zip(refined.measures, wanted.measures, strict=True):
        assert found.reason == measure.reason
        assert (found.value, found.uncertainty) == pytest.approx((measure.value, measure.uncertainty), 1e-3, 1e-4, True)
    assert (refined.person, refined.scale.source) == (after, wanted.scale.source)
    assert refined.screening.probability == pytest.approx(wanted.screening.probability, 1e-3)


def test_lengths_from_a_camera_file_stay(walks):
    walk = replace(walks[TALL], scale=replace(walks[TALL].scale, source="camera"))
    assert refine(walk, SHORT).steps is walk.steps


def test_an_aid_withdraws_the_verdict_and_correcting_it_brings_the_verdict_back(walks):
    aided = refine(walks[TALL], replace(TALL, walking_aid="frame"))
    assert aided.screening.label == "inconclusive"
    assert refine(aided, TALL).screening.label == walks[TALL].screening.label == "not_parkinsonian"


def test_a_walk_that_stricter_settings_refused_stays_refused(walks):
    refused = replace(walks[TALL], screening=Screening(reason="a verdict needs 30 steady steps"))
    assert refine(refused, SHORT).screening.reason == refused.screening.reason


def test_a_model_that_has_gone_loses_its_answer(walks):
    gone = tuple(replace(one, source="./gone") for one in walks[TALL].findings if one.unit == "walk")
    refined = refine(replace(walks[TALL], findings=gone), SHORT)
    assert gone and all(isnan(one.probability) for one in refined.findings)
    assert refined.screening.label == "inconclusive"
