from collections import Counter

import numpy as np
import pytest

from gait_pd.errors import InputError
from gait_pd.training.public_tables import gaitndd, gaitpdb, weargait


def test_foot_contacts_become_measures_without_the_turn(tmp_path):
    steps_s = np.tile([0.5, 0.54], 30)
    steps_s[20] = 1.2
    rows = [f"a,{('left', 'right')[n % 2]},{t},{t + 0.64}" for n, t in enumerate(steps_s.cumsum())]
    (tmp_path / "foot_contacts.csv").write_text("\n".join(["subject,side,heel_strike_s,toe_off_s", *rows]))
    (tmp_path / "subjects.csv").write_text("subject,site,diagnosis,height_m,speed_mps\na,X,healthy,1.19,1.2")
    (walk,) = gaitpdb(tmp_path)
    names = "step_time_s", "swing_time_s", "stance_time_s", "step_time_asymmetry_s", "step_time_variability_s"
    assert [walk[name] for name in (*names, "step_length_m")] == pytest.approx(
        [0.52, 0.4, 0.64, 0.04, 0, 0.624], abs=1e-3
    )
    assert np.isnan(walk["height_m"])


@pytest.mark.parametrize("reader", [gaitpdb, weargait, gaitndd])
def test_a_missing_data_set_is_an_input_error(reader, tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        list(reader(tmp_path))


@pytest.mark.parametrize(("reader", "patients", "controls"), [(gaitpdb, 93, 72), (weargait, 67, 68), (gaitndd, 15, 16)])
def test_the_public_cohorts_are_read_whole(data, reader, patients, controls):
    walks = list(reader(data / reader.__name__))
    counts = Counter(walk["diagnosis"] for walk in walks)
    assert (counts["parkinson"], counts["healthy"]) == (patients, controls)
    strides = [(walk["swing_time_s"] + walk["stance_time_s"]) / walk["step_time_s"] for walk in walks]
    assert np.median(strides) == pytest.approx(2, abs=0.02)
