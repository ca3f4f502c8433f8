"""The steps stage: keypoints in, segments of walks out."""

from collections.abc import Iterable
from pathlib import Path

from gait_pd.items.camera import Camera, Odometry
from gait_pd.items.keypoints import LATERAL, NOBODY, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.walk import Segment
from gait_pd.steps.floor.floor import Floor
from gait_pd.steps.model import SHIPPED, load_event_model
from gait_pd.steps.settings import StepsSettings
from gait_pd.steps.walk import Walk

# A stamp further than this before or after the last one is a jump in time.
_BACK_NS, _AHEAD_NS = 1_000_000_000, 10_000_000_000


class StepsStage:
    """Cuts the stream into walks and finds their steps, cycles and episodes.

    A walk ends when another person is followed, when time jumps or loops, after `walk_end_s` without movement,
    at `walk.MAX_STEPS`, or on `flush`. A frame that comes late or twice is dropped and counted.
    """

    def __init__(self, settings: StepsSettings, person: Person) -> None:
        self._settings = settings
        self._model = load_event_model(Path(settings.event_model).expanduser() if settings.event_model else SHIPPED)
        self._floor = Floor(person)
        self._walk: Walk | None = None
        self._origin_ns = 0
        self._latest: Keypoints | None = None  # lateral
        self._stray: Keypoints | None = None  # far off in time: a jump, or just a bad stamp

    def push(self, item: Keypoints | Camera | Odometry) -> list[Segment]:
        if not isinstance(item, Keypoints) or item.view != LATERAL:
            return self._take(self._floor.push(item))
        stray, self._stray = self._stray, None
        if self._latest and not _continues(self._latest, item):
            if stray and _continues(stray, item):
                return self.flush() + self.push(stray) + self.push(item)
            self._stray = item
            self._discard(stray is not None)
            return []
        self._discard(stray is not None)
        if self._latest is None:
            self._origin_ns = item.stamp_ns
        elif item.stamp_ns <= self._latest.stamp_ns:
            self._discard(True)
            return []
        self._latest = item
        return self._take(self._floor.push(item))

    def flush(self) -> list[Segment]:
        segments = self._take(self._floor.flush())
        if self._walk:
            segments.append(self._walk.finish())
        self._floor.restart()
        self._walk = self._latest = self._stray = None
        return segments

    def _discard(self, frames: int) -> None:
        if self._walk:
            self._walk.tally.discarded += frames

    def _take(self, frames: Iterable[Keypoints]) -> list[Segment]:
        segments = []
        for frame in frames:
            if self._walk and frame.track_id != NOBODY and self._walk.track_id not in (NOBODY, frame.track_id):
                segments.append(self._walk.finish())
                self._walk = None
            self._walk = self._walk or Walk(self._settings, self._model, self._floor, self._origin_ns)
            if segment := self._walk.push(frame):
                segments.append(segment)
                self._walk = None if segment.last else self._walk
        return segments


def _continues(before: Keypoints, frame: Keypoints) -> bool:
    same_camera = (before.image_width, before.image_height) == (frame.image_width, frame.image_height)
    return same_camera and -_BACK_NS <= frame.stamp_ns - before.stamp_ns <= _AHEAD_NS
