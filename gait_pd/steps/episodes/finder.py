"""Finding episodes in a stream of frames."""

from math import inf, nan

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.items.walk import Episode
from gait_pd.steps.episodes.posture import SIGNALS, frame_signals, on_grid
from gait_pd.steps.episodes.transfers import find_rises, find_sits
from gait_pd.steps.episodes.turns import find_turns

TURN, SIT_TO_STAND, STAND_TO_SIT = "turn", "sit_to_stand", "stand_to_sit"
MEMORY_S = 24.0  # longer than any episode
_TICK_S = 2.0  # between searches
_SETTLE_S = 1.5  # seen after an episode before it is taken to be over
_ABSENCE_S = 0.7  # out of view for longer, a person may come back in any posture, facing any way


class EpisodeFinder:
    """Finds one person's turns and transfers, each 1.5 to 3.5 s after its end or once the person is out of view.

    The result does not depend on how the frames are split into clips.
    """

    def __init__(self, origin_ns: int = 0, track_id: int = 0) -> None:
        self._origin_ns, self._track_id = origin_ns, track_id
        self._forget()

    def push(self, clip: Clip) -> list[Episode]:
        """Take the next frames, and return the episodes that are over."""
        if not len(clip):
            return []
        signals = frame_signals(clip)
        seen = ~np.isnan(signals).all(axis=1)
        time_s, signals = clip.time_s[seen], signals[seen]
        returns = np.flatnonzero(np.diff(time_s, prepend=self._last_s) > _ABSENCE_S)
        found = []
        for number, (first, last) in enumerate(zip([0, *returns], [*returns, len(time_s)], strict=True)):
            if number:
                found += self.flush()
            if first < last:
                found += self._extend(time_s[first:last], signals[first:last])
        return found + (self.flush() if clip.time_s[-1] - self._last_s > _ABSENCE_S else [])

    def flush(self) -> list[Episode]:
        """End the stream, and return the episodes still held back."""
        found = self._search(inf)
        self._forget()
        return found

    @property
    def _last_s(self) -> float:
        return self._time_s[-1] if len(self._time_s) else inf

    def _forget(self) -> None:
        self._time_s, self._signals = np.empty(0), np.empty((0, SIGNALS))
        self._first_s, self._ticks = nan, 1
        self._told_s = [-inf, -inf]  # the ends of the last transfer and the last turn returned

    def _extend(self, time_s: np.ndarray, signals: np.ndarray) -> list[Episode]:
        if not len(self._time_s):
            self._first_s = time_s[0]
        self._time_s, self._signals = np.append(self._time_s, time_s), np.vstack([self._signals, signals])
        found = []
        while (tick_s := self._first_s + self._ticks * _TICK_S + 1e-6) < self._last_s:
            found += self._search(tick_s)
            kept = np.searchsorted(self._time_s, tick_s - MEMORY_S)
            self._time_s, self._signals, self._ticks = self._time_s[kept:], self._signals[kept:], self._ticks + 1
        return found

    def _search(self, until_s: float) -> list[Episode]:
        count = np.searchsorted(self._time_s, until_s)
        if count < 2 or self._time_s[count - 1] - self._time_s[0] < 0.5:
            return []
        grid_s, posture = on_grid(self._time_s[:count] - self._first_s, self._signals[:count])
        first_s = self._first_s + grid_s[0]
        spans = [(TURN, first_s + start, first_s + end, angle) for start, end, angle in find_turns(posture)]
        spans += [(SIT_TO_STAND, first_s + start, first_s + end, nan) for start, end in find_rises(posture)]
        spans += [(STAND_TO_SIT, first_s + start, first_s + end, nan) for start, end in find_sits(posture)]
        found = []
        for kind, start_s, end_s, angle_deg in sorted(spans, key=lambda span: span[2]):
            told_s = self._told_s[kind == TURN]
            if (start_s + end_s) / 2 > told_s and end_s < until_s - _SETTLE_S:
                start_s, end_s = float(max(start_s, first_s, told_s)), float(min(end_s, self._time_s[count - 1]))
                self._told_s[kind == TURN] = end_s
                stamp_ns = self._origin_ns + round(self._time_s[np.abs(self._time_s - end_s).argmin()] * 1e9)
                found.append(Episode(stamp_ns, self._track_id, kind, start_s, end_s, float(angle_deg)))
        return found
