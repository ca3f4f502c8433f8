"""Make results independent of how the views and the odometry interleave."""

from collections import deque

from gait_pd.items.keypoints import NOBODY, Keypoints

MAX_SKEW_NS = 6_000_000_000  # a stream further behind the lateral view than this is not waited for


class Waiting:
    """Holds each lateral frame with a person in it until the other streams have passed it."""

    def __init__(self) -> None:
        self._frames: deque[Keypoints] = deque()
        self._covered_ns: dict[str, int] = {}
        self._first_ns: int | None = None

    def push(self, frame: Keypoints) -> list[Keypoints]:
        if self._first_ns is None:
            self._first_ns = frame.stamp_ns
        jumped = self._frames and frame.stamp_ns < self._frames[-1].stamp_ns
        ready = self.flush() if jumped else []
        self._frames.append(frame)
        return ready + self._ready()

    def cover(self, stream: str, until_ns: int) -> list[Keypoints]:
        """Note that `stream` has given all that lateral frames up to `until_ns` need."""
        self._covered_ns[stream] = until_ns
        return self._ready()

    def flush(self) -> list[Keypoints]:
        frames, self._frames = list(self._frames), deque()
        return frames

    def _ready(self) -> list[Keypoints]:
        frames, ready = self._frames, []
        if not frames or self._first_ns is None:
            return []
        until_ns = newest_ns = frames[-1].stamp_ns
        # At the start, a frontal view may yet appear.
        if "frontal" not in self._covered_ns and 0 <= newest_ns - self._first_ns < MAX_SKEW_NS:
            until_ns = self._first_ns - 1
        for covered_ns in self._covered_ns.values():
            if newest_ns - MAX_SKEW_NS < covered_ns < until_ns:
                until_ns = covered_ns
        while frames and (frames[0].stamp_ns <= until_ns or frames[0].track_id == NOBODY):
            ready.append(frames.popleft())
        return ready
