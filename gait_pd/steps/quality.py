"""How well a walk was seen."""

from collections import Counter
from collections.abc import Sequence
from math import nan

import numpy as np

from gait_pd.items import walk
from gait_pd.items.keypoints import RECOVERED, Clip
from gait_pd.items.walk import Quality, Step
from gait_pd.steps.body import HIP, KNEE, MAX_GAP_S, ROWS
from gait_pd.steps.signal import mean

LOWEST_RATE_HZ = 12
_LONGEST_LOSS_S = 1.5
_MOST_LOST = 0.2  # of the time in view


class Tally:
    """Counts a walk's frames and steps."""

    def __init__(self) -> None:
        self.steps: Counter[str] = Counter()  # by the reason why they are left out
        self.discarded = 0  # frames that came out of order
        self.running_s = 0.0
        self.came_head_on = False  # the person walked towards or away from the camera
        self._frames = self._with_person = self._dropped = self._points = self._recovered = self._intervals = 0
        self._seen_s = self._lost_s = self._longest_loss_s = self._span_s = 0.0
        self._tail = Clip()  # the latest frames, which tell the usual interval

    def add(self, clip: Clip, steps: Sequence[Step]) -> None:
        self.steps.update(step.excluded for step in steps)
        self._frames += len(clip)
        self._with_person += int(clip.state.any(axis=1).sum())
        self._points += int(np.count_nonzero(clip.state[:, ROWS]))
        self._recovered += int(np.count_nonzero(clip.state[:, ROWS] == RECOVERED))
        known, recent = max(len(self._tail) - 1, 0), self._tail.followed_by(clip)
        if len(recent) > known + 1:
            self._add_intervals(recent, known)
        if len(recent):
            self._tail = recent.between(recent.time_s[-20:][0], np.inf)

    def _add_intervals(self, clip: Clip, first: int) -> None:
        gaps_s = np.diff(clip.time_s)
        multiples, gaps_s = (gaps_s / np.sort(gaps_s)[len(gaps_s) // 3])[first:], gaps_s[first:]
        self._dropped += int((np.round(multiples[multiples > 1.7]) - 1).sum())
        self._span_s += gaps_s.sum()
        seen = clip.state[first:].max(axis=1) > 0
        in_view = seen[1:] & seen[:-1]
        unbroken = in_view & (gaps_s <= MAX_GAP_S)
        self._seen_s += gaps_s[unbroken].sum()
        self._intervals += int(unbroken.sum())
        for row in first + np.flatnonzero(in_view & ~unbroken):
            # Some files leave out the frames with nobody in them. Whoever comes back where they left lost no walking.
            hip, knee = mean(clip.points[row : row + 2, ROWS[[HIP, KNEE]], :2], axis=2).transpose(1, 0, 2)
            gap_s = gaps_s[row - first]
            if gap_s < 0.6 or not np.hypot(*(hip[1] - hip[0])) < 2 * np.hypot(*(hip[0] - knee[0])):
                self._lost_s += gap_s
                self._longest_loss_s = max(self._longest_loss_s, gap_s)

    def quality(self) -> Quality:
        return Quality(
            status=self._status(),
            broken=self._broken(),
            frames=self._frames,
            frames_with_person=self._with_person,
            frames_dropped=max(self._dropped, self.discarded),  # a late frame has already left a gap
            frame_rate_hz=float((self._frames - 1) / self._span_s) if self._span_s else nan,
            recovered_share=float(self._recovered / max(self._points, 1)),
        )

    def _status(self) -> str:
        usable = self.steps[""]
        if not self._with_person:
            return "nobody"
        if self.running_s > max(0.5 * usable, 0.7):
            return "running"
        if self.came_head_on and usable < max(2, self.steps[walk.FRONTAL_VIEW] / 3):
            return "frontal_view"
        return "ok" if usable else "no_walking"

    def _broken(self) -> str:
        if self._longest_loss_s > _LONGEST_LOSS_S or self._lost_s > _MOST_LOST * (self._seen_s + self._lost_s):
            return f"{self._lost_s:.1f} s of frames were lost in mid-walk"
        if self._intervals < LOWEST_RATE_HZ * self._seen_s:
            return f"{self._intervals / self._seen_s:.0f} frames a second are too few to time steps"
        return ""
