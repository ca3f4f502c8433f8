from dataclasses import replace

import numpy as np
import pytest

from gait_pd.hints import HINTS, Hints
from gait_pd.items.keypoints import LATERAL, NOBODY
from gait_pd.simulator import HEALTHY, PARKINSONIAN, SHUFFLING, simulate

WALK = [frame for frame in simulate(passes=1).keypoints(LATERAL) if frame.track_id != NOBODY][30:100]


def hint(frames, protocol="walk", steps=0, status="ok"):
    hints = Hints(protocol)
    for frame in frames:
        hints.push(frame)
    code = hints.code(steps, status)
    assert not code or HINTS[code]
    return code


def moved(scale=1.0, down=0.0):
    return [replace(f, points=f.points * [scale, scale, 1] + [0, down * f.image_height, 0]) for f in WALK]


@pytest.mark.parametrize("walker", [HEALTHY, PARKINSONIAN, SHUFFLING])
def test_a_walker_in_full_view_is_left_in_peace(walker):
    frames = list(simulate(walker, passes=1, pass_length_m=3).keypoints(LATERAL))
    hints = Hints("walk")
    for frame in frames:
        hints.push(frame)
        assert frame.track_id == NOBODY or hints.code(0, "no_walking") == ""


def test_the_framing_is_corrected():
    assert hint(moved(down=0.35)) == "feet_out_of_view"
    assert hint(moved(down=-0.5)) == "body_out_of_view"
    assert hint(moved(scale=0.1)) == "too_far"


def test_an_absent_person_is_called():
    empty = [replace(frame, track_id=NOBODY, points=np.full_like(frame.points, np.nan)) for frame in WALK]
    assert (hint(empty), hint(empty, steps=5)) == ("nobody", "come_back")


def test_a_still_person_is_told_the_protocol():
    still = [replace(frame, points=WALK[20].points) for frame in WALK]
    assert (hint(still), hint(still, "timed_up_and_go")) == ("start_walking", "stand_up")


def test_the_wrong_kind_of_walk_is_corrected():
    assert (hint(WALK, status="frontal_view"), hint(WALK, status="running")) == ("walk_across", "do_not_run")
