"""One person from frame to frame: where to look next, what they look like, and whether they walk.

Distances are in sizes of the person's crop, one of which is about 2.3 m.
"""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from gait_pd.items.keypoints import NOBODY
from gait_pd.pose import appearance, body
from gait_pd.pose.backend import Pose
from gait_pd.pose.crop import Crop

_OTHER_CLOTHES = 0.47  # a colour difference beyond what sun and shade make
_PROFILE = 0.01  # a nose this far ahead of the ears shows which way someone faces
_HOP = 0.08  # more than a standing person sways
_PAUSE_S = 4.0  # a walk outlasts a turn or a hesitation this long


class Track:
    def __init__(self, pose: Pose, colours: np.ndarray, time_s: float) -> None:
        self.id = NOBODY  # until the person is first followed
        self.pose, self.colours = pose, colours
        self.seen_s = self.tried_s = self.first_s = time_s
        self.companions: set[int] = set()  # the ids of those seen at the same moment, who are thus someone else
        self.crop = replace(pose.body, mirrored=body.facing(pose.points) < 0)
        self._velocity = np.zeros(2)
        self._updates = 0
        self._facing = body.facing(pose.points) / pose.body.size
        self._length = body.skeleton_length(pose.points)
        self._walk = _Walk()
        self._looks: deque[np.ndarray] = deque(maxlen=12)  # earlier colours, from other sides and in other light

    def expected(self, time_s: float) -> Crop:
        across, down = (self._velocity * min(time_s - self.seen_s, 1.0)).tolist()
        return replace(self.crop, x=self.crop.x + across, y=self.crop.y + down)

    def fits(self, pose: Pose, colours: np.ndarray, time_s: float) -> bool:
        """Whether this person could have become that pose since they were last seen."""
        expected, elapsed_s = self.expected(time_s), time_s - self.seen_s
        return (
            pose.body.distance(expected) < min(0.1 + elapsed_s, 0.35)
            and abs(pose.body.growth(expected)) < 0.35
            and not self._faces_back(pose)
            and appearance.difference(colours, self.colours) < _OTHER_CLOTHES
        )

    def _faces_back(self, pose: Pose) -> bool:
        """Nobody turns round between two strides: this is someone who passes the other way."""
        heading = self.heading()
        return heading * self._facing > _PROFILE and heading * body.facing(pose.points) / pose.body.size < -_PROFILE

    def heading(self) -> int:
        """1 for someone who moves to the right at a fair pace, -1 to the left, and else 0."""
        return int(np.sign(self._velocity[0])) if abs(self._velocity[0]) > 0.15 * self.crop.size else 0

    def unlike(self, colours: np.ndarray) -> float:
        """How far the colours are from the nearest way that this person has looked."""
        return min(appearance.difference(colours, look) for look in (self.colours, *self._looks))

    def update(self, pose: Pose, colours: np.ndarray, time_s: float, camera_px: float) -> None:
        """Take a pose that fits. `camera_px` is how far the background has moved to the right in all."""
        elapsed_s = time_s - self.seen_s
        self._updates += 1

        def weight(memory_s: float) -> float:
            return max(-math.expm1(-elapsed_s / memory_s), 1 / (self._updates + 1))

        old, new = self.crop, pose.body
        self._velocity += weight(0.15) * (np.array([new.x - old.x, new.y - old.y]) / elapsed_s - self._velocity)
        self._facing += weight(0.15) * (body.facing(pose.points) / new.size - self._facing)
        self._length += weight(0.3) * (body.skeleton_length(pose.points) - self._length)
        # A steady size and angle give steadier points. Every walker is shown to the network facing right,
        # so that its errors do not depend on the direction of the walk.
        self.crop = Crop(
            new.x,
            new.y,
            old.size + weight(0.15) * (new.size - old.size),
            old.angle_rad + weight(0.15) * math.remainder(new.angle_rad - old.angle_rad, math.tau),
            self._facing < 0 if abs(self._facing) > _PROFILE else old.mirrored,
        )
        self.colours = appearance.blended(self.colours, colours, weight(1.5))
        if self._updates >= 5 and (not self._looks or appearance.difference(self.colours, self._looks[-1]) > 0.1):
            self._looks.append(self.colours)
        self.pose, self.seen_s = pose, time_s
        self._walk.update(pose.points, new.x - camera_px, self.crop.size, self._length, time_s)

    def walked(self, time_s: float) -> float:
        """How far the walk that is under way has taken the person; 0 if there is none."""
        return self._walk.reach if time_s - self._walk.hopped_s < _PAUSE_S else 0.0

    def resume(self, earlier: "Track", time_s: float) -> None:
        """Carry on as the person of an earlier track, who was out of sight."""
        self.id, self._looks = earlier.id, earlier._looks
        self._walk.resume(earlier.walked(earlier.seen_s), time_s)


class _Walk:
    """Progress over the floor, counted in hops: upright, with legs that move, across the image or in depth."""

    def __init__(self) -> None:
        self.reach = 0.0
        self.hopped_s = -math.inf
        self._start: tuple[float, float] | None = None
        self._last: tuple[float, float] | None = None
        self._gaps = math.inf, -math.inf

    def update(self, points: np.ndarray, x: float, size: float, length: float, time_s: float) -> None:
        def away(place: tuple[float, float]) -> float:
            return math.hypot((x - place[0]) / size, math.log(length / place[1]))

        gap = body.ankle_gap(points) / size
        self._gaps = min(self._gaps[0], gap), max(self._gaps[1], gap)
        if self._last is None or not body.is_upright(points):
            self._start = self._last = x, length
        elif away(self._last) > _HOP and self._gaps[1] - self._gaps[0] > 0.02:
            if self._start is None or time_s - self.hopped_s > _PAUSE_S:
                self._start, self.reach = self._last, 0.0
            self.reach = max(self.reach, away(self._start))
            self._last, self._gaps, self.hopped_s = (x, length), (gap, gap), time_s

    def resume(self, reach: float, time_s: float) -> None:
        self.reach, self.hopped_s = max(self.reach, reach), time_s
