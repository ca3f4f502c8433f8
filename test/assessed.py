"""Assessments of simulated walks, for the tests of what shows and stores them."""

from dataclasses import replace
from functools import cache

from gait_pd import pipeline
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.simulator import HEALTHY, simulate


@cache
def assessed(walker=HEALTHY, passes=2, height_m=HEALTHY.height_m):
    frames = simulate(walker, passes=passes).keypoints(LATERAL)
    (assessment,) = pipeline.assessments(frames, pipeline.Config(), Person(height_m=height_m))
    return assessment


def with_values(assessment, **values):
    """A copy with some measures, or some of the person's details, changed."""
    person = assessment.person.updated({name: values.pop(name) for name in Person.declarations() if name in values})
    measures = tuple(replace(m, value=values[m.name]) if m.name in values else m for m in assessment.measures)
    return replace(assessment, person=person, measures=measures)
