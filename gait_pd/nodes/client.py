"""A client of the `assess` action that needs no knowledge of rclpy. Any thread may call it."""

import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import fields
from queue import SimpleQueue
from threading import Event
from typing import Any

from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from gait_pd import msg
from gait_pd.action import Assess
from gait_pd.errors import InputError
from gait_pd.goal import WALK, Feedback, Outcome
from gait_pd.items.keypoints import LATERAL, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment
from gait_pd.nodes import topics
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.nodes.graph import overrides_for
from gait_pd.nodes.host import Host
from gait_pd.nodes.inputs import Input

ERRORS = {
    getattr(Assess.Result, name): name.lower() for name in dir(type(Assess.Result)) if name.isupper() and name[0] != "_"
}
# Feedback comes five times a second. After this long without any, the assessment node is taken to be gone.
LOST_S = 15.0


class Run:
    """One goal."""

    def __init__(
        self,
        client: "Client",
        target_steps: int,
        on_feedback: Callable[[Feedback], None] | None,
        on_done: Callable[[Outcome], None] | None,
    ) -> None:
        self.feedback = Feedback(target_steps=target_steps)
        self.outcome: Outcome | None = None
        self.heard_s = time.monotonic()
        self._client, self._on_feedback, self._on_done = client, on_feedback, on_done
        self._ended = Event()
        self._handle: Any = None
        self._waiting: list[Callable[[], object]] = []

    @property
    def done(self) -> bool:
        return self._ended.is_set()

    def wait(self, timeout_s: float | None = None) -> Outcome:
        if not self._ended.wait(timeout_s):
            raise TimeoutError("the assessment is still running")
        assert self.outcome
        return self.outcome

    def cancel(self) -> None:
        self._once_accepted(lambda: self._handle.cancel_goal_async())

    def finish(self) -> None:
        """Assess the walk so far, now."""
        self._once_accepted(lambda: self._client.finisher.call_async(Trigger.Request()))

    def send(self, action: ActionClient, goal: Any) -> None:
        action.send_goal_async(goal, self._take_feedback).add_done_callback(self._take_handle)

    def end(self, outcome: Outcome) -> None:
        if not self.outcome:
            self.outcome = outcome
            _safely(self._on_done, outcome)
            self._ended.set()

    def _once_accepted(self, call: Callable[[], object]) -> None:
        def act() -> None:
            if not self._handle:
                self._waiting.append(call)
            elif not self.done:
                call()

        self._client.soon(act)

    def _take_handle(self, future: Any) -> None:
        self._handle = future.result()
        self._handle.get_result_async().add_done_callback(self._take_result)
        for call in self._waiting:
            call()

    def _take_feedback(self, message: Any) -> None:
        self.heard_s = time.monotonic()
        self.feedback = Feedback(**{field.name: getattr(message.feedback, field.name) for field in fields(Feedback)})
        _safely(self._on_feedback, self.feedback)

    def _take_result(self, future: Any) -> None:
        result = future.result().result
        walk = from_message(Assessment, result.assessment) if result.assessment.status else None
        if result.error_code or walk:
            self.end(Outcome(ERRORS[result.error_code] if result.error_code else "", result.error_msg, walk))
        else:
            self.end(Outcome("unavailable", "the assessment node has restarted"))


class Client:
    """Has a ROS context and a thread of its own, on which callbacks run. `--ros-args` in sys.argv apply to it."""

    def __init__(self, namespace: str = topics.NAMESPACE, node_name: str = "") -> None:
        name = node_name or f"assess_client_{os.getpid()}"
        given = [Parameter(key, value=value) for key, value in overrides_for(name).items()]
        self._host = Host(sys.argv)
        self.node = self._host.add(lambda c: Node(name, context=c, namespace=namespace, parameter_overrides=given))
        self.finisher = self.node.create_client(Trigger, topics.FINISH)
        self._action = ActionClient(self.node, Assess, self.node.resolve_topic_name(topics.ACTION))
        self._frames = Input(self.node, topics.KEYPOINTS.of(LATERAL), [msg.Keypoints], 2, self._on_keypoints)
        self._newest: Any = None
        self._runs: list[Run] = []
        self._calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._wake = self.node.create_guard_condition(self._run_calls)
        self.node.create_timer(1.0, self._watch)
        self._host.spin()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def ready(self) -> bool:
        return self._action.server_is_ready()

    @property
    def keypoints(self) -> Keypoints | None:
        """The newest lateral keypoints, while a goal of this client runs."""
        newest = self._newest
        try:
            return from_message(Keypoints, newest) if newest and not all(run.done for run in self._runs) else None
        except InputError:
            return None

    def wait_until_ready(self, timeout_s: float = 30.0) -> bool:
        return self._action.wait_for_server(timeout_s)

    def start(
        self,
        pseudonym: str,
        protocol: str = WALK,
        person: Person | None = None,
        timeout_s: float = 120.0,
        target_steps: int = 30,
        on_feedback: Callable[[Feedback], None] | None = None,
        on_done: Callable[[Outcome], None] | None = None,
    ) -> Run:
        goal = Assess.Goal(pseudonym=pseudonym, protocol=protocol, person=to_message(person or Person()))
        goal.timeout_s, goal.target_steps = float(timeout_s), target_steps
        run = Run(self, target_steps, on_feedback, on_done)

        def send() -> None:
            self._runs = [*self._runs, run]
            self._newest = None
            self._frames.open()
            run.send(self._action, goal)

        if self.wait_until_ready(5.0):
            run.heard_s = time.monotonic()
            self.soon(send)
        else:
            run.end(Outcome("unavailable", f"no assessment node is found in {self.node.get_namespace()}"))
        return run

    def assess(self, *arguments: Any, **options: Any) -> Outcome:
        """`start`, and wait for the outcome."""
        return self.start(*arguments, **options).wait()

    def soon(self, call: Callable[[], object]) -> None:
        """Call on the client's thread: rclpy's clients are not thread-safe."""
        self._calls.put(call)
        self._wake.trigger()

    def close(self) -> None:
        """Cancel what is still running, so that the graph does not go on watching."""
        for run in self._runs:
            run.cancel()
        deadline_s = time.monotonic() + 2.0
        while not all(run.done for run in self._runs) and time.monotonic() < deadline_s:
            time.sleep(0.02)
        self._host.close()
        for run in self._runs:
            run.end(Outcome("cancelled", "the client was closed"))

    def _run_calls(self) -> None:
        while not self._calls.empty():
            self._calls.get()()

    def _on_keypoints(self, message: Any) -> None:
        self._newest = None if message.flow.end else message

    def _watch(self) -> None:
        for run in self._runs:
            if time.monotonic() - run.heard_s > LOST_S:
                run.end(Outcome("unavailable", "the assessment node stopped answering"))
        self._runs = [run for run in self._runs if not run.done]
        self._frames.open() if self._runs else self._frames.close()


def _safely(callback: Callable[[Any], None] | None, value: Any) -> None:
    """A caller's failing callback must not stop the client's thread."""
    try:
        if callback:
            callback(value)
    except Exception:
        traceback.print_exc()
