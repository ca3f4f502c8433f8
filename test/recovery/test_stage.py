from dataclasses import replace

import numpy as np
import pytest
from occlusions import LEGS, copied, hidden, pushed, recovered, swapped, walk

from gait_pd.items.keypoints import NOBODY, OBSERVED, RECOVERED, Clip, Keypoints
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.stage import RecoveryStage
from gait_pd.simulator import PARKINSONIAN
from gait_pd.skeleton import JOINTS, MIRROR


@pytest.fixture
def faulty():
    frames = hidden(hidden(walk(PARKINSONIAN), slice(100, 130), LEGS), slice(70, 73), LEGS[:1])
    return swapped(frames, [50, 51, 52, 90, 150])


def test_observed_points_are_not_smoothed_and_inputs_are_not_changed():
    frames = hidden(walk(), slice(50, 70), LEGS)
    source, result = Clip.of(frames, 0), recovered(frames)
    seen = source.state == OBSERVED
    assert np.array_equal(result.points[seen], source.points[seen])
    assert np.array_equal(Clip.of(frames, 0).points, source.points, equal_nan=True)


def test_a_second_pass_keeps_recovered_points_marked(faulty):
    once = pushed(faulty)
    assert np.array_equal(recovered(once).state, Clip.of(once, 0).state)


def test_mirroring_swaps_the_sides_and_nothing_else(faulty):
    def mirrored(frames):
        flip = np.float32([-1, 1, 1]), np.float32([frames[0].image_width, 0, 0])
        return [replace(f, points=f.points[MIRROR] * flip[0] + flip[1], state=f.state[MIRROR]) for f in frames]

    expected, result = Clip.of(mirrored(pushed(faulty)), 0), recovered(mirrored(faulty))
    assert np.array_equal(result.state, expected.state)
    np.testing.assert_allclose(result.points, expected.points, atol=0.02)


def test_scaling_the_image_and_shifting_the_clock_change_nothing(faulty):
    scale = np.float32([0.5, 0.5, 1])
    size = {"image_width": faulty[0].image_width // 2, "image_height": faulty[0].image_height // 2}
    changed = [
        replace(f, stamp_ns=f.stamp_ns + 1_800_000_000_123_456_789, points=f.points * scale, **size) for f in faulty
    ]
    np.testing.assert_allclose(recovered(changed).points, recovered(faulty).points * scale, atol=0.01)


@pytest.mark.parametrize("change", [{"track_id": 1}, {"stamp_ns": -(10**9)}, {"stamp_ns": 2 * 10**9}])
def test_nothing_is_bridged_across_another_person_or_a_jump_in_time(change):
    frames = hidden(walk(), slice(55, 65), LEGS)
    before = frames[:60]
    after = [replace(f, **{name: getattr(f, name) + by for name, by in change.items()}) for f in frames[60:]]
    together, apart = recovered(before + after), Clip.of(pushed(before) + pushed(after), 0)
    assert np.array_equal(together.points, apart.points, equal_nan=True)
    assert not together.state[60:65, LEGS].any()


def test_delay_is_bounded_and_ends_when_nobody_is_in_view(faulty):
    stage, released = RecoveryStage(RecoverySettings()), 0
    for count, frame in enumerate(hidden(faulty[:190], slice(180, None), slice(None)), 1):
        released += len(stage.push(frame))
        assert count - released < 30 * 4.5
    assert released == 190


@pytest.mark.parametrize("method", ["network", "interpolation", "recovgait"])
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_stream_comes_out_whole_in_order_and_consistent(seed, method):
    rng, frames = np.random.default_rng(seed), copied(walk()[: 60 if method == "recovgait" else None])
    kept = rng.random(len(JOINTS)) < rng.choice([0.1, 0.5, 1])
    for row, frame in enumerate(frames):
        lost = ~kept | (rng.random(len(JOINTS)) < rng.choice([0, 0.2, 0.95]))
        frame.points[lost] = rng.choice([np.nan, np.inf, 0, 5, 1e30])
        frame.track_id = int(rng.choice([0, 1, NOBODY], p=[0.94, 0.02, 0.04]))
        if rng.random() < 0.05:
            frame.stamp_ns = frames[row - 1].stamp_ns + int(rng.choice([0, 1, -(10**8), 10**12]))
    out = pushed(frames, method=method)
    assert [(f.stamp_ns, f.track_id) for f in out] == [(f.stamp_ns, f.track_id) for f in frames]
    assert all(isinstance(f, Keypoints) and f.points.dtype == np.float32 and f.state.dtype == np.uint8 for f in out)
    result = Clip.of(out, 0)
    assert np.array_equal(
        np.isfinite(result.points[..., :2]).all(axis=-1), np.isin(result.state, [OBSERVED, RECOVERED])
    )
