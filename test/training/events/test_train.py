from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("ezc3d")

from gait_pd.simulator import simulate
from gait_pd.skeleton import SIDES
from gait_pd.steps.body import HEEL, ROWS
from gait_pd.steps.events import CHANNELS, STRIKE, TOE_OFF
from gait_pd.steps.model import load_event_model
from gait_pd.training.events import train
from gait_pd.training.events.mocap import Motion, read_trials
from gait_pd.training.events.samples import WINDOW, Film, make_windows
from gait_pd.training.events.strides import Variation, blend, other_foot_first, strides_of, walk

WALK = simulate(passes=1, fps=100, stand_s=1)
_ROWS = [
    ((s.toe_off_s, TOE_OFF, SIDES.index(s.side)), (s.heel_strike_s, STRIKE, SIDES.index(s.side))) for s in WALK.steps
]
EVENTS = np.concatenate(_ROWS[:6])
TRIAL = Motion(WALK.time_s, WALK.points_m[:, ROWS], EVENTS, 1.7, "a", "healthy")
FILM = Film(WALK.time_s, WALK.pixels()[:, ROWS, :2], EVENTS, 0.02, (EVENTS[0, 0], EVENTS[-1, 0]), "b")


def test_a_blended_walk_keeps_its_feet_planted_after_each_strike():
    strides = strides_of(TRIAL)
    stride = blend([strides[1], other_foot_first(strides[2])], np.array([0.5, 0.5]), 0.8)
    made = walk(stride, 4, 1.7, Variation(0.1, 0.03), np.random.default_rng(0))
    speeds = np.gradient(made.points_m[:, HEEL, :, 0], made.time_s, axis=0)
    strikes = made.events[made.events[:, 1] == STRIKE][1:-1]
    assert len(strikes) >= 5
    for time_s, _, side in strikes:
        swinging, planted = np.interp([time_s - 0.15, time_s + 0.15], made.time_s, speeds[:, int(side)])
        assert swinging > 1.5
        assert abs(planted) < 0.1


def test_windows_are_seeded_and_finite():
    first, second = (make_windows([TRIAL], [FILM], 30) for _ in range(2))
    assert first["legs"].shape == (30, 2, CHANNELS, WINDOW)
    for name, values in first.items():
        assert np.isfinite(values).all()
        np.testing.assert_array_equal(values, second[name])


def test_training_leaves_a_fold_out_and_writes_a_model_that_loads(tmp_path, monkeypatch):
    seen = []

    def spy(trials, films, count):
        seen.extend(one.subject for one in (*trials, *films))
        return make_windows(trials, films, count)

    monkeypatch.setattr(train, "make_windows", spy)
    train.train(
        [TRIAL, replace(TRIAL, subject="c")], [FILM, replace(FILM, subject="d")], tmp_path, 1, count=8, epochs=1
    )
    assert seen == ["a", "b"]
    assert load_event_model(tmp_path).network(legs=np.zeros((1, 2, CHANNELS, 50), "f"))["events"].shape[-1] == 50


def test_captured_trials_run_along_x_with_alternating_strikes(data):
    for trial in read_trials(data / "mocap"):
        assert np.diff(trial.points_m[[0, -1], HEEL, 0, 0]) > 1
        assert np.diff(trial.events[trial.events[:, 1] == STRIKE, 2]).all()
