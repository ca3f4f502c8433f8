import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ros_graph import PATIENCE_S, empty_room, graph, until
from simulated_tug import simulate_tug

from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.simulator import HEALTHY, simulate
from gait_pd.skeleton import pair
from gait_pd.sources.keypoint_file import write_keypoint_file


@pytest.fixture(scope="module")
def shared():
    with graph() as world:
        yield world, world.client()


@pytest.fixture
def served(shared):
    """One graph serves every test, which also shows that a goal leaves nothing behind for the next."""
    world, client = shared
    until(lambda: not world.session_active)
    world.heard["assessment"].clear()
    return world, client


def walk(passes=2, **options):
    return list(simulate(passes=passes).keypoints(LATERAL, **options))


def test_a_goal_ends_at_its_target_with_the_assessment(served):
    world, client = served
    feedback = []
    run = client.start("r-1", person=Person(height_m=HEALTHY.height_m), target_steps=8, on_feedback=feedback.append)
    world.wait_for_session()
    frames = iter(walk(passes=6))
    until(lambda: world.feed([next(frames)]) or (run.feedback.state == "measuring" and client.keypoints))
    world.feed(frames)
    outcome = run.wait(PATIENCE_S)
    assert (outcome.error, outcome.assessment.status) == ("", "ok")
    assert sum(not step.excluded for step in outcome.assessment.steps) >= 8
    assert outcome.assessment.measure("step_length_m").value == pytest.approx(HEALTHY.step_length_m, rel=0.1)
    assert feedback[0].state == "waiting" and feedback[0].target_steps == 8
    world.walks(1)
    assert [(message.pseudonym, message.protocol) for message in world.heard["assessment"]] == [("r-1", "walk")]


def test_a_walk_short_of_the_target_ends_when_the_person_has_gone(served):
    world, client = served
    run = client.start("r-2")
    world.wait_for_session()
    frames = walk()
    world.feed(frames + empty_room(frames[-1], 3))
    until(lambda: run.feedback.steps >= 4 and run.feedback.hint_code == "come_back")
    assert not run.done
    world.feed(empty_room(frames[-1], 12)[90:])
    assert run.wait(PATIENCE_S).error == ""


def test_finish_assesses_what_the_stages_still_hold(served):
    world, client = served
    run = client.start("r-3")
    world.wait_for_session()
    frames = walk()[:-60]
    world.feed(frames)
    until(lambda: world.nodes["recovery_lateral"].newest_stamp_ns == frames[-1].stamp_ns)
    run.finish()
    assert run.wait(PATIENCE_S).assessment.quality.frames == len(frames)


def test_feet_out_of_view_are_hinted_and_a_goal_can_be_cancelled(served):
    world, client = served
    run = client.start("r-4")
    world.wait_for_session()
    frames = [frame for frame in walk() if frame.track_id >= 0][:70]
    for frame in frames:
        frame.points[pair("ankle") + pair("heel") + pair("toe")] = np.nan, np.nan, 0
    world.feed(frames)
    until(lambda: run.feedback.hint_code == "feet_out_of_view")
    assert "feet" in run.feedback.hint
    assert client.assess("r-5").error == "busy"
    run.cancel()
    assert run.wait(PATIENCE_S).error == "cancelled"
    until(lambda: not world.session_active)
    assert not world.heard["assessment"]


def test_no_input_is_hinted_and_named(served):
    _, client = served
    run = client.start("r-6", timeout_s=3)
    until(lambda: run.feedback.hint_code == "no_picture" or run.done)
    outcome = run.wait(PATIENCE_S)
    assert (outcome.error, outcome.assessment) == ("no_input", None)


@pytest.mark.parametrize(("frames", "error"), [(0, "nobody"), (45, "too_few_steps")])
def test_a_walk_that_will_not_do_is_named(served, frames, error):
    world, client = served
    run = client.start("r-7")
    world.wait_for_session()
    seen = [frame for frame in walk() if frame.track_id >= 0]
    items = seen[:frames] + empty_room(seen[frames], 1)
    world.feed(items)
    until(lambda: world.nodes["recovery_lateral"].newest_stamp_ns == items[-1].stamp_ns)
    run.finish()
    assert run.wait(PATIENCE_S).error == error


@pytest.mark.parametrize(
    ("options", "named"),
    [({"protocol": "hop"}, "protocol"), ({"timeout_s": float("nan")}, "timeout_s"), ({"target_steps": 1}, "target")],
)
def test_a_bad_goal_is_refused_by_name(served, options, named):
    outcome = served[1].assess("r-8", **options)
    assert outcome.error == "invalid_goal" and named in outcome.message


def test_timed_up_and_go_ends_once_the_person_has_sat_down(served):
    world, client = served
    run = client.start("r-9", "timed_up_and_go")
    world.wait_for_session()
    simulation, truth = simulate_tug(HEALTHY)
    frames = list(simulation.keypoints(LATERAL))
    world.feed(frames + [replace(frames[-1], stamp_ns=f.stamp_ns) for f in empty_room(frames[-1], 12)])
    outcome = run.wait(PATIENCE_S)
    assert outcome.error == ""
    assert outcome.assessment.measure("timed_up_and_go_s").value == pytest.approx(truth["timed_up_and_go_s"], abs=1)


def test_a_plain_walk_is_an_incomplete_timed_up_and_go(served):
    world, client = served
    run = client.start("r-10", "timed_up_and_go")
    world.wait_for_session()
    world.feed(frames := walk())
    until(lambda: world.nodes["recovery_lateral"].newest_stamp_ns == frames[-1].stamp_ns)
    run.finish()
    assert run.wait(PATIENCE_S).error == "incomplete"


def test_the_example_assesses_a_file_that_plays_afresh_for_each_goal(tmp_path, monkeypatch, capsys):
    write_keypoint_file(tmp_path / "walk.npz", walk())
    with graph(lateral=str(tmp_path / "walk.npz"), nodes="", rate=0.0) as world:
        first = world.client().assess("r-11").assessment
        monkeypatch.setattr(sys, "argv", ["assess.py", "--ros-args", "-r", f"__ns:=/{world.namespace}"])
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / "assess.py"))
        assert [step.heel_strike_s for step in world.walks(2)[1].steps] == [step.heel_strike_s for step in first.steps]
    assert f"{first.measure('cadence_spm').value:.0f}" in capsys.readouterr().out
