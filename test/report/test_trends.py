from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from assessed import assessed

from gait_pd.report.trends import Visit, on_against_off, trend_values, trends


def visit(day, speed, error=0.03, protocol="walk", aid="none", medication="on", height_m=1.7):
    when = datetime(2026, 1, 1) + timedelta(day)
    return Visit(day, when, protocol, aid, medication, "inconclusive", {"step_velocity_mps": [speed, error, height_m]})


@pytest.mark.parametrize(
    ("speed", "error", "changed"), [(0.9, 0.03, False), (0.8, 0.03, True), (1.2, 0.03, True), (0.8, 0.25, False)]
)
def test_changed_means_beyond_both_the_published_and_the_measured_error(speed, error, changed):
    ((series,),) = trends([visit(0, 1.0), visit(7, speed, error)])
    assert [change.changed for change in series.changes] == [changed]


def test_a_different_height_is_no_change():
    ((series,),) = trends([visit(0, 1.5, height_m=1.5), visit(7, 1.8, height_m=1.8)])
    assert series.changes[0].difference == pytest.approx(0)
    assert trend_values(assessed())["step_length_m"][2] == assessed().person.height_m


def test_a_slow_decline_shows_against_the_first_visit():
    ((series,),) = trends([visit(30 * month, 1.2 - 0.06 * month) for month in range(5)])
    assert [(change.before.id, change.changed) for change in series.changes] == [(90, False), (0, True)]


@pytest.mark.parametrize(
    "other", [{"protocol": "timed_up_and_go"}, {"aid": "frame"}, {"medication": "off"}, {"aid": ""}]
)
def test_only_like_is_compared_with_like(other):
    groups = trends([visit(0, 1.0), visit(1, 0.5, **other), visit(2, 1.0)])
    assert [[v.id for v in series.visits] for (series,) in groups] == [[0, 2], [1]]


def test_on_against_off_takes_the_latest_close_pair():
    visits = [visit(0, 0.7, medication="off"), visit(1, 1.0), visit(2, 0.4, aid="frame"), visit(200, 0.8)]
    (change,) = on_against_off(visits)
    assert (change.before.id, change.after.id, change.changed) == (0, 1, True)
    assert on_against_off([visits[0], *visits[2:]]) == []


def test_fewer_steps_widen_the_error_and_a_broken_walk_has_no_values():
    walk = assessed(passes=6)
    few = replace(walk, steps=tuple(step for step in walk.steps if not step.excluded)[:4])
    assert trend_values(few)["cadence_spm"][1] > trend_values(walk)["cadence_spm"][1]
    assert trend_values(replace(walk, quality=replace(walk.quality, broken="a node restarted"))) == {}
