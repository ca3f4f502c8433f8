"""Measure one run of steps in the best set-up that the cameras allow."""

from dataclasses import dataclass, field, replace
from math import hypot, nan

import numpy as np

from gait_pd.items.camera import Camera
from gait_pd.items.keypoints import Clip
from gait_pd.steps.floor import tilt
from gait_pd.steps.floor.optics import looking_down
from gait_pd.steps.floor.prints import Prints, completed, from_one_view, from_two_views
from gait_pd.steps.floor.rig import View
from gait_pd.steps.floor.stances import FOOT_HEIGHTS, Feet, Stances, body_rays, distances, mean, median, planted
from gait_pd.steps.floor.tally import Tally

# Relative standard deviations of a walk's scale.
PROPORTIONS_SD, LEGS_ALONE_SD = 0.02, 0.045  # body height from the keypoints
MOUNTING_SD, PAIR_SD = 0.01, 0.004
FOCAL_SD = 0.3  # of an unknown lens
FOOT_HEIGHT_SD = 0.008  # body heights: shoes, and where a pose network puts the heel
STATURES_M = 0.8, 2.3
UNSEEN = "the legs were not seen well enough"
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
    front: Feet | None = field(default=None)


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
    free = View(clip, lens, looking_down(0), np.zeros(3), still, still + 1)
    body = body_rays(free, stances)
    tilt.add_leans(body, stances, tally)
    warning = ""
    if side is not None:
        found = _mounted(stances, body, side, front, height_m, tally)
        if not isinstance(found, str):
            return found
        warning = f"the lateral camera's mounting does not fit the images: {found}; calibrate it again"
    view = replace(free, rotation=looking_down(tilt.likely_pitch(tally)))
    distance, trunk_seen = distances(view, body)
    stature = height_m or 1.0
    feet = completed(planted(view, stances, stature * distance, stature), stances)
    if np.isfinite(feet.way).any(axis=1).sum() < 2:
        return None
    prints = from_one_view(feet, stances, stature * distance, stature, tally)
    # Depth rests on the focal length, and an oblique walk's length on depth.
    oblique = float(mean(prints.heading.imag**2, stances.steady))
    sd = hypot(PROPORTIONS_SD if trunk_seen else LEGS_ALONE_SD, oblique * (0.06 if lens else FOCAL_SD))
    if height_m:
        return Survey(prints, feet, stature, sd, "height", warning=warning)
    return Survey(prints, feet, stature, sd, no_metres=warning or NO_SCALE, warning=warning)


def _mounted(
    stances: Stances, body: np.ndarray, side: View, front: View | None, height_m: float, tally: Tally
) -> Survey | str | None:
    """The survey in the floor's frame, or what is wrong with the mounting."""
    distance, trunk_seen = distances(side, body)
    if not np.isfinite(distance).all():
        return "it does not look at the walker" if np.isfinite(body).all(axis=(2, 3, 4)).any() else None
    guess_m = float(np.clip(tally.mean("stature", height_m or 1.7, 1e-3), *STATURES_M))
    feet = completed(planted(side, stances, guess_m * distance, guess_m), stances)
    # The camera's height in body heights, by each print.
    above = mean(FOOT_HEIGHTS - feet.rise * distance[:, None], axis=1)
    if np.isfinite(above).sum() < 2:
        return None
    tally.add("above", np.full(len(above), median(above)), stances.fresh + 1e-6)
    usual = tally.mean("above")
    floor_sd = hypot(MOUNTING_SD, FOOT_HEIGHT_SD / max(usual, 1e-3))
    seen_m = side.translation[2] / usual if usual > 0 else nan
    if not STATURES_M[0] < seen_m < STATURES_M[1] or not 0.8 < median(above) / usual < 1.25:
        return "it gives the walker an impossible height"
    tally.add("stature", np.array([seen_m]), np.ones(1))
    body_sd = PROPORTIONS_SD if trunk_seen else LEGS_ALONE_SD
    agrees = abs(np.log(height_m / seen_m)) < 3.5 * hypot(body_sd, floor_sd) if height_m else False
    share = floor_sd**2 / (floor_sd**2 + body_sd**2) if agrees else 0.0  # that the given height has in the scale
    stature_m = seen_m + share * (height_m - seen_m)
    # From high up, the feet's place in the image gives a better distance than the body's size does.
    by_row = np.nan_to_num(usual / above.clip(min=1e-3), nan=1).clip(0.7, 1.4) ** (1 / (1 + (0.4 / usual) ** 2))
    prints = from_one_view(feet, stances, stature_m * distance * by_row, stature_m, tally)
    prints = replace(prints, height=np.zeros(len(above)))

    if front is not None:
        away = ((prints.place - mean(front.origin)) * np.conj(front.ahead * mean(front.turn))).real
        facing = planted(front, stances, away.clip(min=0.3), stature_m)
        above_m = front.translation[2] - side.translation[2]
        both, factor, gap = from_two_views(prints, stances, feet, facing, above_m, stature_m)
        if both.paired.any():
            tally.add("paired stature", factor * stature_m, stances.fresh + 1e-6)
            tally.add("gap", gap, stances.fresh + 1e-6)
            # A camera that has been nudged shows as a gap between the rays.
            sd = hypot(PAIR_SD, tally.mean("gap") / side.translation[2])
            paired_m = tally.mean("paired stature")
            if sd < 0.03 and abs(np.log(paired_m / seen_m)) < 3.5 * floor_sd:
                fits = height_m and abs(np.log(height_m / paired_m)) < 3.5 * body_sd
                warning = _contradiction(paired_m, height_m) if height_m and not fits else ""
                return Survey(both, feet, height_m if fits else paired_m, sd, "pair", warning=warning, front=facing)

    seen_pitch, pitch_sd = tilt.pitch(tally)
    if abs(seen_pitch + np.arcsin(side.rotation[2, 2])) > 3 * pitch_sd:
        return "the camera is tilted otherwise"
    if height_m and not agrees:
        contradiction = _contradiction(seen_m, height_m)
        return Survey(prints, feet, stature_m, body_sd, no_metres=contradiction, warning=contradiction)
    sd = hypot(floor_sd * np.sqrt(1 - share), abs(height_m / seen_m - 1) / 3 if height_m else 0)
    return Survey(prints, feet, height_m or stature_m, sd, "camera")


def _contradiction(seen_m: float, height_m: float) -> str:
    return (
        f"the camera files make the walker {seen_m:.2f} m tall, not {height_m:.2f} m:"
        " check the height, or calibrate again"
    )
