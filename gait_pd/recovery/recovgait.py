"""RecovGait: a gated initialiser whose estimates an unscented tracker refines (section 3.4).

Like the paper's, it follows each coordinate alone and looks only backwards. Departures:
- One initialiser, trained beforehand on a cohort, serves all coordinates, in statures and at 30 frames
  a second, since a live stream cannot stop to train and cameras differ.
- The paper leaves the tracker's functions open. Here a joint keeps its velocity, and its position is measured.
"""

import numpy as np

from gait_pd.recovery.geometry import as_complex, as_pairs
from gait_pd.runtime import Network

WINDOW, FRAME_S = 5, 1 / 30
_LEAD_IN = 10  # frames before a gap in which the tracker settles
_SEEN_SD, _ESTIMATED_SD, _ACCELERATION_SD = 0.005, 0.02, 3.0  # statures, and statures a second squared


def recover(
    time_s: np.ndarray, xy: np.ndarray, wanted: np.ndarray, stature_px: float, gated: Network | None, tracking: bool
) -> np.ndarray:
    """`xy` with the `wanted` points estimated by the initialiser, the tracker or both."""
    xy = xy.copy()
    for joint in np.flatnonzero(wanted.any(axis=0)):
        path = xy[:, joint]
        seen = np.flatnonzero(np.isfinite(path))
        rows = np.flatnonzero(wanted[:, joint])
        gaps = np.searchsorted(seen, rows)
        for gap in np.unique(gaps[gaps > 0]):
            hidden, last = rows[gaps == gap], seen[gap - 1]
            count = int(np.ceil((time_s[hidden[-1]] - time_s[last]) / FRAME_S - 1e-3))
            grid_s = time_s[last] + FRAME_S * np.arange(1 - _LEAD_IN, count + 1)
            known = np.flatnonzero(np.isfinite(path[: last + 1]))
            values = as_pairs((np.interp(grid_s, time_s[known], path[known]) - path[last]) / stature_px)
            values[_LEAD_IN:] = np.nan
            if gated:
                for step in range(_LEAD_IN, len(values)):
                    values[step] = gated(window=values[step - WINDOW : step].T.copy())["next"]
            if tracking:
                values = _tracked(values)
            path[hidden] = path[last] + stature_px * np.interp(time_s[hidden], grid_s, as_complex(values))
    return xy


def _tracked(measured: np.ndarray) -> np.ndarray:
    """Equations 3 to 17 over (frames, 2) positions: seen at first, then estimated or NaN."""
    from filterpy.kalman import MerweScaledSigmaPoints, UnscentedKalmanFilter  # slow to import, and seldom used

    tracker = UnscentedKalmanFilter(
        dim_x=4,
        dim_z=2,
        dt=FRAME_S,
        hx=lambda state: state[:2],
        fx=lambda state, dt: np.concatenate([state[:2] + dt * state[2:], state[2:]]),
        points=MerweScaledSigmaPoints(4, alpha=0.5, beta=2.0, kappa=0.0),
    )
    push = _ACCELERATION_SD * np.array([FRAME_S**2 / 2, FRAME_S])
    tracker.Q = np.kron(np.outer(push, push), np.eye(2))
    tracker.x, tracker.P = np.r_[measured[0], 0, 0], np.diag(np.repeat([_SEEN_SD**2, 1.0], 2))
    path = measured.copy()
    for step in range(1, len(measured)):
        tracker.predict()
        if np.isfinite(measured[step]).all():
            tracker.update(measured[step], R=(_SEEN_SD if step < _LEAD_IN else _ESTIMATED_SD) ** 2)
        path[step] = tracker.x[:2]
    return path
