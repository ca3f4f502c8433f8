"""Faults in the keypoint stream and in the nodes after pose. test_pose.py and test_camera.py have those before."""

import time
from dataclasses import replace

import numpy as np
import pytest
from ros_graph import AFTER_POSE, PATIENCE_S, empty_room, graph, until

from gait_pd import msg, pipeline
from gait_pd.items.keypoints import FRONTAL, LATERAL
from gait_pd.items.person import Person
from gait_pd.nodes import topics
from gait_pd.nodes.convert import to_message
from gait_pd.simulator import HEALTHY, PARKINSONIAN, simulate

CONTINUOUS = {"mode": "continuous", "parameters": {"assessment": {"passer_by_rest_s": 20.0}}}


def walk(walker=HEALTHY, passes=2, **options):
    return list(simulate(walker, passes=passes).keypoints(LATERAL, **options))


def strikes(assessment):
    return [step.heel_strike_s for step in assessment.steps]


def offline(frames):
    return list(pipeline.assessments(frames, pipeline.Config(), Person()))


def in_mid_pass(frames):
    """The index of a frame late in the walk at which the person is in the middle of the picture."""
    centred = [abs(frame.points[0, 0] / frame.image_width - 0.5) < 0.05 for frame in frames]
    return centred.index(True, len(frames) // 3)


def assert_no_verdict(assessment, cause):
    assert assessment.steps and cause in assessment.quality.broken
    assert assessment.screening.label == "inconclusive"


@pytest.fixture(scope="module")
def shared():
    with graph(**CONTINUOUS) as world:
        world.wait_for_session()
        yield world


@pytest.fixture
def world(shared):
    shared.heard["assessment"].clear()
    return shared


def test_nan_and_malformed_keypoints_cost_only_their_frames(world):
    frames = walk()
    (clean,) = offline(frames)
    for frame, value in zip(frames[60::40], [np.nan, np.inf, -np.inf, 1e30], strict=False):
        frame.points[:] = value
    world.feed([*frames[:50], msg.Keypoints(view=LATERAL, points=[1.0, 2.0]), *frames[50:]])
    world.end_stream()
    assert strikes(world.walks(1)[0]) == pytest.approx(strikes(clean), abs=0.03)
    assert world.health("recovery_lateral")[1]["corrupt"] == "1"


def test_stamps_out_of_order_are_dropped_and_counted(world):
    frames = walk()
    shuffled = frames[:]
    for index in (70, 110, 150):
        shuffled[index : index + 2] = frames[index + 1], frames[index]
    world.feed(shuffled)
    world.end_stream()
    (seen,) = world.walks(1)
    assert strikes(seen) == pytest.approx(strikes(offline(frames)[0]), abs=0.03)
    assert seen.quality.frames_dropped == 3
    assert world.health("recovery_lateral")[1]["out_of_order"] == "3"


@pytest.mark.parametrize("second_start_s", [0, 3600], ids=["loop", "jump"])
def test_a_loop_or_a_jump_in_time_starts_a_new_walk(world, second_start_s):
    world.feed(walk() + walk(start_ns=second_start_s * 10**9))
    world.end_stream()
    first, second = world.walks(2)
    assert strikes(first) == pytest.approx(strikes(second)) and not first.quality.broken + second.quality.broken


def test_a_carer_who_takes_over_the_view_is_never_pooled_with_the_walker(world):
    resident = walk(PARKINSONIAN)
    world.feed(resident + walk(start_ns=resident[-1].stamp_ns + 33_333_333, track_id=1))
    world.end_stream()
    for seen, walker in zip(world.walks(2), (PARKINSONIAN, HEALTHY), strict=True):
        assert {step.track_id for step in seen.steps} == {seen.track_id}
        assert seen.measure("cadence_spm").value == pytest.approx(walker.cadence_spm, rel=0.03)


def test_a_goal_during_which_two_people_walk_names_neither(world):
    run = world.client().start("resident")
    until(lambda: world.heard["session"][-1].walk_end_s == 10)
    world.wait_for_session()
    carer = walk(passes=1)
    world.feed(carer + walk(PARKINSONIAN, 4, start_ns=carer[-1].stamp_ns + 33_333_333, track_id=1))
    assert run.wait(PATIENCE_S).error == "several_people"
    until(lambda: world.heard["session"][-1].walk_end_s == 20, "continuous mode to resume")
    world.wait_for_session()
    assert "resident" not in [message.pseudonym for message in world.heard["assessment"]]


def test_the_backlog_of_an_earlier_session_is_ignored(world):
    stale = [to_message(frame) for frame in walk(PARKINSONIAN)]
    for message in stale:
        message.flow.session = world.heard["session"][-1].id - 1
    world.feed(stale + walk())
    world.end_stream()
    assert world.walks(1)[0].measure("cadence_spm").value == pytest.approx(HEALTHY.cadence_spm, rel=0.03)


def test_a_restarted_pose_node_breaks_both_halves_of_the_walk():
    frames = walk(passes=4)
    messages, cut = [to_message(frame) for frame in frames], in_mid_pass(frames)
    for index, message in enumerate(messages):
        message.flow.sequence = index + 1 if index < cut else index + 1 - cut
    with graph(**CONTINUOUS) as world:
        world.wait_for_session()
        world.feed(messages)
        world.end_stream()
        for half in world.walks(2):
            assert_no_verdict(half, "pose node restarted")


def test_a_camera_that_goes_silent_breaks_its_walk_but_a_bag_that_stops_does_not():
    frames = walk(passes=4)
    cut = in_mid_pass(frames)
    with graph(**CONTINUOUS) as world:
        world.wait_for_session()
        recovery = world.nodes["recovery_lateral"]
        for count, live in enumerate((True, False), 1):
            shift_ns = time.time_ns() + 8 * 10**9 - frames[cut].stamp_ns if live else 0
            part = [replace(frame, stamp_ns=frame.stamp_ns + shift_ns) for frame in frames[:cut]]
            world.feed(part)
            until(lambda part=part: recovery.newest_stamp_ns == part[-1].stamp_ns)
            recovery._silence_s = 0.5  # only now, so that a slow test is not taken for the fault
            world.walks(count)
            recovery._silence_s = 120
        unplugged, replayed = world.walks(2)
    assert_no_verdict(unplugged, "went silent")
    assert replayed.steps and not replayed.quality.broken


@pytest.mark.parametrize("victim", ["recovery_lateral", "steps", "classifier"])
def test_a_node_killed_in_mid_walk_comes_back_and_the_walk_gets_no_verdict(processes, victim):
    world, client = processes
    frames = walk(passes=8)
    cut = in_mid_pass(frames)
    run = client.start("resident", target_steps=1000)
    world.wait_for_session()
    world.feed(frames[:cut])
    until(lambda: run.feedback.steps >= 4)
    child = world.processes.children[victim]
    child.kill()
    child.wait()
    assert world.processes.check()
    if victim == "recovery_lateral":
        world.forget_sent()
    world.health(victim)
    world.wait_for_session()
    world.feed(frames[cut + 30 :])
    run.finish()
    outcome = run.wait(PATIENCE_S)
    assert outcome.error == "broken_walk"
    assert_no_verdict(outcome.assessment, "")

    until(lambda: not world.session_active)
    run = client.start("resident", target_steps=8)
    world.wait_for_session()
    world.feed(frames[:cut])
    assert run.wait(PATIENCE_S).error == ""
    until(lambda: not world.session_active)


def test_a_client_is_told_when_the_assessment_node_dies(processes, monkeypatch):
    world, client = processes
    run = client.start("resident")
    until(lambda: run.feedback.elapsed_s)
    world.processes.children["assessment"].kill()
    monkeypatch.setattr("gait_pd.nodes.client.LOST_S", 0.5)
    assert run.wait(PATIENCE_S).error == "unavailable"


@pytest.fixture(scope="module")
def processes():
    # The end of a stream is lost if it is sent before a respawned node is connected, and the goal then waits this long.
    with graph(separate=True, use_respawn=True, parameters={"assessment": {"drain_s": 10.0}}) as world:
        yield world, world.client()


def test_when_the_frontal_view_goes_the_lateral_one_carries_on_and_says_so():
    simulation = simulate(passes=4)
    lateral, frontal = (list(simulation.keypoints(view)) for view in (LATERAL, FRONTAL))
    with graph(nodes=AFTER_POSE + ",recovery_frontal", **CONTINUOUS) as world:
        world.publisher(msg.Keypoints, topics.KEYPOINTS.of(FRONTAL))
        world.wait_for_session(AFTER_POSE + ",recovery_frontal")
        world.feed(sorted(lateral + frontal[:100], key=lambda frame: frame.stamp_ns))
        world.health("steps", lambda status, _: "frontal view is missing" in status.message)
        world.end_stream()
        assert strikes(world.walks(1)[0]) == pytest.approx(strikes(offline(lateral)[0]), abs=0.01)


def test_continuous_mode_assesses_each_passer_by_as_soon_as_they_have_gone():
    with graph(mode="continuous") as world:
        world.wait_for_session()
        world.feed(quiet := empty_room(walk()[0], 8))
        start_ns = quiet[-1].stamp_ns + 33_333_333
        for count, walker in enumerate((HEALTHY, PARKINSONIAN), 1):
            frames = walk(walker, passes=1, start_ns=start_ns)  # with one id, as for two who look alike
            gone = empty_room(frames[-1], 3)
            world.feed(frames + gone[:30])
            assert world.walks(count)[-1].measure("cadence_spm").value == pytest.approx(walker.cadence_spm, rel=0.05)
            world.feed(gone[30:-1])
            start_ns = gone[-1].stamp_ns
        assert len(world.walks(2)) == 2
