import numpy as np
import pytest
from occlusions import LEGS, hidden, misses, recovered, walk

from gait_pd.errors import InputError
from gait_pd.items.keypoints import FRONTAL, RECOVERED
from gait_pd.recovery import filling
from gait_pd.recovery.gaps import PARTS
from gait_pd.recovery.geometry import pairs
from gait_pd.simulator import HEALTHY, PARKINSONIAN
from gait_pd.skeleton import BLAZEPOSE, COCO


def error(true, gap, joints=LEGS, scored=PARTS["legs"], **settings):
    result = recovered(hidden(true, gap, joints), **settings)
    assert (result.state[gap, scored] == RECOVERED).all()
    return misses(result, true)[gap, scored].mean()


@pytest.mark.parametrize("joints", [BLAZEPOSE, COCO], ids=["feet", "coco"])
@pytest.mark.parametrize(("walker", "fps"), [(HEALTHY, 15), (HEALTHY, 60), (PARKINSONIAN, 30)])
def test_the_network_halves_the_error_of_interpolation(walker, fps, joints):
    true, gap = walk(walker, fps, joints=joints), slice(2 * fps, 3 * fps)
    assert error(true, gap) < 0.5 * error(true, gap, method="interpolation")


def test_a_gap_with_nothing_after_it_is_filled_from_before():
    assert error(walk()[:95], slice(75, 95)) < 0.05


def test_frames_too_sparse_for_the_network_are_interpolated():
    true, gap = walk()[::5], slice(10, 14)
    assert error(true, gap) == error(true, gap, method="interpolation")


def test_short_gaps_are_filled_to_the_level_of_the_noise():
    assert error(walk(), slice(60, 63)) < 0.01


def test_the_head_and_hands_move_with_the_body():
    joints = PARTS["head"][:1] + pairs("shoulder", "elbow")
    assert error(walk(), slice(55, 85), joints, joints[:1]) < 0.03


@pytest.mark.parametrize(("view", "gap"), [("lateral", slice(60, 63)), (FRONTAL, slice(50, 70))])
def test_the_network_is_not_loaded_where_it_is_no_help(monkeypatch, view, gap):
    monkeypatch.setattr(filling, "Network", None)
    assert error(walk(view=view), gap) < 0.06


@pytest.mark.parametrize("method", ["recovgait", "gated", "tracking"])
def test_recovgait_and_its_halves_follow_a_moving_joint(method):
    pytest.importorskip("filterpy")
    true, gap, hips = walk(), slice(60, 70), pairs("hip")
    travelled = np.ptp([frame.points[hips[0], 0] for frame in true[gap]]) / np.ptp(true[60].points[[0, 27], 1])
    assert error(true, gap, hips, hips, method=method) < travelled / 4 > 0.04


def test_a_bad_model_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="cannot load the recovery model"):
        filling.Filler("network", str(tmp_path))
