"""The server of the `assess` action: one goal at a time, from its request to its outcome."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future
from std_srvs.srv import Trigger

from gait_pd.action import Assess
from gait_pd.errors import InputError
from gait_pd.goal import FINISHING, MEASURING, WAITING, Attempt, Outcome, check_goal
from gait_pd.hints import HINTS, Hints
from gait_pd.items.keypoints import NOBODY, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment
from gait_pd.nodes import topics
from gait_pd.nodes.base import GaitNode
from gait_pd.nodes.convert import from_message
from gait_pd.nodes.inputs import SILENT_S

FEEDBACK_S = 0.2
_CANCELLED = Outcome("cancelled", "the assessment was cancelled")


@dataclass(eq=False)
class Goal:
    handle: Any
    outcome: Future
    person: Person
    protocol: str
    attempt: Attempt
    hints: Hints
    started_s: float = field(default_factory=time.monotonic)
    heard_s: float = 0.0  # when keypoints last came
    seen: bool = False  # a person has been in view
    finishing: bool = False


class AssessServer:
    """Calls `steer` whenever `goal` or its `finishing` changes, and is told to `conclude` once all is drained.

    Every goal is accepted, because a rejection carries no error code.
    """

    def __init__(
        self,
        node: GaitNode,
        min_steps: int,
        rest_s: float,
        steer: Callable[[], None],
        announce: Callable[[Assessment, str, str], Any],
    ) -> None:
        self.goal: Goal | None = None
        self._node, self._min_steps, self._steer, self._announce = node, min_steps, steer, announce
        self._rest_s = rest_s
        self._server = ActionServer(
            node,
            Assess,
            node.resolve_topic_name(topics.ACTION),  # rcl remaps no action names by itself
            self._execute,
            cancel_callback=lambda handle: CancelResponse.ACCEPT,
        )
        node.create_service(Trigger, topics.FINISH, self._on_finish)
        self._timer = node.every(FEEDBACK_S, self._tick)
        self._timer.cancel()

    def on_keypoints(self, message: Any) -> None:
        if self.goal and not message.flow.end:
            with suppress(InputError):  # the recovery node reports it
                self.goal.hints.push(from_message(Keypoints, message))
                self.goal.heard_s = time.monotonic()
                self.goal.seen |= message.track_id != NOBODY

    def review(self) -> None:
        """Act on what the goal's attempt has just been told."""
        if self.goal and self.goal.attempt.settled:
            self.conclude()
        elif self.goal and self.goal.attempt.complete:
            self._finish()

    def conclude(self) -> None:
        goal = self.goal
        assert goal
        if goal.attempt.best:
            self._end(goal.attempt.best)
        elif goal.heard_s:
            self.abort("broken_walk", "part of the system did not answer")
        else:
            self.abort("no_input", "the side camera gave no picture")

    def abort(self, error: str, message: str) -> None:
        if self.goal:
            self._end(Outcome(error, message))

    async def _execute(self, handle: Any) -> Any:
        outcome = self._accept(handle)
        if not isinstance(outcome, Outcome):
            outcome = await outcome
        if handle.is_cancel_requested:
            outcome = _CANCELLED
        code = getattr(Assess.Result, outcome.error.upper() or "NONE")
        result = Assess.Result(error_code=code, error_msg=outcome.message)
        if outcome.assessment:
            result.assessment = self._announce(outcome.assessment, handle.request.pseudonym, handle.request.protocol)
        (handle.canceled if outcome is _CANCELLED else handle.abort if code else handle.succeed)()
        return result

    def _accept(self, handle: Any) -> Outcome | Future:
        request = handle.request
        try:
            check_goal(request.pseudonym, request.protocol, request.timeout_s, request.target_steps, self._min_steps)
            person = from_message(Person, request.person)
        except InputError as error:
            return Outcome("invalid_goal", str(error))
        if not self._node.active:
            return Outcome("not_active", "the assessment node is not active")
        if self.goal:
            return Outcome("busy", "another assessment is running")
        outcome = Future(executor=self._node.executor)
        attempt = Attempt(request.protocol, request.target_steps, self._min_steps, self._rest_s)
        self.goal = Goal(handle, outcome, person, request.protocol, attempt, Hints(request.protocol))
        self._timer.reset()
        self._steer()
        return outcome

    def _on_finish(self, request: Any, response: Any) -> Any:
        response.success = self.goal is not None
        response.message = "" if self.goal else "no goal is running"
        self._finish()
        return response

    def _finish(self) -> None:
        if self.goal:
            self.goal.finishing = True
            self._steer()

    def _tick(self) -> None:
        if not (goal := self.goal):
            return
        now_s = time.monotonic()
        if goal.handle.is_cancel_requested:
            self._end(_CANCELLED)
            return
        silent = now_s - max(goal.heard_s, goal.started_s) > SILENT_S
        code = (
            ""
            if goal.finishing
            else "no_picture"
            if silent
            else goal.hints.code(goal.attempt.steps, goal.attempt.status)
        )
        feedback = Assess.Feedback(
            state=FINISHING if goal.finishing else MEASURING if goal.seen else WAITING,
            steps=goal.attempt.steps,
            target_steps=goal.handle.request.target_steps,
            elapsed_s=now_s - goal.started_s,
            hint=HINTS.get(code, ""),
            hint_code=code,
        )
        goal.handle.publish_feedback(feedback)
        if feedback.elapsed_s > goal.handle.request.timeout_s:
            self._finish()

    def _end(self, outcome: Outcome) -> None:
        goal = self.goal
        assert goal
        self.goal = None
        self._timer.cancel()
        goal.outcome.set_result(outcome)
        self._steer()
