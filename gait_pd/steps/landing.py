"""Each foot's own offset between slowing down and touching the floor, learnt over a walk.

The event network times a strike mostly by the foot slowing, which is precise but comes some 10 ms early or late,
depending on the foot. The leg's motion just after contact is truer but noisier, so it only corrects the average
difference between the feet.
"""

from dataclasses import dataclass, replace

import numpy as np

from gait_pd.steps.body import KNEE, Body
from gait_pd.steps.events import STRIKE, Event

LANDING_SAMPLES = 6
_TRIED = np.arange(-2, 3)  # samples around the network's strike
_LARGEST_MISFIT = 0.8  # beyond it, the landing is flat-footed or badly tracked, and the template knows nothing of it
_LARGEST_OFFSET_S = 0.05
_PRIOR_LANDINGS = 2  # the weight of "no offset"


@dataclass(frozen=True, eq=False)
class Template:
    """A healthy landing, as `describe` gives it."""

    mean: np.ndarray
    lateness: np.ndarray  # turns a departure from the mean into the seconds since contact
    precision: np.ndarray  # the inverse covariance of such departures


def describe(leg: np.ndarray) -> np.ndarray:
    """(..., LANDING_SAMPLES, parts from the knee down) points in body heights, as a vector of how each one moves."""
    moves = (leg - leg.mean(axis=-2, keepdims=True)).reshape(*leg.shape[:-2], -1)
    return np.concatenate([moves.real, moves.imag], axis=-1)


class FootOffsets:
    def __init__(self, template: Template) -> None:
        self._template = template
        self._offsets_s, self._counts = [0.0, 0.0], [_PRIOR_LANDINGS] * 2

    def corrected(self, event: Event, body: Body) -> Event:
        """Learn from the next event, and move it by how its foot's mean offset so far differs from the other's."""
        if event.kind != STRIKE:
            return event
        if abs(offset_s := self._contact_s(event, body) - event.time_s) < _LARGEST_OFFSET_S:
            self._offsets_s[event.side] += offset_s
            self._counts[event.side] += 1
        own_s, other_s = (self._offsets_s[side] / self._counts[side] for side in (event.side, 1 - event.side))
        return replace(event, time_s=event.time_s + (own_s - other_s) / 2)

    def _contact_s(self, event: Event, body: Body) -> float:
        row = body.row(event.time_s)
        rows = row + _TRIED[:, None] + np.arange(LANDING_SAMPLES)
        if rows[0, 0] < 0 or rows[-1, -1] >= len(body.time_s):
            return np.nan
        leg = body.points[rows, KNEE:, event.side]
        departures = describe(leg.real * body.facing[row] + 1j * leg.imag) / body.stature_px[row] - self._template.mean
        late_s = departures @ self._template.lateness
        nearest = departures[abs(late_s).argmin()]
        fits = nearest @ self._template.precision @ nearest < _LARGEST_MISFIT * len(nearest)
        if not (fits and (np.diff(late_s) > 0).all()):
            return np.nan
        return float(np.interp(0, late_s, body.time_s[rows[:, 0]], np.nan, np.nan))
