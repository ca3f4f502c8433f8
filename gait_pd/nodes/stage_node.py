"""A node around one stage: it follows the session, passes the ends of streams on, and reports its progress."""

import time
import traceback
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gait_pd.errors import InputError
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.msg import Progress, Session
from gait_pd.nodes import topics
from gait_pd.nodes.base import LATCHED, GaitNode, Health, message_type
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.nodes.inputs import Input, is_live
from gait_pd.nodes.order import End

# Sessions are numbered on from a random start, so those in a bag that is played are far from this run's.
RECENT_SESSIONS = 1000


class Output:
    """Numbers the messages on one edge of the chain."""

    def __init__(self, node: GaitNode, topic: topics.Topic, view: str = "") -> None:
        self.sent = 0
        self._node, self.publisher = node, node.advertise(topic, view)
        self._kind = message_type(topic)
        self._reader = topics.node_name(topic.reader, view)

    def send(self, item: Any, session: int) -> None:
        if isinstance(item, End):
            message = self._kind()
            message.flow.end, message.flow.fault = True, item.fault
        else:
            message = to_message(item)
        message.flow.sequence, message.flow.session = self.sent % 0xFFFFFFFF + 1, session
        self.publisher.publish(message)
        self.sent += 1

    def is_read(self) -> bool:
        return self._node.is_read_by(self.publisher, self._reader)


class StageNode(GaitNode):
    """Subclasses give `make_stage`, and read with `follow`. Their inputs are open only while the node is active."""

    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self.view = topics.role_and_view(name)[1]
        self.stage: Any = None
        self.output: Output | None = None
        self._wanted: dict[Input, Callable[[], bool]] = {}
        self.session = Session()
        self.streaming = False  # the stage has had items since the last end
        self._chain: list[Input] = []
        self._connected = False
        self._latencies_s: deque[float] = deque(maxlen=100)
        self._lost = 0
        self._progress = self.advertise(topics.PROGRESS)
        self.create_subscription(Session, topics.SESSION.name, self.hear_session, LATCHED)

    def make_stage(self) -> Any:
        raise NotImplementedError

    def publish(self, item: Any) -> None:
        """Send on one of the stage's outputs, or an end."""
        assert self.output
        self.output.send(item, self.session.id)

    def finish(self, end: End) -> list[Any]:
        """What to publish when the stream ends."""
        return [*self.stage.flush(), end]

    def session_changed(self) -> None:
        """A session has begun or ended. A stream that is still open belongs to the one before."""
        if self.session.active:
            self.stage, self.streaming = self.make_stage(), False

    @property
    def paced(self) -> bool:
        """Whether a player that waits for the nodes is the source, as opposed to a camera or `ros2 bag play`."""
        return self.session.paced and self._progress.get_subscription_count() > 0

    @property
    def person(self) -> Person:
        return from_message(Person, self.session.person)

    def follow(
        self,
        topic: topics.Topic,
        callback: Callable[[Any], None],
        view: str = "",
        also: Sequence[type] = (),
        wanted: Callable[[], bool] = lambda: True,
    ) -> Input:
        """Read a topic while it is `wanted`. On an edge of the chain, tell the player how far the node has got."""
        in_chain = topic.reader == topics.role_and_view(self.get_name())[0]
        every = max(topic.window // 4, 1)

        def take(message: Any) -> None:
            flow = getattr(message, "flow", None)
            # After a partition, reliable delivery brings the backlog of a session that was someone else's.
            if not (flow and flow.session and 0 < self.session.id - flow.session < RECENT_SESSIONS):
                callback(message)
            is_end = flow and flow.end
            if in_chain and (is_end or source.taken % every == 0) and self.session.active:
                self._report(source)

        batch = 1 if topic is topics.IMAGE else 64
        source = Input(self, topic.of(view), [message_type(topic), *also], topic.depth, take, batch)
        self._wanted[source] = wanted
        if in_chain:
            self._chain.append(source)
        return source

    def feed(self, item: Any) -> None:
        """Give the stage an item or an end. A stage that fails is replaced, and its walk is broken."""
        try:
            self.streaming = not isinstance(item, End)
            for result in self.stage.push(item) if self.streaming else self.finish(item):
                self.publish(result)
        except Exception as error:
            if self.paced:  # nobody is waiting in front of a camera, and the result would be wrong
                raise
            self.notice("stage", str(error) if isinstance(error, InputError) else traceback.format_exc())
            self.stage, self.streaming = self.make_stage(), False
            self.publish(End(f"the {self.get_name()} node failed: {error}"))

    def in_session(self) -> bool:
        return self.session.active

    def note_latency(self, stamp_ns: int) -> None:
        self.newest_stamp_ns = stamp_ns
        if is_live(stamp_ns):
            self._latencies_s.append((time.time_ns() - stamp_ns) / 1e9)

    def check_input(self, source: Input, health: Health, view: str) -> None:
        """Name the cause of a silent input. Only the lateral view is essential."""
        if trouble := source.trouble(may_be_silent=self.paced or not self.session.active):
            (health.errors if view == LATERAL else health.warnings).append(trouble)

    def load(self) -> None:
        self.stage = self.make_stage()

    def start(self) -> None:
        self._adjust_inputs()
        if self.session.active:
            self.session_changed()

    def stop(self) -> None:
        self._adjust_inputs()
        if self.streaming:
            self.feed(End(f"the {self.get_name()} node was deactivated"))

    def tick(self, health: Health) -> None:
        self._adjust_inputs()
        if not self.count_publishers(self.resolve_topic_name(topics.SESSION.name)):
            health.errors.append("no assessment node is found, so nothing starts a session")
        if not self.session.active:
            health.state = "idle"
        for source in self._chain:
            health.values[f"{source.name} rate_hz"] = source.rate_hz()
            health.values[f"{source.name} taken"] = source.taken
            health.values[f"{source.name} dropped"] = source.lost
        if (lost := sum(source.lost for source in self._chain)) > self._lost:
            self.notice("dropped", f"{lost} messages dropped: this node is too slow, or the transport loses them")
            self._lost = lost
        if self._latencies_s and self.session.active:
            health.values["latency_p95_ms"] = 1e3 * sorted(self._latencies_s)[len(self._latencies_s) * 95 // 100]
        if device := getattr(self.stage, "device", ""):
            health.values["device"] = device
        self._report_all()

    def _adjust_inputs(self) -> None:
        for source, wanted in self._wanted.items():
            source.open() if self.active and wanted() else source.close()

    def hear_session(self, session: Session) -> None:
        changed = session.active != self.session.active or (session.active and session.id != self.session.id)
        self.session = session
        if changed and self.active:
            self._adjust_inputs()
            self.session_changed()
            self._report_all()

    def _report_all(self) -> None:
        self._connected = not self.output or self.output.is_read()
        for source in self._chain if self.session.active else ():
            if self.count_publishers(source.topic):
                self._report(source)

    def _report(self, source: Input) -> None:
        if self._connected and self._progress.get_subscription_count():
            self._progress.publish(
                Progress(node=self.get_name(), input=source.name, taken=source.taken, sent=self.sent)
            )

    @property
    def sent(self) -> int:
        return self.output.sent if self.output else 0


class Restarts:
    """Notices from a sequence of numbered messages that their publisher has started afresh."""

    def __init__(self) -> None:
        self._last = 0

    def __call__(self, sequence: int) -> bool:
        last, self._last = self._last, sequence
        return 0 < sequence <= last
