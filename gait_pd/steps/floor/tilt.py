"""What the walker's body tells of a camera that was set up by eye."""

import numpy as np

from gait_pd.steps.floor.stances import Stances, mean
from gait_pd.steps.floor.tally import Tally

PITCH, PITCH_SD = np.radians([3.0, 10.0])  # downwards, among cameras
LEAN_NOISE = np.radians(1.0)  # from step to step
LEAN_DRIFT = np.radians(2.0)  # in pitch: people lean differently as they speed up and slow down


def add_leans(body: np.ndarray, stances: Stances, tally: Tally) -> None:
    """A camera that looks down makes upright things lean outwards, the more so the nearer the image's edge."""
    low, high = body[:, :, 0, :, :2].mean(axis=2), body[:, :, -1, :, :2].mean(axis=2)
    frames = np.isfinite(low + high).all(axis=-1).sum(axis=1)
    (x, y), (across, down) = mean((low + high) / 2, axis=1).T, mean(high - low, axis=1).T
    pace = frames / stances.duration_s
    used = stances.steady & (pace > 0.85 * np.sort(pace)[len(pace) // 2]) & (down < 0)
    if used.sum() < 3:
        return
    lean, x = across[used] / -down[used], x[used] - x[used].mean()
    tally.add("fan", (lean - lean.mean()) / np.where(x, x, np.nan), stances.fresh[used] * x**2)
    tally.add("row", y[used], stances.fresh[used])


def pitch(tally: Tally) -> tuple[float, float]:
    """The pitch that the leans show, and its standard deviation."""
    if not tally.weight("fan") > 1e-6:
        return 0.0, np.inf
    fan = tally.mean("fan")
    sd = np.sqrt(LEAN_NOISE**2 / tally.weight("fan") + LEAN_DRIFT**2)
    return float(np.arctan2(fan, 1 + fan * tally.mean("row"))), float(sd)


def likely_pitch(tally: Tally) -> float:
    seen, sd = pitch(tally)
    return float(PITCH + (seen - PITCH) / (1 + (sd / PITCH_SD) ** 2))
