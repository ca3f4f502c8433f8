"""Measure one run of steps in the best set-up that the cameras allow, and check the cameras against the walker."""

from dataclasses import dataclass, replace
from math import exp, hypot, log
from typing import NamedTuple

import numpy as np

from gait_pd.items.camera import Camera
from gait_pd.items.keypoints import Clip
from gait_pd.steps.floor import tilt
from gait_pd.steps.floor.depth import body_rays, distances, sizes
from gait_pd.steps.floor.optics import looking_down
from gait_pd.steps.floor.prints import Prints, completed, from_one_view, from_two_views
from gait_pd.steps.floor.rig import View
from gait_pd.steps.floor.stances import FOOT_HEIGHTS, Feet, Stances, planted
from gait_pd.steps.floor.tally import Tally
from gait_pd.steps.signal import mean, median

# Relative standard deviations.
PROPORTIONS_SD = 0.025  # of body height from the keypoints: people differ by 1.4%, and pose networks add their own
MOUNTING_SD, PAIR_SD = 0.01, 0.004  # of the scale from one calibrated camera, and from two
KNOWN_LENS_SD, UNKNOWN_LENS_SD = 0.08, 0.3  # of a change of distance
OBLIQUE_NOISE = 0.025  # of a print's distance, as the body's outline changes along an oblique walk
MAX_PAIR_SD, MAX_TILT_SD = 0.03, 0.08
MAX_TURNED_SD = 0.055  # pose networks misplace the far shoulder, so it alone must not withhold lengths
MOUNTING_TILT_SD = np.radians(0.3)
FOOT_HEIGHT_SD = 0.008  # body heights: shoes, and where a pose network puts the heel
ADULTS_M = 1.35, 2.1  # outside these, a calibration is believed only if the given height agrees
ADULT_M, ADULT_SD = 1.67, 0.06  # a rough prior on height, and its relative spread
CONTRADICTION = 3.5  # standard deviations
NO_SCALE = "there is no scale: give the person's height or a camera file with its mounting"


@dataclass(frozen=True, eq=False)
class Survey:
    """A run's prints, in a unit in which the walker is `stature` tall."""

    prints: Prints
    feet: Feet
    stature: float
    relative_sd: float
    source: str = ""  # as in `Scale`; the unit is the metre if there is one
    no_metres: str = ""
    warning: str = ""
    front: Feet | None = None
    oblique_sd: float = 0.0  # the part of `relative_sd` that a walk square to the camera would not have


class _Sighting(NamedTuple):
    feet: Feet
    distance: np.ndarray  # of the path, in body heights
    distance_sd: np.ndarray
    body_sd: float  # the relative error of that unit

    def prints(self, stances: Stances, stature: float, tally: Tally) -> Prints:
        return from_one_view(self.feet, stances, stature * self.distance, self.distance_sd, stature, tally)


def survey(
    stances: Stances,
    clip: Clip,
    lens: Camera | None,
    side: View | None,
    front: View | None,
    height_m: float,
    tally: Tally,
) -> Survey | None:
    """`side` and `front` are the views whose mountings are known. None if the legs were not seen."""
    still = np.zeros(len(clip), complex)
    by_eye = View(clip, lens, looking_down(tilt.likely_pitch(tally)[0]), np.zeros(3), still, still + 1)
    body = body_rays(side or by_eye, stances)
    if not np.isfinite(body[:, :, :2]).all(axis=(2, 4)).any():
        return None
    tilt.add_leans(body, stances, tally)
    found = _mounted(stances, body, side, front, height_m, tally) if side else ""
    if not isinstance(found, str):
        return found
    warning = found and f"the lateral camera's mounting does not fit the images, as {found}: calibrate it again"
    pitch, pitch_sd = tilt.likely_pitch(tally)
    view, stature = replace(by_eye, rotation=looking_down(pitch)), height_m or 1.0
    if not (sighting := _sight(view, stances, body, stature, (tilt.ROLL_SD, pitch_sd), tally)):
        return None
    prints = sighting.prints(stances, stature, tally)
    # An oblique walk's length rests on depth, and depth on the focal length.
    oblique = float(mean(prints.heading.imag**2, stances.steady))
    oblique_sd = oblique * KNOWN_LENS_SD
    prints = replace(prints, distance_sd=np.hypot(prints.distance_sd, OBLIQUE_NOISE * prints.heading.imag))
    if lens is None:
        turned = tilt.turned(view, body, stances, sighting.distance, prints.heading, tally)
        oblique_sd = hypot(oblique * UNKNOWN_LENS_SD, float(np.clip((turned**2 - oblique) / 2, 0, MAX_TURNED_SD)))
    source, no_metres = ("height", "") if height_m else ("", warning or NO_SCALE)
    sd = hypot(sighting.body_sd, oblique_sd)
    return Survey(prints, sighting.feet, stature, sd, source, no_metres, warning, oblique_sd=oblique_sd)


def _sight(
    view: View, stances: Stances, body: np.ndarray, stature: float, tilt_sd: tuple[float, float], tally: Tally
) -> _Sighting | None:
    size, noise = sizes(view, body)
    feet = completed(planted(view, stances, stature / size, stature), stances)
    if np.isfinite(feet.bearing).sum() < 2:
        return None
    distance, distance_sd, sd = distances(view, feet, stances, size, noise, tilt_sd, tally)
    return _Sighting(feet, distance, distance_sd, hypot(PROPORTIONS_SD, sd))


def _mounted(
    stances: Stances, body: np.ndarray, side: View, front: View | None, height_m: float, tally: Tally
) -> Survey | str:
    """The survey in the floor's frame, or what is wrong with the mounting."""
    guess_m = height_m or tally.mean("stature", 1.7, 1e-3)
    if not (sighting := _sight(side, stances, body, guess_m, (MOUNTING_TILT_SD, MOUNTING_TILT_SD), tally)):
        return "it does not look at the walker's feet"
    # The camera's height in body heights gives the walker's height in metres.
    above = float(median(mean(FOOT_HEIGHTS - sighting.feet.rise[:, :2] * sighting.distance[:, None], axis=1)))
    tally.add("above", np.array(above), stances.fresh + 1e-6)
    usual = tally.mean("above")
    if not usual > 0.01 or abs(above - usual) > 0.2 * usual + 0.02:
        return "the feet are not on its floor"
    seen_m, floor_sd = float(side.translation[2] / usual), hypot(MOUNTING_SD, FOOT_HEIGHT_SD / usual)
    stature_m, sd = _stature(seen_m, floor_sd, height_m, sighting.body_sd)
    if not ADULTS_M[0] < seen_m < ADULTS_M[1] and (np.isnan(sd) or not height_m):
        return f"it makes the walker {seen_m:.2f} m tall"
    tally.add("stature", np.array(stature_m), np.ones(1))
    prints = replace(sighting.prints(stances, stature_m, tally), height=np.zeros(len(stances.side)))
    alone = Survey(prints, sighting.feet, stature_m, sd, "camera")

    pair = _paired(alone, stances, side, front, tally) if front else None
    if pair and abs(log(pair.stature / seen_m)) < CONTRADICTION * floor_sd:
        if height_m and abs(log(height_m / pair.stature)) > CONTRADICTION * sighting.body_sd:
            return replace(pair, warning=_contradiction(pair.stature, height_m))
        return replace(pair, stature=height_m or pair.stature)
    tilt_sd = _tilt_sd(side, prints, float(median(sighting.distance)) / usual, seen_m, tally)
    if tilt_sd > MAX_TILT_SD and not height_m:
        return f"it may have been tilted (unless the walker is {seen_m:.2f} m tall, in which case give the height)"
    if np.isnan(sd):
        reason = _contradiction(seen_m, height_m)
        return replace(alone, relative_sd=sighting.body_sd, source="", no_metres=reason, warning=reason)
    return replace(alone, stature=height_m) if height_m else replace(alone, relative_sd=hypot(sd, tilt_sd))


def _unmoved(deviations: float) -> float:
    """The chance that a camera is where it was calibrated, given a disagreement of so many standard deviations."""
    return 1 / (1 + exp(min(deviations**2 / 2 - 2.5, 50)))


def _tilt_sd(side: View, prints: Prints, leverage: float, stature_m: float, tally: Tally) -> float:
    """What the scale may be off by if the camera has been tilted, which odd leans or an unusual height would show."""
    pitch, sd = tilt.pitch(tally)
    error = abs(pitch + np.arcsin(side.rotation[2, 2])) if np.isfinite(sd) else 0.0
    oblique = abs(complex(mean(prints.heading * prints.sight.conj())).real)
    unusual = abs(log(stature_m / ADULT_M))
    moved = 1 - _unmoved(hypot(error / (sd + 0.2 * oblique), unusual / ADULT_SD))
    return moved * max(error * leverage, unusual)


def _stature(seen_m: float, seen_sd: float, height_m: float, body_sd: float) -> tuple[float, float]:
    """The body height that sets the scale, from the mounting's and the given one. Its error is NaN if they clash."""
    if not height_m:
        return seen_m, seen_sd
    apart = log(height_m / seen_m)
    deviations = abs(apart) / hypot(body_sd, seen_sd)
    if deviations > CONTRADICTION:
        return seen_m, np.nan
    unmoved = _unmoved(deviations)
    trust = unmoved * body_sd**2 / (seen_sd**2 + body_sd**2)
    return height_m * exp(-trust * apart), hypot(body_sd * np.sqrt(1 - trust), (1 - unmoved) * apart / 3)


def _paired(alone: Survey, stances: Stances, side: View, front: View, tally: Tally) -> Survey | None:
    away = ((alone.prints.place - mean(front.origin)) * np.conj(front.ahead * mean(front.turn))).real
    feet = completed(planted(front, stances, away.clip(min=0.3), alone.stature), stances)
    above_m = front.translation[2] - side.translation[2]
    prints, factor, gap_m = from_two_views(alone.prints, stances, alone.feet, feet, above_m, alone.stature)
    if not prints.paired.any():
        return None
    tally.add("paired stature", factor * alone.stature, stances.fresh + 1e-6)
    tally.add("gap", gap_m, stances.fresh + 1e-6)
    # A camera that has been nudged shows as a gap between the rays.
    sd = hypot(PAIR_SD, tally.mean("gap") / max(side.translation[2], 1.0))
    return (
        Survey(prints, alone.feet, tally.mean("paired stature"), sd, "pair", front=feet) if sd < MAX_PAIR_SD else None
    )


def _contradiction(seen_m: float, height_m: float) -> str:
    return (
        f"the calibration makes the walker {seen_m:.2f} m tall, not {height_m:.2f} m:"
        " check the height, or calibrate again"
    )
