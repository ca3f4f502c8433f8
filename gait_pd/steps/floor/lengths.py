"""Step lengths and widths from a survey's prints, with their noise."""

from dataclasses import dataclass

import numpy as np

from gait_pd.steps.floor.prints import Prints
from gait_pd.steps.floor.stances import Feet, Stances
from gait_pd.steps.floor.survey import Survey
from gait_pd.steps.floor.tally import Tally
from gait_pd.steps.signal import mean, median

PRINT_NOISE = 0.003  # body heights, until the walk shows its own
ANKLE_AHEAD = 0.028  # of the heel, in body heights
UNLANDED = 0.015  # body heights: the error of a print that is seen only as the foot comes down
HABIT = 0.002  # body heights, by which one person's feet differ in how they settle
MIN_CROSSING = np.sin(np.radians(30))  # between the walk and one camera's line of sight
EDGE = 0.06  # of the image's width
MAX_RELATIVE_SD, MAX_OBLIQUE_SD = 0.12, 0.07
# Body heights a second. A planted foot seems to creep, as it rolls and as a pose network follows it.
CREEP, CREEP_SPREAD = 0.008, 0.016
ANKLE_ROLL = 0.025  # of the walking speed: what an ankle adds to that, give or take as much
MAX_DRIFT, MAX_SHAKE = 0.012, 0.09
SLIDING = "planted feet slide in the image: the camera moves without odometry and a mounting, or this is a treadmill"
UNSEEN = "the body was not seen well enough to measure lengths"
NO_HEELS = "step width runs between heels, and these keypoints have none"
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
    no_width: str  # given two calibrated views


def measure(survey: Survey, stances: Stances, tally: Tally) -> Lengths:
    prints, stature = survey.prints, survey.stature
    sight = prints.sight * prints.heading.conj()
    crossing = np.abs(sight.imag).clip(min=0.1)
    slant = sight.real / np.copysign(crossing, sight.imag)  # the error along the walk, for a unit of error across it
    heel, apart = _heels(prints, stances, slant, stature, tally)
    heading = prints.heading[1:] + prints.heading[:-1]
    along = (np.diff(heel) * heading.conj()).real / np.abs(heading)
    length = along * np.hypot(1, (np.diff(prints.height) / np.maximum(np.abs(along), 0.02 * stature)).clip(-1, 1))
    # A pose network pins a foot that has left the image to its edge.
    at_edge = np.minimum(survey.feet.margin[1:], survey.feet.margin[:-1]) < EDGE
    length[at_edge & (np.abs(length - median(length)) > 0.3 * median(length) + 0.01 * stature)] = np.nan
    variance = stature**2 * _noise("along", apart.real, survey.feet, stances, tally) + (prints.aside_sd * slant) ** 2
    length_sd = np.sqrt(
        variance[1:] + variance[:-1] + (length * (prints.distance_sd[1:] + prints.distance_sd[:-1])) ** 2
    )

    width, width_sd = np.full((2, len(length)), np.nan)
    heels = survey.front and survey.front.has_heels and survey.feet.has_heels
    if survey.front and heels:
        across = np.where(prints.paired, apart.imag, np.nan)
        variance = stature**2 * _noise("across", across, survey.front, stances, tally) * prints.paired
        width[:-1], width_sd[:-1] = _widths(heel, prints.heading, variance + prints.aside_sd**2, stature)
        unseen = np.append(~(prints.paired[:-2] | prints.paired[1:-1] | prints.paired[2:]), True)
        width[unseen] = width_sd[unseen] = np.nan

    speed = np.nansum(np.abs(length)) / stature / np.diff(stances.strike_s)[np.isfinite(length)].sum().clip(min=0.1)
    drift, shake = _slide(survey.feet, stances, prints.heading, speed)
    relative_sd = float(np.hypot(survey.relative_sd, drift / max(speed, 0.01)))
    withheld = ""
    if drift > MAX_DRIFT or shake > MAX_SHAKE or survey.relative_sd <= MAX_RELATIVE_SD < relative_sd:
        withheld = SLIDING
    elif survey.oblique_sd > MAX_OBLIQUE_SD or (not survey.front and mean(crossing, stances.steady) < MIN_CROSSING):
        withheld = OBLIQUE
    elif relative_sd > MAX_RELATIVE_SD or not median(length) > 0:
        withheld = UNSEEN
    return Lengths(heel[1:], length, length_sd, width, width_sd, relative_sd, withheld, "" if heels else NO_HEELS)


def _heels(
    prints: Prints, stances: Stances, slant: np.ndarray, stature: float, tally: Tally
) -> tuple[np.ndarray, np.ndarray]:
    """The heel prints; and the way from each heel to its ankle, forwards + i leftwards, in body heights.

    A foot is seen best while it rests, but its print is where the heel lands. The way from one to the other is a
    habit of each foot, so it is averaged over the walk.
    """
    heel, ankle, landing = ((prints.points - prints.place[:, None]) * prints.heading.conj()[:, None] / stature).T
    apart, left = ankle - heel, 1 - 2 * stances.side
    if not np.isfinite(apart).any():
        return prints.place - ANKLE_AHEAD * stature * prints.heading, apart
    # One camera takes an ankle that stands outside its heel to be further along the line of sight.
    skew = np.where(prints.paired, 0, -left * slant)
    weights = stances.fresh / (2 * PRINT_NOISE)
    terms, priors = np.array([1 + 0 * skew, left, skew]), [(ANKLE_AHEAD, 0.02), (0, 0.005), (0, 0.015)]
    outside = tally.fit("ankle", terms * weights, apart.real * weights, priors)[2]
    terms, priors = terms[:2], [(-ANKLE_AHEAD / 2, 0.02), (0, HABIT)]
    weights = stances.fresh / PRINT_NOISE
    forwards = tally.fit("landing", terms * weights, (landing.real + outside * skew / 2) * weights, priors) @ terms
    weights, priors = weights * prints.paired, [(0, HABIT), (0, 0.01)]
    leftwards = tally.fit("landing aside", terms * weights, landing.imag * weights, priors) @ terms
    return prints.place + stature * prints.heading * (forwards + 1j * leftwards), apart - outside * skew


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
    return drift + scatter / frames + UNLANDED**2 * (np.nansum(feet.frames, axis=1) < 0.1)


def _slide(feet: Feet, stances: Stances, heading: np.ndarray, speed: float) -> tuple[float, float]:
    """How much faster than they creep the planted feet surely drift one way; and how fast they move either way."""
    slide = mean(feet.slide, axis=1) * np.sign((heading * (1j * feet.way[:, 1].conj())).real)
    slide = slide[stances.steady & np.isfinite(slide) & (feet.margin > EDGE)]
    if len(slide) < 3:
        return 0.0, 0.0
    typical = float(median(slide))
    spread = max(1.5 * float(median(np.abs(slide - typical))), 2 * float(np.sqrt(median(feet.scatter.ravel()))))
    roll = 0.0 if feet.has_heels else ANKLE_ROLL * speed
    drift = abs(typical - CREEP - roll) - CREEP_SPREAD - roll - 2 * spread / np.sqrt(len(slide))
    return max(drift, 0.0), float(np.sort(np.abs(slide))[(len(slide) - 2) // 2]) - roll
