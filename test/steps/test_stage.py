from dataclasses import replace

import numpy as np
import pytest
from stepping import column, delayed, segments_of, steady, steps_of

from gait_pd.errors import InputError
from gait_pd.items.keypoints import FRONTAL
from gait_pd.items.person import Person
from gait_pd.simulator import HEALTHY, Walker, simulate
from gait_pd.steps import walk
from gait_pd.steps.settings import StepsSettings
from gait_pd.steps.stage import StepsStage

WALK = simulate(passes=3)
FRAMES = list(WALK.keypoints())
LENGTH_S = len(FRAMES) / 30


def ends(segments):
    return [segment for segment in segments if segment.last]


def test_segments_tile_the_stream_and_hold_their_steps():
    segments = segments_of(FRAMES)
    assert [segment.index for segment in segments] == list(range(len(segments)))
    assert ends(segments) == segments[-1:]
    np.testing.assert_allclose(np.concatenate([segment.lateral.time_s for segment in segments]), WALK.time_s, atol=1e-6)
    assert np.diff([segment.stamp_ns for segment in segments]).max() < 3e9
    assert all(item.stamp_ns <= segment.stamp_ns for segment in segments for item in (*segment.steps, *segment.cycles))
    assert (segments[-1].quality.status, segments[-1].quality.frames_dropped) == ("ok", 0)
    assert segments[-1].quality.frame_rate_hz == pytest.approx(30)


def test_a_long_pass_loses_and_repeats_no_step_at_the_seams():
    long = simulate(HEALTHY, 1, 60, seed=3)
    steps = steps_of(long.keypoints())
    assert (column(steps, "start_s")[1:] == column(steps, "heel_strike_s")[:-1]).all()
    assert len(steady(steps)) >= len(steady(long.steps)) - 2


def test_nothing_is_held_back_once_the_walker_has_left():
    two_passes = [frame for frame in FRAMES if frame.stamp_ns < (steady(WALK.steps)[11].heel_strike_s + 0.45) * 1e9]
    stage = StepsStage(StepsSettings(), Person())
    assert sum(len(segment.steps) for frame in two_passes for segment in stage.push(frame)) >= 8
    assert not stage.flush()[0].steps


def test_another_person_is_another_walk():
    segments = segments_of(FRAMES + delayed(WALK.keypoints(track_id=4), LENGTH_S))
    assert [(segment.track_id, segment.origin_ns) for segment in ends(segments)] == [(0, 0), (4, 0)]
    assert all(step.track_id == segment.track_id for segment in segments for step in segment.steps)


@pytest.mark.parametrize("start_s", [0, 1000])
def test_a_loop_or_a_jump_starts_a_new_walk(start_s):
    steps = steps_of(FRAMES + delayed(FRAMES, start_s))
    once = column(steps_of(FRAMES), "heel_strike_s")
    np.testing.assert_allclose(column(steps, "heel_strike_s"), np.tile(once, 2))


def test_late_repeated_and_wild_stamps_are_dropped_and_counted():
    frames = [*FRAMES[:60], FRAMES[59], FRAMES[50], *delayed(FRAMES[60:61], 500), *FRAMES[60:]]
    (end,) = ends(segments_of(frames))
    assert (end.quality.frames, end.quality.frames_dropped, end.quality.broken) == (len(FRAMES), 3, "")
    assert list(column(steps_of(frames), "heel_strike_s")) == list(column(steps_of(FRAMES), "heel_strike_s"))


def test_dropped_frames_are_counted_and_too_many_break_the_walk():
    def quality(frames):
        return segments_of(frames)[-1].quality

    few = quality(FRAMES[:50] + FRAMES[53:])
    assert (few.frames_dropped, few.broken) == (3, "")
    assert "lost in mid-walk" in quality(FRAMES[:35] + FRAMES[90:]).broken
    assert "too few" in quality(FRAMES[::4]).broken
    assert not quality([frame for frame in FRAMES if frame.state.any()]).broken


def test_walk_end_parts_the_passes_but_not_a_slow_walkers_steps():
    slow = simulate(Walker(cadence_spm=50, step_length_m=0.4), 2)
    segments = segments_of(slow.keypoints(), walk_end_s=0.7)
    assert [end.quality.status for end in ends(segments)].count("ok") == 2
    assert sum(len(steady(segment.steps)) for segment in segments) >= len(steady(slow.steps)) - 4


def test_standing_ends_a_walk():
    stopping = simulate(passes=1, stand_s=8)
    first = ends(segments_of(stopping.keypoints(), walk_end_s=1))[0]
    assert first.quality.status == "ok"
    assert 2 < first.stamp_ns / 1e9 - stopping.steps[-1].heel_strike_s < 4


def test_an_endless_walk_is_cut(monkeypatch):
    monkeypatch.setattr(walk, "MAX_STEPS", 6)
    assert len(ends(segments_of(FRAMES))) > 1


def test_the_views_may_interleave_in_any_way():
    frontal = list(WALK.keypoints(FRONTAL))
    blocks = [
        frame for start in range(0, len(FRAMES), 75) for view in (frontal, FRAMES) for frame in view[start : start + 75]
    ]
    steps = steps_of(WALK.items())
    assert np.isfinite(column(steps, "step_width_m")).any()
    assert repr(steps_of([*WALK.cameras.values(), *blocks])) == repr(steps)


def test_a_flushed_stage_starts_afresh():
    stage = StepsStage(StepsSettings(), Person())
    runs = [[s for frame in FRAMES for s in stage.push(frame)] + stage.flush() for _ in range(2)]
    assert repr([s.steps for s in runs[0]]) == repr([s.steps for s in runs[1]])
    assert stage.flush() == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_nonsense_keypoints_give_no_error(seed):
    rng, frames = np.random.default_rng(seed), []
    for frame in FRAMES[:200]:
        points = frame.points * (seed != 0) + rng.normal(0, 100 * (seed > 1), frame.points.shape)
        points[rng.random(len(points)) < seed / 4] = np.nan
        frames.append(replace(frame, points=points, state=np.isfinite(points[:, 0]).astype(np.uint8)))
    assert segments_of(frames)[-1].quality.frames == 200


def test_a_bad_model_fails_by_name(tmp_path):
    with pytest.raises(InputError, match="event_model"):
        StepsStage(StepsSettings(event_model=str(tmp_path)), Person())
