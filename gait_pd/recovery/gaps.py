"""Which hidden points may be estimated, and which must wait for more frames."""

from dataclasses import dataclass

import numpy as np

from gait_pd.recovery.geometry import pairs, sightings
from gait_pd.skeleton import INDEX

SHORT_S = 0.17  # a gap that a smooth curve bridges about as well as anything
ABSENCE_S = 0.255  # nobody in view for longer is more than a dropout
LEGS = pairs("knee", "ankle", "heel", "toe")
# The body parts of RecovGait's experiments (section 4.2).
PARTS = {
    "head": [INDEX["nose"], *pairs("eye", "ear")],
    "body": pairs("shoulder", "elbow"),
    "hips": pairs("hip", "wrist"),
    "legs": pairs("knee", "ankle"),
}
_UPPER_PARTS, _TRUNK = np.array([PARTS["body"], PARTS["hips"]]), pairs("hip", "shoulder")
_BORDER = 0.1  # statures
_SLACK_S = 1e-3


@dataclass(frozen=True, eq=False)
class Gaps:
    """For each frame and joint, the gap that it lies in."""

    time_s: np.ndarray
    hidden: np.ndarray
    before: np.ndarray  # the frame of the last sighting, or -1
    after: np.ndarray  # the frame of the next, or the count of frames
    length_s: np.ndarray  # so far, if the gap is open; infinite if it has no start

    @classmethod
    def of(cls, time_s: np.ndarray, hidden: np.ndarray) -> "Gaps":
        before, after = sightings(~hidden)
        frame_s = np.sort(np.diff(time_s))[len(time_s) // 2 - 1] if len(time_s) > 1 else 0
        padded = np.concatenate([time_s, [time_s[-1] + frame_s, -np.inf]])
        return cls(time_s, hidden, before, after, padded[after] - padded[before] - frame_s)

    @property
    def open(self) -> np.ndarray:
        return self.after == len(self.time_s)

    def within(self, limit_s: float) -> np.ndarray:
        return self.hidden & (self.length_s <= limit_s + _SLACK_S)


def settled_until_s(gaps: Gaps, max_gap_s: float, ahead_s: float) -> float:
    """The time up to which frames have been followed by enough others: `ahead_s` past them, and past their gaps."""
    horizon_s = gaps.time_s[-1] - ahead_s
    edge = np.searchsorted(gaps.time_s, horizon_s, "right") - 1
    if edge < 0:
        return horizon_s
    length_s = gaps.length_s[edge]
    waiting = gaps.within(max_gap_s)[edge] & (length_s > SHORT_S)
    awaited = waiting & gaps.open[edge]
    awaited[LEGS + _TRUNK] = waiting[LEGS + _TRUNK]
    return gaps.time_s[gaps.before[edge, awaited].min()] if awaited.any() else horizon_s


def fillable(
    gaps: Gaps, xy: np.ndarray, stature_px: np.ndarray, image_size: tuple[int, int], max_gap_s: float
) -> np.ndarray:
    """The points in gaps of at most `max_gap_s`, but for those of a joint that has left the picture.

    Where one of RecovGait's upper body parts is hidden as a whole, the gap that counts is the part's.
    In a side view the body hides the far arm for seconds at a time, so that arm's own gap seldom tells
    how long an obstacle stood in the way.
    """
    brief = gaps.within(max_gap_s)
    rows, joints = np.nonzero(brief)
    before, after = gaps.before[rows, joints], gaps.after[rows, joints]
    absences = np.cumsum(np.diff(gaps.time_s, prepend=gaps.time_s[0], append=np.inf) > ABSENCE_S)
    last = xy[before, joints]
    room = np.minimum.reduce([last.real, last.imag, image_size[0] - last.real, image_size[1] - last.imag])
    adrift = (room < _BORDER * stature_px[before]) | gaps.hidden[rows][:, _TRUNK].all(axis=1)
    brief[rows, joints] = ~(adrift & (absences[after] != absences[before]))

    parts = np.asarray(gaps.hidden[:, _UPPER_PARTS].all(axis=2))
    if parts.any():
        whole = Gaps.of(gaps.time_s, parts)
        brief[:, _UPPER_PARTS] |= (whole.within(max_gap_s) & (whole.length_s > SHORT_S) & ~whole.open)[..., None]
    return brief
