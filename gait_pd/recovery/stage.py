"""The recovery stage: keypoints in, the same frames out, repaired and filled."""

from dataclasses import replace

import numpy as np

from gait_pd.items.keypoints import MISSING, NOBODY, RECOVERED, Clip, Keypoints
from gait_pd.recovery.filling import Filler
from gait_pd.recovery.gaps import ABSENCE_S, Gaps, fillable, settled_until_s
from gait_pd.recovery.geometry import HIDDEN, as_pairs, stature_px
from gait_pd.recovery.occlusion import confident, misshapen, spikes, strays
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.swaps import source_joints
from gait_pd.skeleton import JOINTS

# Each is a little off a whole number of frames at the usual rates, so that rounding in the stamps decides nothing.
_BLOCK_S, _AHEAD_S, _HISTORY_S = 2.005, 0.805, 3.005
_JUMP_S = 1.505  # a longer pause between stamps starts a new stream
_MAX_FRAMES = 4096  # held at once, whatever the stamps say
_RECOVERED_CONFIDENCE = 0.3
_ANY_CONFIDENCE = 0.01  # a frame without even such a point shows nobody, whatever its track
_NO_POINTS = np.tile(np.array([np.nan, np.nan, 0], np.float32), (len(JOINTS), 1))


class RecoveryStage:
    """Repairs swapped limbs, rejects what the source cannot have seen, and fills gaps, for one view.

    Every frame comes out once, in order, 0.8 to 2.8 s later; frames in a gap wait until 0.8 s after it.
    All are released once nobody has been in view for a quarter of a second. Points that are kept are not smoothed.
    """

    def __init__(self, settings: RecoverySettings) -> None:
        self._settings, self._fill = settings, Filler(settings.method, settings.model)
        self._start()

    def _start(self) -> None:
        self._history: list[Keypoints] = []  # released frames of the person, as they came in
        self._held: list[Keypoints] = []
        self._person: Keypoints | None = None  # their latest frame
        self._stamp_ns = self._due_ns = 0
        self._reported = np.zeros(len(JOINTS), bool)  # the joints that the source has

    def push(self, item: Keypoints, /) -> list[Keypoints]:
        ready = self.flush() if self._breaks_stream(item) else []
        self._stamp_ns = item.stamp_ns
        if item.track_id != NOBODY:
            self._person = item
        else:
            item = replace(item, points=_NO_POINTS.copy(), state=np.zeros_like(item.state))
            if not self._held:
                return [*ready, item]
        if not self._held:
            self._due_ns = item.stamp_ns + round((_BLOCK_S + _AHEAD_S) * 1e9)
        self._held.append(item)
        if self._unseen_s(item) > ABSENCE_S or len(self._held) >= _MAX_FRAMES:
            ready += self._release(wait=False)
        elif item.stamp_ns >= self._due_ns:
            self._due_ns = item.stamp_ns + round(_BLOCK_S * 1e9)
            ready += self._release(wait=True)
        return ready

    def flush(self) -> list[Keypoints]:
        ready = self._release(wait=False)
        self._start()
        return ready

    def _unseen_s(self, item: Keypoints) -> float:
        return (item.stamp_ns - self._person.stamp_ns) / 1e9 if self._person else 0.0

    def _breaks_stream(self, item: Keypoints) -> bool:
        person = self._person
        return person is not None and (
            item.track_id not in (person.track_id, NOBODY)
            or item.stamp_ns <= self._stamp_ns
            or self._unseen_s(item) > _JUMP_S
            or (item.image_width, item.image_height) != (person.image_width, person.image_height)
        )

    def _release(self, wait: bool) -> list[Keypoints]:
        """Work on the held frames with the history before them, and give those that need not wait."""
        first = len(self._history)
        frames = self._history + [frame for frame in self._held if frame.track_id != NOBODY]
        end, ready = first, []
        if len(frames) > first:
            points, state = self._recover(Clip.of(frames, frames[0].stamp_ns), first, wait)
            end += len(points)
        rows = iter(range(end - first))
        for frame in self._held:
            if frame.track_id != NOBODY:
                if (row := next(rows, None)) is None:
                    break
                size = frame.image_width, frame.image_height
                frame = Keypoints(frame.stamp_ns, frame.view, frame.track_id, *size, points[row], state[row])
            ready.append(frame)
        del self._held[: len(ready)]
        if end > first:
            oldest_ns = frames[end - 1].stamp_ns - round(_HISTORY_S * 1e9)
            self._history = [frame for frame in frames[:end][-_MAX_FRAMES:] if frame.stamp_ns > oldest_ns]
        return ready

    def _recover(self, clip: Clip, first: int, wait: bool) -> tuple[np.ndarray, np.ndarray]:
        """The points and states from frame `first` on, as far as they are settled."""
        time_s, max_gap_s = clip.time_s, self._settings.max_gap_s
        self._reported |= (clip.state != MISSING).any(axis=0)
        xy = np.where(clip.state == MISSING, HIDDEN, confident(clip.points, self._settings.min_confidence))
        size = stature_px(time_s, xy)
        order = source_joints(time_s, xy, size) + len(JOINTS) * np.arange(len(xy))[:, None]
        xy = xy.take(order)
        xy[misshapen(xy, size)] = HIDDEN
        xy[strays(time_s, xy, size)] = HIDDEN
        xy[spikes(time_s, xy, size)] = HIDDEN

        gaps = Gaps.of(time_s, np.isnan(xy))
        end = np.searchsorted(time_s, settled_until_s(gaps, max_gap_s, _AHEAD_S), "right") if wait else len(xy)
        rows = slice(first, end)
        wanted = np.zeros(xy.shape, bool)
        wanted[rows] = fillable(gaps, xy, size, (clip.image_width, clip.image_height), max_gap_s)[rows] & self._reported
        wanted[rows] &= np.isfinite(confident(clip.points[rows], _ANY_CONFIDENCE)).any(axis=1, keepdims=True)
        xy = np.where(wanted, self._fill(gaps, xy, size, wanted), xy)[rows]

        order, hidden, found = order[rows], gaps.hidden[rows], np.isfinite(xy)
        points = np.empty((*xy.shape, 3), np.float32)
        points[..., :2] = as_pairs(np.where(found, xy, HIDDEN))
        points[..., 2] = np.where(hidden, _RECOVERED_CONFIDENCE * found, clip.points[..., 2].take(order))
        return points, np.where(hidden, np.uint8(RECOVERED) * found, clip.state.take(order))
