"""Runs nodes in this process, each on a thread of its own."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from threading import Event, Thread
from typing import Any, TypeVar

import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from gait_pd.errors import InputError
from gait_pd.nodes import topics
from gait_pd.nodes.base import GaitNode
from gait_pd.nodes.privacy import confined

N = TypeVar("N", bound=Node)


class Host:
    """A ROS context of its own, kept on this machine unless distribution is asked for. Signals are left alone."""

    def __init__(self, ros_arguments: Sequence[str], publishes_images: bool = False) -> None:
        self.context = Context()
        self.ended = Event()
        self.error: Exception | None = None
        self._arguments, self._publishes_images = list(ros_arguments), publishes_images
        self._nodes: list[Node] = []
        self._spinning: list[tuple[SingleThreadedExecutor, Thread]] = []
        self._closing = False

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def add(self, make: Callable[[Context], N]) -> N:
        if self.context.ok():
            node = make(self.context)
        else:
            with confined(self._publishes_images):
                try:
                    rclpy.init(
                        args=self._arguments, context=self.context, signal_handler_options=SignalHandlerOptions.NO
                    )
                except RuntimeError as error:  # such as a parameter file that does not parse
                    raise InputError(str(error)) from None
                node = make(self.context)
        self._nodes.append(node)
        return node

    def bring_up(self, name: str, overrides: Mapping[str, Any], **options: Any) -> Any:
        """Add one of the graph's nodes, by its name in the plan."""
        role = topics.role_and_view(name)[0]
        kind = getattr(import_module(f"gait_pd.nodes.{role}"), f"{role.title()}Node")
        ros_name = "camera" if role == "player" else name
        node = self.add(
            lambda context: kind(ros_name, overrides, context=context, namespace=topics.NAMESPACE, **options)
        )
        node.exit = self.end
        node.bring_up()
        return node

    def spin(self) -> None:
        """Start the nodes added since the last call."""
        for node in self._nodes[len(self._spinning) :]:
            executor = SingleThreadedExecutor(context=self.context)
            executor.add_node(node)
            thread = Thread(target=self._spin, args=(executor,), daemon=True)
            self._spinning.append((executor, thread))
            thread.start()

    def end(self, error: Exception | None = None) -> None:
        self.error = self.error or error
        self.ended.set()

    def close(self) -> None:
        self._closing = True
        for executor, thread in self._spinning:
            executor.wake()
            thread.join()
        for node in self._nodes:
            if isinstance(node, GaitNode) and node.active:
                node.trigger_shutdown()
        for executor, _ in self._spinning:
            executor.shutdown()
        for node in self._nodes:
            node.destroy_node()
        self._nodes, self._spinning = [], []
        self.context.try_shutdown()

    def _spin(self, executor: SingleThreadedExecutor) -> None:
        try:
            while not self._closing:
                executor.spin_once(1.0)  # the timeout only bounds a wake-up that came just before the wait
        except Exception as error:
            self.end(error)
