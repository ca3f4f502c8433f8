"""What a robot can say to get a better walk, from the last few seconds of the side view."""

from collections import deque

import numpy as np

from gait_pd.goal import TIMED_UP_AND_GO
from gait_pd.items.keypoints import NOBODY, Keypoints
from gait_pd.skeleton import pair

HINTS = {
    "no_picture": "I am not getting a picture from the camera.",
    "nobody": "I cannot see you. Please step in front of the camera.",
    "come_back": "Please turn round and walk back.",
    "feet_out_of_view": "Your feet are out of view. Please move further from the camera.",
    "body_out_of_view": "Your upper body is out of view. Please move further from the camera.",
    "too_far": "Please come closer to the camera.",
    "walk_across": "Please walk across my view, not towards me.",
    "do_not_run": "Please walk at your usual pace.",
    "start_walking": "Please walk back and forth at your usual pace.",
    "stand_up": "Please stand up, walk to the mark, turn, walk back and sit down.",
}
WINDOW_NS = 2 * 10**9
# A fault must last for this share of the window: feet leave the picture for a moment at the end of every pass.
MOSTLY = 0.7
MIN_CONFIDENCE = 0.3
MIN_BODY_PX = 80  # from the shoulders to the ankles
_STATUS_HINTS = {"frontal_view": "walk_across", "running": "do_not_run"}


class Hints:
    def __init__(self, protocol: str) -> None:
        self._protocol = protocol
        self._frames: deque[Keypoints] = deque(maxlen=500)

    def push(self, frame: Keypoints) -> None:
        self._frames.append(frame)
        while abs(frame.stamp_ns - self._frames[0].stamp_ns) > WINDOW_NS:
            self._frames.popleft()

    def code(self, steps: int, status: str) -> str:
        """A key of HINTS, or "" if all is well. `status` is the walk's, so far."""
        if not self._frames:
            return ""
        seen = [frame for frame in self._frames if frame.track_id != NOBODY]
        if not seen:
            return "come_back" if steps else "nobody"
        if len(seen) < MOSTLY * len(self._frames):
            return ""
        points = np.array([frame.points for frame in seen])
        size = seen[-1].image_width, seen[-1].image_height
        shoulders, ankles = (_visible(points[:, pair(part)], size) for part in ("shoulder", "ankle"))
        for code, joints in (("feet_out_of_view", ankles), ("body_out_of_view", shoulders)):
            if np.isnan(joints[:, 0]).mean() > MOSTLY:
                return code
        heights = (ankles - shoulders)[:, 1]
        if not len(heights := heights[np.isfinite(heights)]):
            return ""
        if (body_px := np.median(heights)) < MIN_BODY_PX:
            return "too_far"
        if status in _STATUS_HINTS:
            return _STATUS_HINTS[status]
        watched = seen[-1].stamp_ns - seen[0].stamp_ns > MOSTLY * WINDOW_NS
        if watched and not steps and np.nanmax(np.nanstd(shoulders, axis=0)) < 0.03 * body_px:
            return "stand_up" if self._protocol == TIMED_UP_AND_GO else "start_walking"
        return ""


def _visible(joints: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """For each frame, the mean place of those of (frames, 2, 3) joints that are seen inside the picture, or NaN."""
    places = joints[..., :2]
    good = ((places >= 0) & (places < size)).all(axis=-1) & (joints[..., 2] >= MIN_CONFIDENCE)
    with np.errstate(invalid="ignore"):
        return np.where(good[..., None], places, 0).sum(axis=1) / good.sum(axis=1)[:, None]
