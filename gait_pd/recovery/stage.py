"""The recovery stage: keypoints in, the same frames out, repaired and filled."""

import numpy as np

from gait_pd.items.keypoints import NOBODY, OBSERVED, RECOVERED, Clip, Keypoints
from gait_pd.recovery.geometry import HIDDEN, as_pairs, bridged, sightings, stature_px
from gait_pd.recovery.occlusion import confident, misshapen, spikes, strays
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.swaps import source_joints

BLOCK_S, AHEAD_S, HISTORY_S = 2.005, 0.705, 3.005


class RecoveryStage:
    def __init__(self, settings: RecoverySettings) -> None:
        self._settings = settings
        self._frames: list[Keypoints] = []
        self._done = 0
        self._due_ns = 0

    def push(self, item: Keypoints, /) -> list[Keypoints]:
        ready = []
        if self._frames:
            last = self._frames[-1]
            if item.track_id not in (last.track_id, NOBODY) or not 0 < item.stamp_ns - last.stamp_ns < 1.5e9:
                ready = self.flush()
        if item.track_id == NOBODY:
            return [*ready, *self._release(0), item]
        if self._done == len(self._frames):
            self._due_ns = item.stamp_ns + round((BLOCK_S + AHEAD_S) * 1e9)
        self._frames.append(item)
        if item.stamp_ns >= self._due_ns:
            self._due_ns = item.stamp_ns + round(BLOCK_S * 1e9)
            ready += self._release(AHEAD_S)
        return ready

    def flush(self) -> list[Keypoints]:
        ready = self._release(0)
        self._frames, self._done = [], 0
        return ready

    def _release(self, ahead_s: float) -> list[Keypoints]:
        if self._done == len(self._frames):
            return []
        clip = Clip.of(self._frames, self._frames[0].stamp_ns)
        time_s = clip.time_s
        xy = confident(clip.points, self._settings.min_confidence)
        size = stature_px(time_s, xy)
        order = np.arange(len(xy))[:, None], source_joints(time_s, xy, size)
        xy, points, state = xy[order], clip.points[order], clip.state[order]
        xy[misshapen(xy, size)] = HIDDEN
        xy[strays(time_s, xy, size)] = HIDDEN
        xy[spikes(time_s, xy, size)] = HIDDEN
        seen = np.isfinite(xy)
        before, after = sightings(seen)
        padded = np.concatenate([time_s, [np.inf, -np.inf]])
        fill = ~seen & (padded[after] - padded[before] <= min(0.4, self._settings.max_gap_s))
        points[..., :2] = as_pairs(np.where(fill, bridged(time_s, xy), xy))
        points[..., 2] = np.where(seen, points[..., 2], 0.3 * fill)
        state = np.where(seen, np.maximum(state, OBSERVED), RECOVERED * fill).astype(np.uint8)
        end = int(np.searchsorted(time_s, time_s[-1] - ahead_s, "right"))
        ready = [
            Keypoints(f.stamp_ns, f.view, f.track_id, f.image_width, f.image_height, points[i], state[i])
            for i, f in enumerate(self._frames[self._done : end], self._done)
        ]
        first = int(np.searchsorted(time_s, time_s[end - 1] - HISTORY_S))
        self._frames, self._done = self._frames[first:], end - first
        return ready
