"""What a camera and a pose network do to true joints. Pixels are (frames, PARTS, side, 2)."""

import numpy as np
from scipy.signal import lfilter

from gait_pd.steps.body import ANKLE, HEEL, KNEE, TOE


def jitter(shape: tuple[int, ...], white: float, wandering: float, rng: np.random.Generator) -> np.ndarray:
    """Noise that is new in each frame, plus noise that lasts about ten frames."""
    noise = rng.normal(size=(2, *shape))
    return white * noise[0] + wandering * lfilter([0.436], [1, -0.9], noise[1], axis=0)


def bursts(frames: int, rate: float, longest: int, rng: np.random.Generator) -> list[slice]:
    """Runs of up to `longest` frames, which start in a share `rate` of the frames."""
    return [slice(start, start + rng.integers(1, longest + 1)) for start in np.flatnonzero(rng.random(frames) < rate)]


def swap_legs(pixels: np.ndarray, rate: float, longest: int, rng: np.random.Generator) -> None:
    for burst in bursts(len(pixels), rate, longest, rng):
        pixels[burst, KNEE:] = pixels[burst, KNEE:, ::-1].copy()


def lose_points(pixels: np.ndarray, rate: float, longest: int, rng: np.random.Generator) -> None:
    for burst in bursts(len(pixels), rate, longest, rng):
        pixels[burst, rng.integers(pixels.shape[1]), rng.integers(2)] = np.nan


def misplace_landmarks(pixels: np.ndarray, stature_px: float, rng: np.random.Generator) -> None:
    """Each pose network has its own idea of where a joint is, as each body has."""
    feet = pixels[:, ANKLE:, :, 0] + 1j * pixels[:, ANKLE:, :, 1]
    sole = feet[:, TOE - ANKLE] - feet[:, HEEL - ANKLE]
    feet += sole[:, None] * (rng.normal((0, 0.03, 0.12), (0.06, 0.06, 0.12)) + 1j * rng.normal(0, 0.06, 3))[:, None]
    pixels[:, ANKLE:] = np.stack([feet.real, feet.imag], axis=-1)
    pixels[:, :ANKLE] += rng.normal(0, 0.008 * stature_px, (ANKLE, 1, 2))


def confuse_feet(pixels: np.ndarray, stature_px: float, rng: np.random.Generator) -> None:
    """A hidden foot is drawn towards the one that hides it, and now and then a point jumps."""
    far = rng.integers(2)
    apart = pixels[:, ANKLE:, 1 - far] - pixels[:, ANKLE:, far]
    nearness = np.exp(-((apart[:, :1, :1] / (rng.uniform(0.02, 0.07) * stature_px)) ** 2))
    pixels[:, ANKLE:, far] += np.nan_to_num(apart * nearness) * rng.uniform(0, 1, (len(pixels), 1, 1))
    for burst in bursts(len(pixels), 0.1, 4, rng):
        pixels[burst, rng.integers(KNEE, TOE + 1), rng.integers(2)] += rng.normal(0, 0.025 * stature_px, 2)
