"""Step lengths and widths from a survey's prints, with their noise."""

from dataclasses import dataclass

import numpy as np

from gait_pd.steps.floor.stances import Feet, Stances, mean, median
from gait_pd.steps.floor.survey import Survey
from gait_pd.steps.floor.tally import Tally

PRINT_NOISE = 0.003  # body heights, until the walk shows its own
HEEL_BEHIND = 0.014  # body heights, from midway between heel and ankle
MIN_CROSSING = np.sin(np.radians(30))  # between the walk and one camera's line of sight
MAX_RELATIVE_SD = 0.08
# Body heights a second. A planted foot seems to creep, as it rolls and as a pose network follows it.
CREEP, MAX_SLIDE = 0.03, 0.07
SLIDING = "planted feet slide in the image: the camera moves without odometry and a mounting, or this is a treadmill"
OBLIQUE = "the walk is too oblique to the camera: film it from the side, or give a camera file"


@dataclass(frozen=True, eq=False)
class Lengths:
    """One entry a step, in the survey's unit."""

    heel: np.ndarray
    length: np.ndarray
    length_sd: np.ndarray
    width: np.ndarray
    width_sd: np.ndarray
    relative_sd: float
    withheld: str


def measure(survey: Survey, stances: Stances, tally: Tally) -> Lengths:
    prints, stature = survey.prints, survey.stature
    place, forwards = prints.place, prints.heading.conj()
    heading = prints.heading[1:] + prints.heading[:-1]
    along = (np.diff(place) * heading.conj()).real / np.abs(heading)
    length = along * np.sqrt(1 + (np.diff(prints.height) / np.maximum(np.abs(along), 0.02 * stature)).clip(-1, 1) ** 2)

    sight = prints.sight * forwards
    crossing = np.abs(sight.imag).clip(min=0.1)
    apart = (prints.points[:, 1] - prints.points[:, 0]) * forwards / stature  # from heel to ankle
    variance = stature**2 * _noise("along", apart.real, survey.feet, stances, tally)
    variance += (prints.aside_sd * sight.real / crossing) ** 2
    length_sd = np.sqrt(variance[1:] + variance[:-1])

    width, width_sd = np.full((2, len(length)), np.nan)
    outwards = 1 - 2 * stances.side
    if survey.front is not None:
        apart = np.where(prints.paired, apart.imag, np.nan)
        tally.add("ankle outside", apart * outwards, stances.fresh + 1e-6)
        place = place - 1j * prints.heading * outwards * stature * tally.mean("ankle outside", 0, 0.01) / 2
        variance = stature**2 * _noise("across", apart, survey.front, stances, tally) * prints.paired
        width[:-1], width_sd[:-1] = _widths(place, prints.heading, variance + prints.aside_sd**2, stature)
        width[:-1][~(prints.paired[:-2] | prints.paired[1:-1] | prints.paired[2:])] = np.nan

    speed = np.nansum(np.abs(length)) / stature / np.diff(stances.strike_s)[np.isfinite(length)].sum().clip(min=0.1)
    slide = _slide(survey.feet, stances)
    relative_sd = float(np.hypot(survey.relative_sd, max(slide - CREEP, 0) / max(speed, 0.01)))
    withheld = ""
    if slide > MAX_SLIDE or survey.relative_sd <= MAX_RELATIVE_SD < relative_sd:
        withheld = SLIDING
    elif relative_sd > MAX_RELATIVE_SD or (survey.front is None and mean(crossing, stances.steady) < MIN_CROSSING):
        withheld = OBLIQUE
    heel = place - HEEL_BEHIND * stature * prints.heading * (1 if np.isfinite(prints.points[:, 0]).any() else 2)
    return Lengths(
        heel[1:], length, length_sd, width, np.where(np.isfinite(width), width_sd, np.nan), relative_sd, withheld
    )


def _widths(place: np.ndarray, heading: np.ndarray, variance: np.ndarray, stature: float) -> tuple[np.ndarray, ...]:
    """From each print to the line through the other foot's prints before and after it."""
    stride, step = place[2:] - place[:-2], place[1:-1] - place[:-2]
    stride = np.where(np.abs(stride) > 0.02 * stature, stride, 0.02 * stature * heading[1:-1])
    local = step * stride.conj() * (1 / np.abs(stride))
    share = (local.real / np.abs(stride)).clip(0, 1)
    return np.abs(local.imag), np.sqrt(variance[1:-1] + (1 - share) ** 2 * variance[:-2] + share**2 * variance[2:])


def _noise(name: str, apart: np.ndarray, feet: Feet, stances: Stances, tally: Tally) -> np.ndarray:
    """Each print's variance, in body heights squared.

    Heel and ankle keep their distance, so what it seems to vary is noise, slow drift included. With the ankle
    alone, drift is taken to be half as large as the scatter between frames.
    """
    same_side = (stances.side[:, None] == stances.side) & stances.steady[:, None] & np.isfinite(apart)[:, None]
    count = same_side.sum(axis=0)
    deviation = (apart - mean(apart[:, None], same_side)).clip(-0.03, 0.03)
    tally.add(name, deviation**2 / 4 * count / (count - 1).clip(min=1), stances.fresh * (count > 1))
    tally.add(f"{name} scatter", feet.scatter, stances.fresh[:, None])
    scatter = tally.mean(f"{name} scatter", (2 * PRINT_NOISE) ** 2, 0.1)
    frames = np.nansum(feet.frames, axis=1).clip(min=0.3)
    usual = scatter / median(frames)
    drift = max(tally.mean(name, usual + scatter / 8, 2) - usual, 0) if np.isfinite(apart).any() else scatter / 4
    return drift + scatter / frames


def _slide(feet: Feet, stances: Stances) -> float:
    """How fast planted feet typically move in the image, beyond what their scatter explains."""
    slide = mean(feet.slide, axis=1)[stances.steady]
    count = np.isfinite(slide).sum()
    if count < 2:
        return 0.0
    noise = 3 * np.sqrt(median(feet.scatter.ravel()))
    return max(float(median(np.abs(slide.real)) - noise * (0.5 + 1 / np.sqrt(count))), 0.0)
