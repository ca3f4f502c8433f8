"""What the walker's body tells of a camera that was set up by eye."""

import numpy as np

from gait_pd.steps.floor.rig import View
from gait_pd.steps.floor.stances import Stances
from gait_pd.steps.floor.tally import Tally
from gait_pd.steps.signal import mean

PITCH, PITCH_SD = np.radians([3.0, 7.0])  # downwards, among cameras
ROLL_SD = np.radians(3.0)
SHOULDERS = 0.21  # body heights apart
TWIST = 0.12  # radians by which shoulders may be, or seem, turned from the walk
LEAN_NOISE = np.radians(1.0)  # from step to step
LEAN_DRIFT = np.radians(2.0)  # in pitch: people lean differently as they speed up and slow down


def add_leans(body: np.ndarray, stances: Stances, tally: Tally) -> None:
    """A camera that looks down makes upright things lean outwards, the more so the nearer the image's edge."""
    low, high = body[:, :, 0, :, :2].mean(axis=2), body[:, :, -1, :, :2].mean(axis=2)
    frames = np.isfinite(low + high).all(axis=-1).sum(axis=1)
    (x, y), (across, down) = mean((low + high) / 2, axis=1).T, mean(high - low, axis=1).T
    pace = frames / stances.duration_s
    used = stances.cruising & (pace > 0.85 * np.sort(pace)[len(pace) // 2]) & (down < 0)
    if used.sum() < 4:
        return
    lean, x = across[used] / -down[used], x[used] - x[used].mean()
    fan = (lean @ x) / (x @ x + 1e-12)
    variance = max(LEAN_NOISE**2, 3 * np.var(lean - fan * x) * len(x) / (len(x) - 2))
    tally.add("fan", np.array(fan), stances.fresh[used] * x**2 / variance)
    tally.add("row", y[used], stances.fresh[used])


def pitch(tally: Tally) -> tuple[float, float]:
    """The pitch that the leans show, and its standard deviation."""
    if not tally.weight("fan") > 1e-6:
        return 0.0, np.inf
    fan = tally.mean("fan")
    sd = np.sqrt(1 / tally.weight("fan") + LEAN_DRIFT**2)
    return float(np.arctan2(fan, 1 + fan * tally.mean("row"))), float(sd)


def turned(
    view: View, body: np.ndarray, stances: Stances, distance: np.ndarray, heading: np.ndarray, tally: Tally
) -> float:
    """The sine of the least angle at which the walk crosses the image, by how far apart the shoulders seem.

    A long lens makes an oblique walk look square in every other way.
    """
    way, _ = view.levelled(body[:, :, -1])
    apart, bearing = mean(way[..., 0].real - way[..., 1].real, axis=1), mean(way.real.mean(axis=2), axis=1)
    sine = -(apart * distance / SHOULDERS + bearing * heading.real) * np.sign(heading.real)
    # Near the image's middle the focal length does not matter.
    tally.add("turned", sine, stances.fresh / (0.02 + bearing**2))
    return max(abs(tally.mean("turned", 0, 5)) - TWIST, 0.0)


def likely_pitch(tally: Tally) -> tuple[float, float]:
    """The same, weighed against how cameras are usually held."""
    seen, sd = pitch(tally)
    share = 1 / (1 + (sd / PITCH_SD) ** 2)
    return float(PITCH + share * (seen - PITCH)), float(PITCH_SD * np.sqrt(1 - share))
