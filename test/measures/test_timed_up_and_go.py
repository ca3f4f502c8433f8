from dataclasses import replace

import numpy as np
import pytest
from simulated_tug import simulate_sit_to_stands, simulate_tug

from gait_pd.items.person import Person
from gait_pd.items.walk import Episode, Step
from gait_pd.measures.timed_up_and_go import NAMES, timed_up_and_go
from gait_pd.pipeline import Config, assessments
from gait_pd.simulator import HEALTHY, PARKINSONIAN, simulate


def measured(simulation):
    (assessment,) = assessments(simulation.keypoints(), Config(), Person())
    return [assessment.measure(name) for name in NAMES]


def episode(kind, start_s, end_s, angle_deg=180):
    return Episode(0, 0, kind, start_s, end_s, angle_deg)


def walk(start_s, count, direction):
    times = start_s + 0.5 * np.arange(count)
    return [Step(0, 0, "left", t, t + 0.1, t + 0.5, 0.5, step_length_statures=0.35, direction=direction) for t in times]


RISE, TURN, SIT = episode("sit_to_stand", 1, 3), episode("turn", 5.5, 7.5), episode("stand_to_sit", 11, 12)
STEPS = walk(3, 5, 1) + walk(7.5, 5, -1)


@pytest.mark.parametrize("walker", [HEALTHY, PARKINSONIAN])
def test_total_and_phases_are_within_their_uncertainty(walker):
    simulation, truth = simulate_tug(walker)
    total, *phases = measured(simulation)
    for measure in (total, *phases):
        assert abs(measure.value - truth[measure.name]) < min(measure.uncertainty, 0.5)
    assert sum(phase.value for phase in phases) == pytest.approx(total.value)


def test_a_turn_out_of_view_leaves_the_total_and_withholds_its_phases():
    simulation, truth = simulate_tug(turn_in_sight=False)
    total, _, *middle, _ = measured(simulation)
    assert total.value == pytest.approx(truth["timed_up_and_go_s"], abs=0.3)
    assert {measure.reason for measure in middle} == {"the turn was out of view"}


@pytest.mark.parametrize("simulation", [simulate_sit_to_stands(), simulate(stand_s=1, turns_in_sight=True)])
def test_sit_to_stands_or_a_plain_walk_are_no_test(simulation):
    assert all(np.isnan(measure.value) and "no Timed Up and Go" in measure.reason for measure in measured(simulation))


def test_a_turn_made_in_two_parts_is_one_and_the_sit_includes_the_last_turn():
    turns = episode("turn", 5.5, 6.3, 90), episode("turn", 6.8, 7.5, 90), episode("turn", 10, 11.4)
    assert [measure.value for measure in timed_up_and_go(STEPS, [SIT, *turns, RISE])] == [11, 2, 2.5, 2, 2.5, 2]


def test_the_last_of_two_tests_counts():
    again = [replace(one, start_s=2 * one.start_s + 20, end_s=2 * one.end_s + 20) for one in (RISE, TURN, SIT)]
    steps = STEPS + walk(27, 5, 1) + walk(36, 5, -1)
    assert timed_up_and_go(steps, [RISE, TURN, SIT, *again])[0].value == 22


@pytest.mark.parametrize(
    "steps, episodes, reason",
    [
        (STEPS, [RISE, TURN], "no sitting down"),
        (STEPS, [TURN, SIT], "no rise"),
        (STEPS[4:6], [RISE, TURN, SIT], "too little walking"),
        (walk(3, 10, 1), [RISE, SIT], "no walk there and back"),
        (STEPS + walk(11, 5, 1) + walk(15, 5, -1), [RISE, episode("stand_to_sit", 19, 20)], "more walking"),
        (walk(3, 5, 1) + walk(30, 5, -1), [RISE, episode("stand_to_sit", 34, 35)], "away too long"),
    ],
)
def test_anything_else_is_refused_with_its_reason(steps, episodes, reason):
    assert all(np.isnan(measure.value) and reason in measure.reason for measure in timed_up_and_go(steps, episodes))
