import math
from dataclasses import replace

import numpy as np
import pytest
from stepping import column, nearest, segments_of, steady, steps_of

from gait_pd.items.walk import HESITATION, Scale
from gait_pd.measures.catalogue import CATALOGUE, CHARACTERISTICS, DOMAINS
from gait_pd.measures.curves import CurvePool
from gait_pd.measures.pool import measure_walk
from gait_pd.simulator import HEALTHY, PARKINSONIAN, Walker, simulate

PAIR = Scale("pair", 0.005)


def measured(steps, scale=PAIR):
    return {measure.name: measure for measure in measure_walk(steps, (), scale)}


@pytest.fixture(scope="module")
def filmed():
    walk = simulate(PARKINSONIAN, 4)
    segments = segments_of(walk.items())
    steps = [step for segment in segments for step in segment.steps]
    return walk, segments, steps, measured(steps, segments[-1].scale)


def test_all_sixteen_characteristics_hold_the_truth(filmed):
    walk, _, steps, found = filmed
    true = measured(nearest(steady(steps), walk.steps))
    assert (len(CHARACTERISTICS), {entry.domain for entry in CHARACTERISTICS}) == (16, set(DOMAINS))
    for entry in CHARACTERISTICS:
        assert abs(found[entry.name].value - true[entry.name].value) <= found[entry.name].uncertainty, entry.name


def test_the_signs_are_the_walkers(filmed):
    *_, found = filmed
    wanted = {"arm_swing_deg": 9.5, "arm_swing_asymmetry_pct": 64, "trunk_lean_deg": 14, "double_support_pct": 36}
    for name, value in wanted.items():
        assert found[name].value == pytest.approx(value, rel=0.15), name
    assert found["hesitations_count"].value == 0


def test_curves_pool_each_sides_cycles(filmed):
    _, segments, *_ = filmed
    pool, cycles = CurvePool(), [cycle for segment in segments for cycle in segment.cycles]
    for segment in segments:
        pool.add(segment.cycles)
    knees_deg = column([cycle for cycle in cycles if cycle.side == "right"], "knee_deg")
    curve = pool.curves()[-1]
    assert (curve.joint, curve.side, curve.cycles) == ("knee", "right", len(knees_deg))
    np.testing.assert_allclose([curve.mean_deg, curve.sd_deg], [knees_deg.mean(0), knees_deg.std(0, ddof=1)], atol=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [0, 1, 2, 3, 7, 40])
def test_each_measure_has_a_value_or_a_reason(filmed, count):
    found = measured(filmed[2][:count])
    assert list(found) == list(CATALOGUE)
    for measure in found.values():
        assert math.isfinite(measure.value + measure.uncertainty) != bool(measure.reason), measure


def test_a_reason_withholds_metres_and_leaves_the_rest(filmed):
    found = measured(filmed[2], Scale(no_length="no height", no_width="one view"))
    assert {found[name].reason for name in ("step_length_m", "step_velocity_variability_mps")} == {"no height"}
    assert found["step_width_m"].reason == "one view"
    assert found["step_length_statures"].value == pytest.approx(0.36 / 1.7, abs=0.01)


def test_one_direction_gives_no_arm_asymmetry(filmed):
    assert "both directions" in measured([s for s in filmed[2] if s.direction > 0])["arm_swing_asymmetry_pct"].reason


def test_steps_left_out_count_only_as_hesitations(filmed):
    *_, steps, found = filmed
    stalled = measured([*steps, replace(steps[-1], step_time_s=5.0, excluded=HESITATION)])
    assert (stalled["hesitations_count"].value, stalled["cadence_spm"]) == (1, found["cadence_spm"])


def test_festination_is_shortening_with_quickening():
    def festination(walker):
        return measured(simulate(walker, 4, fps=1).steps)["festination_pct"]

    hurrying = festination(Walker(step_length_m=0.35, festination=0.4))
    assert hurrying.value == pytest.approx(2, abs=0.4)
    assert hurrying.value > hurrying.uncertainty
    assert festination(HEALTHY).value < festination(HEALTHY).uncertainty


@pytest.mark.parametrize("asymmetry_s", [0, 0.06])
def test_a_limp_is_measured_in_full_and_none_is_invented(asymmetry_s):
    walk = simulate(Walker(step_time_asymmetry_s=asymmetry_s, step_time_sd_s=0), 4)
    assert measured(steps_of(walk.keypoints()))["step_time_asymmetry_s"].value == pytest.approx(asymmetry_s, abs=0.008)
