"""A subscription that suits itself to the publisher, counts what comes, and can say why nothing does."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

SILENT_S = 2.0
# Stamps this close to the system clock come from a live camera, and others from a recording.
LIVE_S = 10.0
_GIVES_MESSAGE_INFO = hasattr(Subscription, "CallbackType")  # not in Humble


def is_live(stamp_ns: int) -> bool:
    return abs(time.time_ns() - stamp_ns) < LIVE_S * 1e9


class Input:
    """Subscribes reliably if every publisher is reliable, and with whichever of `kinds` they publish.

    Each wake-up takes up to `batch` messages: rclpy's executor costs more per wake-up than the stages per frame.
    """

    def __init__(
        self,
        node: Node,
        name: str,
        kinds: Sequence[type],
        depth: int,
        callback: Callable[[Any], None],
        batch: int = 64,
        raw: bool = False,
    ) -> None:
        self.name, self.topic = name, node.resolve_topic_name(name)
        self.taken = self.lost = 0
        self.last_s = time.monotonic()  # of the last message, or of opening
        self.kind = kinds[0]
        self._node, self._kinds, self._callback = node, kinds, callback
        self._batch, self._raw = batch, raw
        self._subscription: Subscription | None = None
        self._qos = QoSProfile(depth=depth)
        self._number: int | None = None
        self._counts: deque[tuple[float, int]] = deque(maxlen=4)

    def open(self) -> None:
        """Subscribe, or subscribe anew if the publishers have changed."""
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        offered = {info.topic_type for info in publishers}
        kind = next((kind for kind in self._kinds if type_name(kind) in offered), self.kind)
        qos = QoSProfile(depth=self._qos.depth)
        if any(info.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for info in publishers):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        if qos.depth == 1 and {info.qos_profile.durability for info in publishers} == {
            DurabilityPolicy.TRANSIENT_LOCAL
        }:
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL  # a value that is published once, not a stream
        if self._subscription and (not publishers or (kind, qos) == (self.kind, self._qos)):
            return
        self.close()
        self.kind, self._qos, self._number, self.last_s = kind, qos, None, time.monotonic()
        callback: Any = self._wake if _GIVES_MESSAGE_INFO else lambda message: self._wake(message, {})
        self._subscription = self._node.create_subscription(kind, self.name, callback, qos, raw=self._raw)

    def close(self) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = None

    def drain(self, most: int = 10**6) -> None:
        """Take what is waiting now."""
        for _ in range(most):
            if not (subscription := self._subscription):
                return
            with subscription.handle:
                taken = subscription.handle.take_message(self.kind, self._raw)
            if taken is None:
                return
            self._take(*taken)

    def silent_s(self) -> float:
        return time.monotonic() - self.last_s

    def rate_hz(self) -> float:
        """Over the last few calls."""
        self._counts.append((time.monotonic(), self.taken))
        (start_s, start), (end_s, end) = self._counts[0], self._counts[-1]
        return (end - start) / (end_s - start_s) if end_s > start_s else 0.0

    def trouble(self, may_be_silent: bool = False) -> str:
        """Why the input is silent; empty if it is not."""
        publishers = self._node.get_publishers_info_by_topic(self.topic)
        names = ", ".join(sorted({info.node_name for info in publishers}))
        if not publishers:
            similar = self._similar()
            return f"nothing publishes {self.topic}" + (f"; there is {', '.join(similar[:4])}" if similar else "")
        if type_name(self.kind) not in (offered := {info.topic_type for info in publishers}):
            return f"{self.topic} carries {', '.join(sorted(offered))}, not {type_name(self.kind)}"
        if may_be_silent or self.silent_s() < SILENT_S:
            return ""
        text = f"{names} has sent nothing on {self.topic} for {self.silent_s():.0f} s"
        if self._qos.reliability == ReliabilityPolicy.BEST_EFFORT:
            return f"{text}, or best-effort delivery lost it: make the publisher reliable"
        return text

    def _similar(self) -> list[str]:
        """Topics outside the graph that could be the one meant."""
        wanted = {type_name(kind) for kind in self._kinds}
        own = self._node.get_namespace() + "/"
        named = [name for name, types in self._node.get_topic_names_and_types() if wanted & set(types)]
        outside = [name for name in named if name.startswith(self.topic + "/") or not name.startswith(own)]
        return [name for name in outside if self._node.count_publishers(name)]

    def _wake(self, message: Any, info: dict[str, Any]) -> None:
        self._take(message, info)
        self.drain(self._batch - 1)

    def _take(self, message: Any, info: dict[str, Any]) -> None:
        number = info.get("publication_sequence_number")
        if number and self._number:
            self.lost += max(number - self._number - 1, 0)
        self._number = number
        self.taken += 1
        self.last_s = time.monotonic()
        self._callback(message)


def type_name(kind: type) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
