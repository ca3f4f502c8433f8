"""The lock on one walker: who is followed, and when someone is the same person again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import NOBODY
from gait_pd.pose import appearance, body
from gait_pd.pose.backend import Backend, Pose
from gait_pd.pose.crop import Crop
from gait_pd.pose.motion import Motion
from gait_pd.pose.search import Search, covers
from gait_pd.pose.track import Track
from gait_pd.skeleton import MIRROR

_SETTING_OFF, _WALKING = 0.14, 0.3  # distances walked, in crop sizes: about 0.3 m and 0.7 m
_BACKGROUND = 0.33  # a walker whose crop is under this share of the image's height is far away,
_NEARER = 1.4  # and gives way to one who is this much larger
_LOST_S = 0.65  # unseen for this long, a person must be recognised again
_WAIT_S = 6.0  # for this long, the lock is kept for a walker who has left
_MEMORY_S = 20.0
_SAME_CLOTHES_NEARBY, _SAME_CLOTHES_ELSEWHERE = 0.32, 0.27
_MAX_OTHERS = 4


class Lock:
    """Follows one person in every frame, and watches the others a few times a second.

    The walker is preferred to anyone who sits or stands, and keeps the lock from other walkers
    unless it is far in the background. With no walker, the most prominent person is followed.
    """

    def __init__(self, backend: Backend, ids: Iterator[int]) -> None:
        self._backend, self._ids = backend, ids
        self._motion, self._search = Motion(), Search(backend)
        self._followed: Track | None = None
        self._others: list[Track] = []
        self._gone: list[Track] = []  # once followed and now out of sight, the latest last

    def __call__(self, frame: Frame, time_s: float, silhouette: bool) -> Track | None:
        """The followed person, if they are seen in this frame. Times must increase."""
        self._motion.update(frame, time_s)
        self._forget(time_s)
        if self._followed:
            self._lose_among_doubles(self._followed, time_s)
            self._advance(self._followed, frame, time_s, silhouette)
        self._watch_others(frame, time_s)
        self._look(frame, time_s)
        if chosen := self._choose(time_s, frame.height):
            self._follow(chosen, time_s)
            if silhouette and (pose := self._estimate(frame, chosen.pose.crop, silhouette)):
                chosen.pose = pose
        return self._seen(time_s)

    def _seen(self, time_s: float) -> Track | None:
        return self._followed if self._followed and self._followed.seen_s == time_s else None

    def _walker(self, time_s: float) -> Track | None:
        seen = self._seen(time_s)
        return seen if seen and seen.walked(time_s) >= _WALKING else None

    def _estimate(self, frame: Frame, crop: Crop, silhouette: bool = False) -> Pose | None:
        """A pose with anatomical sides, if the hips are in the image and the trunk is seen."""
        pose = self._backend.estimate(frame, crop, silhouette)
        if not pose or not (0 <= pose.body.x < frame.width and 0 <= pose.body.y < frame.height):
            return None
        if not pose.points[body.TRUNK, 2].mean() > 0.4:
            return None
        return replace(pose, points=pose.points[MIRROR]) if crop.mirrored else pose

    def _advance(self, track: Track, frame: Frame, time_s: float, silhouette: bool = False) -> None:
        track.tried_s = time_s
        pose = self._estimate(frame, track.expected(time_s), silhouette)
        if not pose:
            return
        counts = appearance.histograms(pose, frame.width, frame.height)
        colours = appearance.colours(counts)
        if not track.fits(pose, colours, time_s) or self._is_another(track, pose, colours, time_s):
            return
        # In a stride at the image's edge one leg is outside, and the network puts it on the other.
        leaving = track.heading() and min(pose.body.x, frame.width - pose.body.x) < 0.13 * track.crop.size
        for side in (0, 1) if leaving else appearance.stray_legs(counts, track.colours):
            pose.points[body.LOWER_LEGS[side], 2] *= 0.2
        track.update(pose, colours, time_s, self._motion.camera_px)

    def _is_another(self, track: Track, pose: Pose, colours: np.ndarray, time_s: float) -> bool:
        """Whether someone else close by looks clearly more like this pose."""
        own = appearance.difference(colours, track.colours)
        return any(
            other is not track
            and pose.body.distance(other.expected(time_s)) < 0.3
            and appearance.difference(colours, other.colours) < 0.75 * own - 0.02
            for other in self._tracks()
        )

    def _tracks(self) -> list[Track]:
        return [self._followed, *self._others] if self._followed else self._others

    def _watch_others(self, frame: Frame, time_s: float) -> None:
        """Advance the one who has waited longest past their turn. The still and the far-off get few turns."""
        walker = self._walker(time_s)

        def due_s(track: Track) -> float:
            moves = track.tried_s > track.seen_s or any(covers(track.crop, box) for box in self._motion.boxes)
            matters = moves and (not walker or track.crop.distance(walker.crop) < 0.7)
            return track.tried_s + (0.49 if not matters else 0.19 if walker else 0.06)

        track = min(self._others, key=due_s, default=None)
        if track and due_s(track) <= time_s:
            self._advance(track, frame, time_s)
            seen = self._seen(time_s)
            if seen and track.seen_s == time_s:
                self._meet(track, seen)

    def _meet(self, other: Track, followed: Track) -> None:
        """Note who has been seen apart from whom, and keep one track where two have run together."""
        if other.crop.distance(followed.crop) > 0.2:
            other.companions.add(followed.id)
        elif _same_place(other.pose, followed.pose):
            self._others.remove(other)

    def _lose_among_doubles(self, followed: Track, time_s: float) -> None:
        """Give a new id when someone dressed alike is about to merge: nothing will tell which one comes out."""
        for other in self._others:
            if (
                followed.id in other.companions
                and other.expected(time_s).distance(followed.expected(time_s)) < 0.12
                and abs(other.crop.growth(followed.crop)) < 0.25
                and other.heading() * followed.heading() >= 0
                and appearance.difference(other.colours, followed.colours) < _SAME_CLOTHES_ELSEWHERE
            ):
                followed.id = next(self._ids)

    def _look(self, frame: Frame, time_s: float) -> None:
        """Start a track for each person whom the search finds."""
        walker = self._walker(time_s)
        known = [track.expected(time_s) for track in self._tracks() if track.seen_s == track.tried_s]
        crops = self._search.moving(frame, time_s, self._motion, known, walker.crop if walker else None)
        if not crops and not walker and (self._motion.camera_moves or not known):
            crops = self._search.still(frame, time_s, hurry=self._motion.camera_moves)
        for crop in crops:
            if any(crop.distance(other) < 0.15 and abs(crop.growth(other)) < 0.5 for other in known):
                continue
            if track := self._start(frame, crop, time_s):
                known.append(track.crop)
                self._others.append(track)
                self._search.found()
        self._others.sort(key=lambda track: (-min(track.walked(time_s), _WALKING), -track.first_s, -track.crop.size))
        del self._others[_MAX_OTHERS:]

    def _start(self, frame: Frame, crop: Crop, time_s: float) -> Track | None:
        """A new track, if the network settles on a person there whom no track has."""
        for attempt in range(4):
            pose = self._estimate(frame, crop)
            if not pose or pose.body.size < 48:
                return None
            if any(track.seen_s == track.tried_s and _same_place(pose, track.pose) for track in self._tracks()):
                return None
            if attempt and pose.body.distance(crop) < 0.04 and abs(pose.body.growth(crop)) < 0.15:
                colours = appearance.colours(appearance.histograms(pose, frame.width, frame.height))
                sure = pose.points[body.TRUNK, 2].mean() > 0.6 and np.isfinite(colours[0, 0])
                return Track(pose, colours, time_s) if sure else None
            crop = replace(pose.body, mirrored=body.facing(pose.points) < 0)
        return None

    def _forget(self, time_s: float) -> None:
        if self._followed and time_s - self._followed.seen_s > _LOST_S:
            self._gone.append(self._followed)
            self._followed = None
        lost = [track for track in self._others if time_s - track.seen_s > 1.5 * _LOST_S]
        self._others = [track for track in self._others if track not in lost]
        self._gone = [track for track in self._gone if time_s - track.seen_s < _MEMORY_S]

    def _choose(self, time_s: float, height: int) -> Track | None:
        """Whoever should take the lock now, among those seen in this frame."""
        present = [track for track in self._others if track.seen_s == time_s]
        walking = [track for track in present if track.walked(time_s) >= _SETTING_OFF]
        seen = self._seen(time_s)
        missed = None if seen else self._followed or (self._gone[-1] if self._gone else None)
        if missed and (back := [track for track in present if self._is_back(track, missed, time_s)]):
            return min(back, key=lambda track: missed.unlike(track.colours))
        if holder := self._followed:
            walked, far = holder.walked(time_s), holder.crop.size < _BACKGROUND * height
            eligible = [
                track
                for track in walking
                if (far and track.crop.size > _NEARER * holder.crop.size)
                or (walked < _WALKING and track.walked(time_s) > walked)
            ]
        elif missed and missed.walked(missed.seen_s) >= _WALKING and time_s - missed.seen_s < _WAIT_S:
            eligible = [
                track for track in walking if track.walked(time_s) >= _WALKING and missed.id not in track.companions
            ]
        else:
            eligible = walking or present
        return max(eligible, key=_prominence, default=None)

    def _is_back(self, track: Track, earlier: Track, time_s: float) -> bool:
        """Whether `track` is the person of `earlier`: alike in clothes, and with no one else as alike."""
        if track.id != NOBODY or earlier.id in track.companions:
            return False
        nearby = track.crop.distance(earlier.crop) < 0.8 and abs(track.crop.growth(earlier.crop)) < 0.35
        difference = earlier.unlike(track.colours)
        doubles = (other for other in self._others if other is not track and earlier.id in other.companions)
        return difference < (_SAME_CLOTHES_NEARBY if nearby else _SAME_CLOTHES_ELSEWHERE) and all(
            appearance.difference(track.colours, other.colours) > 1.5 * difference for other in doubles
        )

    def _follow(self, track: Track, time_s: float) -> None:
        self._others.remove(track)
        if seen := self._seen(time_s):
            self._others.append(seen)
        elif self._followed:
            self._gone.append(self._followed)
        if earlier := next((gone for gone in reversed(self._gone) if self._is_back(track, gone, time_s)), None):
            self._gone.remove(earlier)
            track.resume(earlier, time_s)
        elif track.id == NOBODY:
            track.id = next(self._ids)
        self._followed = track


def _same_place(one: Pose, other: Pose) -> bool:
    offsets = body.spine(one.points) - body.spine(other.points)
    return bool(np.linalg.norm(offsets) < 0.1 * other.body.size)


def _prominence(track: Track) -> float:
    """Larger for someone near the camera, on their feet and in mid-stride."""
    points = track.pose.points
    return track.crop.size + body.is_upright(points) * (0.5 * track.crop.size + 3 * body.ankle_gap(points))
