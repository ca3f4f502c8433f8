"""What every node shares: checked parameters, the lifecycle and diagnostics."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, State, TransitionCallbackReturn
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile

from gait_pd.errors import InputError
from gait_pd.nodes import topics
from gait_pd.nodes.convert import set_stamp
from gait_pd.nodes.settings import LifecycleSettings, read_settings

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
TICK_S = 1.0
_NOTICE_S = 5.0


def message_type(topic: topics.Topic) -> type:
    package, name = topic.type.split("/")
    return getattr(import_module(f"{package}.msg"), name)


@dataclass
class Health:
    """One second's diagnostics."""

    state: str = "working"
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)


class GaitNode(LifecycleNode):
    """Subclasses read their parameters in `__init__` and fill in `load`, `start`, `stop` and `tick`."""

    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        given = [Parameter(key, value=value) for key, value in overrides.items()]
        super().__init__(name, parameter_overrides=given, **options)
        # Times come from stamps alone, and following a 1 kHz /clock costs a Python node a third of a core.
        for subscription in list(self.subscriptions):
            self.destroy_subscription(subscription)
        self.active = False
        self.exit: Callable[[Exception | None], None] = lambda error: None  # ends the process that holds the node
        self.newest_stamp_ns = 0
        self._autostart = read_settings(self, LifecycleSettings).autostart
        self._failure: Exception | None = None
        self._notices: dict[str, tuple[float, str]] = {}
        self._diagnostics = self.advertise(topics.DIAGNOSTICS)
        self.every(TICK_S, self._diagnose)

    def load(self) -> None:
        """Configure: load models and open files."""

    def start(self) -> None:
        """Activate."""

    def stop(self) -> None:
        """Deactivate."""

    def tick(self, health: Health) -> None:
        """Once a second while active."""

    def bring_up(self) -> None:
        """Refuse unknown parameters and, with autostart, become active."""
        for name in self._parameter_overrides:
            if not self.has_parameter(name) and not name.startswith("qos_overrides."):
                known = ", ".join(sorted(self.get_parameters_by_prefix("")))
                raise InputError(f"{self.get_name()}: unknown parameter {name!r}; choose from {known}")
        for trigger in (self.trigger_configure, self.trigger_activate) if self._autostart else ():
            trigger()
            if self._failure:
                raise self._failure

    def advertise(self, topic: topics.Topic, view: str = "", qos: QoSProfile | None = None) -> Publisher:
        return Node.create_publisher(self, message_type(topic), topic.of(view), qos or topic.depth)

    def is_read_by(self, publisher: Publisher, node: str) -> bool:
        """Whether that node's subscription has been found. Until then, what is sent to it is lost."""
        return any(info.node_name == node for info in self.get_subscriptions_info_by_topic(publisher.topic_name))

    def every(self, period_s: float, callback: Callable[[], None]) -> Any:
        return self.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def notice(self, kind: str, text: str) -> None:
        """Show a passing trouble in the diagnostics for a few seconds, and log it unless it is still showing."""
        if kind not in self._notices:
            self.get_logger().warning(text)
        self._notices[kind] = time.monotonic(), text

    def now_ns(self) -> int:
        """The system clock or, under simulated time, the newest stamp."""
        return self.newest_stamp_ns if self.get_parameter("use_sim_time").value else time.time_ns()

    def on_configure(self, state: State) -> TransitionCallbackReturn:
        return self._attempt(self.load)

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self.active = True
        result = self._attempt(self.start)
        self.active = not self._failure
        return result

    def on_deactivate(self, state: State) -> TransitionCallbackReturn:
        self.active = False
        return self._attempt(self.stop)

    def on_shutdown(self, state: State) -> TransitionCallbackReturn:
        return self.on_deactivate(state) if self.active else TransitionCallbackReturn.SUCCESS

    def _attempt(self, transition: Callable[[], None]) -> TransitionCallbackReturn:
        self._failure = None
        try:
            transition()
        except Exception as error:  # rclpy would swallow it
            self._failure = error
            if not self._autostart:
                self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _diagnose(self) -> None:
        health = Health(errors=[str(self._failure)] if self._failure else [])
        if self.active:
            self.tick(health)
        else:
            health.warnings.append("not active: configure and activate it, or set autostart")
        for kind, (since_s, text) in list(self._notices.items()):
            health.warnings.append(text)
            if time.monotonic() - since_s > _NOTICE_S:
                del self._notices[kind]
        troubles = health.errors + health.warnings
        level = DiagnosticStatus.ERROR if health.errors else DiagnosticStatus.WARN if troubles else DiagnosticStatus.OK
        texts = {
            key: f"{value:.1f}" if isinstance(value, float) else str(value) for key, value in health.values.items()
        }
        status = DiagnosticStatus(
            level=level,
            name=f"{self.get_namespace().strip('/')}: {self.get_name()}",
            message="; ".join(troubles) or health.state,
            hardware_id="gait_pd",
            values=[KeyValue(key=key, value=text) for key, text in texts.items()],
        )
        self._diagnostics.publish(set_stamp(DiagnosticArray(status=[status]), self.now_ns()))
