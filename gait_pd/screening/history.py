"""The recent past of a walk, and the samples that models cut from it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from gait_pd.items.frame import Silhouette
from gait_pd.items.keypoints import LATERAL, Clip
from gait_pd.items.person import Person
from gait_pd.items.walk import Episode, Segment, Step

Arrays = dict[str, np.ndarray]

KEPT_S = 30.0
_MAX_SILHOUETTES = 3600  # a minute at 60 fps: they arrive ahead of their segment
_MAX_EVENTS = 10_000


@dataclass(frozen=True, eq=False)
class Sample:
    """A model's inputs for one stretch of movement. Their shapes are fixed, and they have no batch axis."""

    unit: str  # as in Classification
    start_s: float
    end_s: float
    inputs: Arrays


def stack(samples: Sequence[Sample]) -> Arrays:
    """The samples' inputs as one batch."""
    return {name: np.stack([sample.inputs[name] for sample in samples]) for name in samples[0].inputs}


class History:
    """The newest segment of a walk, the frames of `KEPT_S` before it, and the walk's steps and episodes."""

    segment: Segment
    since_s: float  # the time of the last frame before the newest segment
    lateral: Clip
    frontal: Clip
    steps: tuple[Step, ...]
    episodes: tuple[Episode, ...]
    _walk: tuple[int, int] | None

    def __init__(self, person: Person) -> None:
        self.person = person
        self._masks: deque[Silhouette] = deque(maxlen=_MAX_SILHOUETTES)
        self._start_walk()

    def add(self, item: Segment | Silhouette) -> None:
        if isinstance(item, Silhouette):
            if item.view == LATERAL:
                self._masks.append(item)
            return
        if self._walk != (item.origin_ns, item.track_id) or item.index == 0:
            self._start_walk()
        self.segment, self._walk = item, None if item.last else (item.origin_ns, item.track_id)
        if len(self.lateral):
            self.since_s = float(self.lateral.time_s[-1])
        self.lateral = self.lateral.between(self.since_s - KEPT_S, inf).followed_by(item.lateral)
        self.frontal = self.frontal.between(self.since_s - KEPT_S, inf).followed_by(item.frontal)
        self.steps = (*self.steps, *item.steps)[-_MAX_EVENTS:]
        self.episodes = (*self.episodes, *item.episodes)[-_MAX_EVENTS:]

    def silhouettes(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """The times and the masks of the lateral silhouettes that `lateral` spans."""
        if not len(self.lateral):
            return np.empty(0), []
        time_s = np.array([mask.stamp_ns - self.segment.origin_ns for mask in self._masks]) / 1e9
        within = (time_s >= self.lateral.time_s[0] - 1e-6) & (time_s <= self.lateral.time_s[-1] + 1e-6)
        return time_s[within], [item.mask for item, kept in zip(self._masks, within, strict=True) if kept]

    def _start_walk(self) -> None:
        self._walk, self.since_s = None, -inf
        self.lateral = self.frontal = Clip()
        self.steps = self.episodes = ()
