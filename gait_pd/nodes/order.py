"""Keeps a stream's stamps increasing, and puts two views in the order of their stamps."""

from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

from gait_pd.items.keypoints import LATERAL, Keypoints

T = TypeVar("T")
JUMP_NS = 10**9
MAX_HELD = 4096


@dataclass(frozen=True)
class End:
    """The end of a stream."""

    fault: str = ""  # what cut it short, if anything did


class InOrder(Generic[T]):
    """Drops what comes late. When time goes back by over a second and stays there, a new stream begins."""

    def __init__(self) -> None:
        self.late = 0
        self._newest_ns: int | None = None
        self._suspect: tuple[int, T] | None = None

    def push(self, stamp_ns: int, item: T) -> list[T | End]:
        suspect, self._suspect = self._suspect, None
        if self._newest_ns is None or stamp_ns > self._newest_ns:
            self._newest_ns = stamp_ns
            return [item]
        if stamp_ns < self._newest_ns - JUMP_NS:
            if suspect and stamp_ns > suspect[0]:
                self._newest_ns = stamp_ns
                self.late -= 1
                return [End(), suspect[1], item]
            self._suspect = stamp_ns, item
        self.late += 1
        return []

    def reset(self) -> None:
        self._newest_ns = self._suspect = None


class ViewMerger:
    """Interleaves the two views by stamp. The lateral stream's ends are the merged stream's ends.

    The lateral view waits for the frontal one for `patience_s` of its own stamps, and then goes on alone
    until the frontal one is back.
    """

    def __init__(self, patience_s: float, expect_frontal: bool) -> None:
        self._patience_ns = patience_s * 1e9
        self._lateral: deque[Keypoints | End] = deque()
        self._frontal: deque[Keypoints | End] = deque()
        self._newest_ns = 0
        self._frontal_open = False
        self.expect_frontal = expect_frontal

    @property
    def holds_an_end(self) -> bool:
        return any(isinstance(item, End) for item in self._lateral)

    def push(self, view: str, item: Keypoints | End) -> list[Keypoints | End]:
        if view == LATERAL:
            self._lateral.append(item)
            self._newest_ns = item.stamp_ns if isinstance(item, Keypoints) else self._newest_ns
        elif isinstance(item, Keypoints):
            self._frontal.append(item)
            self.expect_frontal = self._frontal_open = True
        elif item.fault or not self._frontal_open:
            self.expect_frontal = False
        else:
            self._frontal.append(item)
            self._frontal_open = False
        if len(self._frontal) > MAX_HELD:
            self._frontal.popleft()
        return self._release()

    def give_up_on_frontal(self) -> list[Keypoints | End]:
        self.expect_frontal = self._frontal_open = False
        return self._release()

    def _release(self) -> list[Keypoints | End]:
        ready: list[Keypoints | End] = []
        while self._lateral:
            head = self._lateral[0]
            until_ns = head.stamp_ns if isinstance(head, Keypoints) else float("inf")
            while self._frontal and isinstance(first := self._frontal[0], Keypoints) and first.stamp_ns < until_ns:
                ready.append(self._frontal.popleft())
            if self.expect_frontal and not self._frontal:
                overdue = isinstance(head, Keypoints) and self._newest_ns - head.stamp_ns > self._patience_ns
                if not overdue and len(self._lateral) <= MAX_HELD:
                    break
                self.expect_frontal = self._frontal_open = False
            if isinstance(head, End) and self._frontal:
                self._frontal.popleft()  # its own end
            ready.append(self._lateral.popleft())
        return ready
