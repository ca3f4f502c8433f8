import numpy as np
import pytest
from occlusions import LEGS, hidden, recovered, walk

from gait_pd.items.keypoints import MISSING, NOBODY, RECOVERED, Clip
from gait_pd.recovery.gaps import PARTS
from gait_pd.simulator import PARKINSONIAN
from gait_pd.skeleton import COCO, INDEX, JOINTS

WRIST = INDEX["left_wrist"]


@pytest.mark.parametrize("start", [40, 57, 85, 100])
@pytest.mark.parametrize("joints", [LEGS, [WRIST], PARTS["hips"], PARTS["body"], PARTS["head"][:1]])
@pytest.mark.parametrize(("frames", "state"), [(45, RECOVERED), (46, MISSING), (100, MISSING)])
def test_the_limit_holds_wherever_a_gap_falls(frames, state, joints, start):
    gap = slice(start, start + frames)
    result = recovered(hidden(walk(PARKINSONIAN), gap, joints))
    assert (result.state[gap, joints] == state).all()
    assert (np.isfinite(result.points[gap, joints, 0]) == (state == RECOVERED)).all()


def test_the_limit_is_a_setting():
    assert not recovered(hidden(walk(), slice(50, 60), LEGS), max_gap_s=0.2).state[50:60, LEGS].any()


@pytest.mark.parametrize("track_id", [NOBODY, 0])
def test_frames_with_nobody_stay_empty(track_id):
    frames = hidden(walk(), slice(60, 63), slice(None))
    for frame in frames[60:63]:
        frame.track_id = track_id
    result = recovered(frames)
    assert not result.state[60:63].any()
    assert np.isnan(result.points[60:63, :, :2]).all()


def test_joints_that_the_source_lacks_are_never_invented():
    true = walk(joints=COCO)
    has = Clip.of(true, 0).state.any(axis=0)
    result = recovered(hidden(hidden(true, slice(40, 70), LEGS), slice(75, 95), PARTS["hips"]))
    assert has.sum() < len(JOINTS)
    assert np.array_equal(result.state.any(axis=0), has)


def test_a_far_wrist_that_is_long_hidden_is_filled_only_with_its_part():
    result = recovered(hidden(hidden(walk(PARKINSONIAN), slice(40, 140), [WRIST]), slice(80, 100), PARTS["hips"]))
    assert np.array_equal(np.flatnonzero(result.state[40:140, WRIST]) + 40, np.arange(80, 100))


def test_feet_that_leave_the_picture_are_not_followed():
    frames = walk()[:80]
    width = int(frames[65].points[LEGS, 0].max())
    for frame in frames:
        frame.image_width = width
        outside = frame.points[:, 0] >= width
        frame.points[outside], frame.state[outside] = (np.nan, np.nan, 0), MISSING
    assert not Clip.of(frames, 0).state[-1, LEGS].all()
    assert (recovered(frames).state[-1] != RECOVERED).all()
