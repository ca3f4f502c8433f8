from dataclasses import replace

import pytest

from gait_pd.errors import InputError
from gait_pd.goal import Attempt, check_goal, judge
from gait_pd.items.results import Assessment
from gait_pd.items.walk import Quality, Scale, Segment, Step

SECOND = 10**9


def walk(steps, track_id=0, status="ok", broken=""):
    found = tuple(Step(i * SECOND, track_id, "left", i - 1, i - 0.8, i, 1.0) for i in range(1, steps + 1))
    return Assessment(steps * SECOND, 0, track_id, status, steps=found, quality=Quality(status, broken))


def segment(at_s):
    return Segment(at_s * SECOND, 0, 1, 0, False, Quality(), Scale())


def attempt():
    return Attempt("walk", target_steps=30, min_steps=4, rest_s=10)


@pytest.mark.parametrize(
    ("seen", "error"),
    [
        (walk(4), ""),
        (walk(3), "too_few_steps"),
        (replace(walk(9), steps=tuple(replace(step, excluded="turning") for step in walk(9).steps)), "too_few_steps"),
        (walk(0, status="nobody"), "nobody"),
        (walk(9, status="running"), "unsuitable_walk"),
        (walk(9, status="frontal_view"), "unsuitable_walk"),
        (walk(9, broken="the camera went silent"), "broken_walk"),
    ],
)
def test_a_walk_is_judged(seen, error):
    assert judge(seen, "walk", 4).error == error


def test_a_short_walk_is_the_answer_once_nobody_else_has_walked():
    tried = attempt()
    tried.on_walk(walk(8))
    tried.on_segment(segment(12), 0)
    assert not tried.settled
    tried.on_segment(segment(18), 0)
    assert tried.settled and tried.best.error == "" and len(tried.best.assessment.steps) == 8


@pytest.mark.parametrize("second_walk_ends", [False, True])
def test_a_second_walker_fails_the_goal(second_walk_ends):
    tried = attempt()
    tried.on_walk(walk(8))
    tried.on_walk(walk(5, track_id=1)) if second_walk_ends else tried.on_segment(segment(14), 5)
    assert tried.settled and (tried.best.error, tried.best.assessment) == ("several_people", None)


def test_a_false_start_is_forgotten():
    tried = attempt()
    tried.on_walk(walk(2))
    tried.on_end_of_stream()
    assert not tried.settled and tried.best.error == "too_few_steps"
    tried.on_walk(walk(30, track_id=1))
    assert tried.settled and tried.best.error == ""


def test_a_goal_is_checked():
    check_goal("r", "walk", 1, 4, min_steps=4)
    with pytest.raises(InputError, match="pseudonym"):
        check_goal("r" * 201, "walk", 60, 30, min_steps=4)
