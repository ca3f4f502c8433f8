"""Where the feet stood, from one camera's rays or two cameras'. Places on the floor are complex numbers."""

from dataclasses import dataclass, replace

import numpy as np

from gait_pd.steps.floor.stances import Feet, Stances
from gait_pd.steps.floor.tally import Tally
from gait_pd.steps.signal import mean, median

# In body heights.
STRAIGHT = 1.2  # the distance over which a path is taken to be straight
WIDTH, WIDTH_SD = 0.06, 0.025  # between the left and the right foot's lines, among people
WANDER = 0.009  # of one print from its foot's line
ROW_NOISE = 0.003  # of a print's height in the image
UNEVEN = 0.005  # between the heights of one person's left and right foot points
MAX_GAP = 0.06  # in height, between two cameras' rays to one foot


@dataclass(frozen=True, eq=False)
class Prints:
    """One entry a stance."""

    points: np.ndarray  # (stances, 3) as in `Feet`
    height: np.ndarray  # of the floor's line along the path, which shows a camera's roll
    heading: np.ndarray  # unit numbers
    sight: np.ndarray  # the lateral line of sight, as unit numbers
    aside: np.ndarray  # the expected distance to the left of the path
    aside_sd: np.ndarray  # what one camera leaves unknown of it
    distance_sd: np.ndarray  # relative: and of the path's distance, beside that of the other prints
    paired: np.ndarray  # whether both cameras placed it

    @property
    def place(self) -> np.ndarray:
        """Midway between heel and ankle, which halves the variance of either."""
        return mean(self.points[:, :2], axis=1)


def completed(feet: Feet, stances: Stances) -> Feet:
    """Where only one of heel and ankle was seen, put the other where it usually is."""

    def fill(values: np.ndarray) -> np.ndarray:
        usual = mean(values[:, 1] - values[:, 0], stances.steady + 1e-3)
        if np.isnan(usual):  # never both, so heels cannot be compared with ankles
            return values * np.array([np.nan, 1, np.nan])
        guess = values[:, [1, 0, 2]] + np.array([-usual, usual, 0])
        return np.where(np.isfinite(values), values, guess)

    return replace(feet, way=fill(feet.way), rise=fill(feet.rise))


def from_one_view(
    feet: Feet, stances: Stances, distance: np.ndarray, distance_sd: np.ndarray, stature: float, tally: Tally
) -> Prints:
    """Cut each ray with its foot's line beside the path that the body's `distance` traces.

    The near foot stands lower in the image than the far one. That gives the gap between the two lines and, as far
    as the noise allows, each print's own distance, without needing the horizon.
    """
    origin, way, rise = feet.origin[:, 0], mean(feet.way[:, :2], axis=1), mean(feet.rise[:, :2], axis=1)
    seen = np.isfinite(way)
    smooth, path, heading = _path(origin + way * distance, stances, way, stature)
    crossing = (way * heading.conj()).imag  # leftwards, for a unit of distance
    crossing = np.copysign(np.maximum(np.abs(crossing), 0.1), crossing)
    distance = ((path - origin) * heading.conj()).imag / crossing
    drop, half = rise / crossing, 0.5 - stances.side
    known = np.where(seen[:, None], np.c_[rise * distance / stature, -drop * half, half], 0)
    level, *terms = (known - smooth @ known).T
    weights, priors = stances.fresh * seen / ROW_NOISE, [(WIDTH, WIDTH_SD), (0.0, UNEVEN)]
    width, uneven = tally.fit("width", terms * weights, level * weights, priors)
    residual = level - width * terms[0] - uneven * terms[1]
    tally.add("rows", np.where(seen, residual, np.nan) ** 2 * 1.3, stances.fresh * (seen.sum() > 3))
    variance = np.maximum(tally.mean("rows", 2 * ROW_NOISE**2, 3), (WANDER * drop) ** 2 + (ROW_NOISE / 3) ** 2)
    aside = stature * (width * half - (residual * drop * WANDER**2 / variance).clip(-0.03, 0.03))
    aside_sd = stature * WANDER * np.sqrt(1 - (WANDER * drop) ** 2 / variance)
    points = feet.origin + feet.way * (distance + aside / crossing)[:, None]
    height = stature * smooth @ known @ [1, -width, -uneven]
    return Prints(
        points, height, heading, way * (1 / np.abs(way)), aside, aside_sd, distance_sd, np.zeros(len(way), bool)
    )


def from_two_views(
    prints: Prints, stances: Stances, side: Feet, front: Feet, above_m: float, stature_m: float
) -> tuple[Prints, np.ndarray, np.ndarray]:
    """Move each print to where the two cameras' bearings cross. The frontal camera is `above_m` the lateral one.

    Also gives the factor by which each print's distance changed, and the gap in height between its two rays.
    """
    between, crossing = front.origin - side.origin, (side.way.conj() * front.way).imag
    crossing = np.where(np.abs(crossing) > 0.4 * np.abs(side.way * front.way), crossing, np.nan)
    near, far = ((between.conj() * feet.way).imag / crossing for feet in (front, side))
    gap = mean((above_m + far * front.rise - near * side.rise)[:, :2], axis=1)
    factor = mean((near * np.abs(side.way) / np.abs(prints.points - side.origin))[:, :2], axis=1)
    paired = (np.abs(gap) < MAX_GAP * stature_m) & (np.nansum(front.frames, axis=1) > 0.3) & (factor > 0)
    paired &= np.abs(factor / median(np.where(paired, factor, np.nan)) - 1) < 0.08
    if not paired.any():
        return prints, factor * np.nan, gap
    factor, gap = np.where(paired, factor, np.nan), np.where(paired, gap, np.nan)
    # A print that the frontal camera missed keeps its place among its neighbours.
    order = np.arange(len(factor))
    nearby = mean(factor[:, None], np.exp(-0.5 * ((order[:, None] - order) / 2).clip(-8, 8) ** 2))
    alone = side.origin + (prints.points - side.origin) * nearby[:, None]
    crossed = side.origin + side.way * near
    crossed = np.where(np.isfinite(crossed), crossed, alone + mean(crossed - alone, axis=1)[:, None])
    points = np.where(paired[:, None], crossed, alone)
    place = mean(points[:, :2], axis=1) - 1j * prints.heading * prints.aside
    _, _, heading = _path(place, stances, prints.sight, stature_m)
    return (
        replace(
            prints,
            points=points,
            heading=heading,
            aside_sd=prints.aside_sd * ~paired,
            distance_sd=np.zeros(len(paired)),
            paired=paired,
        ),
        factor,
        gap,
    )


def _path(
    place: np.ndarray, stances: Stances, sight: np.ndarray, stature: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit a line around each place. Gives the matrix that smooths along it, its nearest point and its heading."""
    seen = np.isfinite(place)
    first, last = place[seen][[0, -1]]
    # A few short steps say little of their direction, so it leans towards square to the line of sight.
    square = 1j * mean(sight)
    axis = last - first + 0.2 * stature * square * np.copysign(1 / abs(square), ((last - first) / square).real)
    axis /= abs(axis)
    local = np.where(seen, (place - first) * axis.conjugate(), 0) / stature
    along = local.real
    weights = np.exp(-0.5 * ((along - along[:, None]) / STRAIGHT).clip(-8, 8) ** 2) * seen * (stances.steady + 0.05)
    shares = weights / weights.sum(axis=1, keepdims=True)
    centre = shares @ along
    spread = along - centre[:, None]
    slope = weights * spread / ((weights * spread**2).sum(axis=1, keepdims=True) + 0.01)
    smooth = shares + slope * (along - centre)[:, None]
    path = first + stature * axis * (along + 1j * (smooth @ local.imag))
    return smooth, path, axis * np.exp(1j * np.arctan(slope @ local.imag))
