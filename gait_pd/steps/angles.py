"""Joint angles in the side view, and the signs that are read from them."""

from dataclasses import dataclass, replace

import numpy as np

from gait_pd.items.walk import Step
from gait_pd.skeleton import SIDES
from gait_pd.steps.body import ANKLE, HIP, KNEE, SHOULDER, WRIST, Body
from gait_pd.steps.signal import mean

PHASES = np.linspace(0, 1, 51)
# Fourier terms of a stride. Five hold the knee's motion and little of the noise, which would widen its range.
_WAVES = np.exp(2j * np.pi * np.arange(1, 6)[:, None] * PHASES[:-1])


@dataclass(frozen=True, eq=False)
class Angles:
    """In degrees, forwards or flexed being positive. All but the trunk are (frames, side)."""

    time_s: np.ndarray
    trunk: np.ndarray  # from the vertical
    arm: np.ndarray  # shoulder to wrist, from the vertical
    hip: np.ndarray  # the thigh against the trunk
    knee: np.ndarray

    @classmethod
    def of(cls, body: Body) -> "Angles":
        limbs = body.forwards(body.points[:, [SHOULDER, HIP, KNEE]] - body.points[:, [WRIST, KNEE, ANKLE]])
        arm, thigh, shank = np.degrees(np.arctan2(-limbs.real, limbs.imag)).transpose(1, 0, 2)
        spine = body.forwards(mean(body.points[:, SHOULDER] - body.points[:, HIP], axis=1))
        trunk = np.degrees(np.arctan2(spine.real, spine.imag))
        return cls(body.time_s, trunk, arm, thigh + np.nan_to_num(trunk)[:, None], thigh - shank)

    def over(self, angle: np.ndarray, start_s: float, end_s: float) -> np.ndarray:
        """An angle at the PHASES of a stride, or NaN if it is unseen for over a quarter of that."""
        rows = slice(max(np.searchsorted(self.time_s, start_s) - 1, 0), np.searchsorted(self.time_s, end_s) + 1)
        known = np.isfinite(angle[rows])
        if known.mean() < 0.75:
            return np.full(len(PHASES), np.nan)
        return np.interp(start_s + PHASES * (end_s - start_s), self.time_s[rows][known], angle[rows][known])

    def knee_over(self, side: str, start_s: float, end_s: float) -> np.ndarray:
        """A knee bends most in swing. One that does not is badly tracked, or taken for the other, and is NaN."""
        knee = self.over(self.knee[:, SIDES.index(side)], start_s, end_s)
        return knee if knee[PHASES < 0.45].max() < 0.8 * knee[PHASES > 0.55].max() else knee * np.nan


def with_signs(step: Step, stride_start_s: float, angles: Angles) -> Step:
    """Add the signs of the stride that `step` ends."""
    stride_s = stride_start_s, step.heel_strike_s
    trunk, *arms = (angles.over(angle, *stride_s) for angle in (angles.trunk, *angles.arm.T))
    curves = np.array([trunk, angles.knee_over(step.side, *stride_s), *arms])[:, :-1]
    terms = 2 * curves @ _WAVES.conj().T / curves.shape[1]
    # An arm swings once a stride. One that does much else is waving, or is a pose network's mistake.
    erratic = np.sqrt(abs(curves[2:].var(axis=1) - abs(terms[2:, 0]) ** 2 / 2)) > 6 + 0.25 * abs(terms[2:, 0])
    swings_deg, carried_deg = np.where(erratic, np.nan, [2 * abs(terms[2:, 0]), curves[2:].mean(axis=1)]).tolist()
    return replace(
        step,
        trunk_lean_deg=float(curves[0].mean()),
        knee_range_deg=float(np.ptp((terms[1] @ _WAVES).real)),
        arm_swing_left_deg=swings_deg[0],
        arm_swing_right_deg=swings_deg[1],
        arm_carry_deg=carried_deg[step.direction > 0],
    )
