"""The assessment node: pools walks, runs the sessions that the other nodes follow, and serves the action."""

import random
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gait_pd import msg
from gait_pd.goal import WALK, Attempt
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, ClassifiedSegment
from gait_pd.nodes import topics
from gait_pd.nodes.action import AssessServer, Goal
from gait_pd.nodes.base import LATCHED, Health
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.nodes.order import End
from gait_pd.nodes.settings import CONTINUOUS, ON_REQUEST, RECORDING, ControlSettings, read_settings
from gait_pd.nodes.stage_node import Restarts, StageNode
from gait_pd.report.summary import summary
from gait_pd.screening.assessment import AssessmentStage
from gait_pd.screening.settings import AssessmentSettings

# A walk already under way when a stream begins, this soon after a broken one, is the rest of that walk.
SAME_WALK_NS = 15 * 10**9


class AssessmentNode(StageNode):
    """A session begins only when the one before has drained, so that no two share a step."""

    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, AssessmentSettings)
        self._control = read_settings(self, ControlSettings)
        self._default_person = read_settings(self, Person)
        self._sessions = self.advertise(topics.SESSION, qos=LATCHED)
        self._assessments = self.advertise(topics.ASSESSMENT)
        self._segments = self.follow(topics.CLASSIFIED, self._on_segment)
        self._server = AssessServer(self, self._settings.min_steps, self._control.rest_s, self._steer, self._announce)
        self.follow(topics.KEYPOINTS, self._server.on_keypoints, LATERAL, wanted=self._serving)
        self._served: Goal | None = None  # the goal that the session is for
        self._drain_by_s: float | None = None
        self._broken: Assessment | None = None
        self._walked = False  # since the stream began
        self._stepless: Assessment | None = None
        self._published = 0
        self._restarted = Restarts()

    @property
    def sent(self) -> int:
        return self._published

    def make_stage(self) -> AssessmentStage:
        return AssessmentStage(self._settings, self.person)

    def hear_session(self, session: Any) -> None:
        """They are this node's own."""

    def start(self) -> None:
        super().start()
        self._set_session(msg.Session(id=self.session.id or random.randrange(1, 2**31)))
        self._steer()

    def stop(self) -> None:
        self._server.abort("not_active", "the assessment node was deactivated")
        super().stop()
        self._drain_by_s = None
        self._set_session(msg.Session(id=self.session.id))

    def publish(self, item: Any) -> None:
        if isinstance(item, End):
            self._on_end()
            return
        self._broken = item if item.quality.broken else None
        if self._served:
            if attempt := self._attempt_served():
                attempt.on_walk(item)
                self._server.review()
        elif any(not step.excluded for step in item.steps):
            self._announce(item)
            self._walked = True
        elif not self._stepless or item.quality.frames_with_person > self._stepless.quality.frames_with_person:
            self._stepless = item

    def tick(self, health: Health) -> None:
        super().tick(health)
        health.values.update(mode=self._control.mode, assessments=self._published)
        if trouble := self._segments.trouble(may_be_silent=True):
            health.errors.append(trouble)
        if self._drain_by_s and time.monotonic() > self._drain_by_s:
            self.feed(End("a node did not answer"))

    def _serving(self) -> bool:
        return self.session.active and self._served is not None

    def _attempt_served(self) -> Attempt | None:
        """That of the running goal, unless what arrives still belongs to the session before it."""
        return self._served.attempt if self._served and self._served is self._server.goal else None

    def _steer(self) -> None:
        """Move towards the session that is wanted: the goal's, the mode's own, or none."""
        goal = self._server.goal
        if self._drain_by_s or not self.active:
            return
        if self.session.active:
            if goal is not self._served or (goal and goal.finishing):
                self._drain_by_s = time.monotonic() + self._control.drain_s
                self._set_session(msg.Session(id=self.session.id))
        elif goal and goal.finishing:
            self._server.conclude()
        elif goal:
            self._begin(goal.person, self._control.rest_s if goal.protocol == WALK else 0.0, goal)
        elif self._control.mode == CONTINUOUS:
            self._begin(Person(), self._control.passer_by_rest_s)
        elif self._control.mode != ON_REQUEST:
            self._begin(self._default_person, 0.0)

    def _begin(self, person: Person, walk_end_s: float, goal: Goal | None = None) -> None:
        self._served, self._broken = goal, None
        paced = self._control.mode == RECORDING and not goal
        session = msg.Session(active=True, goal=bool(goal), paced=paced, walk_end_s=float(walk_end_s))
        session.person = to_message(person)
        session.id = self.session.id + 1
        self._set_session(session)

    def _set_session(self, session: Any) -> None:
        super().hear_session(session)
        self._sessions.publish(session)

    def _on_end(self) -> None:
        self._drain_by_s = None
        if self._control.mode == RECORDING and self._stepless and not self._walked:
            self._announce(self._stepless)  # that nobody walks is a recording's result too
        self._walked, self._stepless = False, None
        if attempt := self._attempt_served():
            attempt.on_end_of_stream()
            self._server.review()
        self._steer()

    def _on_segment(self, message: Any) -> None:
        if self._restarted(message.flow.sequence):  # no segment need be lost, but its models have forgotten the walk
            self.stage.mark_broken("the classifier node restarted")
        if not (self.session.active or self._drain_by_s):
            return
        if message.flow.end:
            self.stage.mark_broken(message.flow.fault)
            self.feed(End())
            return
        item = from_message(ClassifiedSegment, message)
        self.note_latency(item.segment.stamp_ns)
        if item.segment.index == 0:
            for walk in self.stage.flush():  # one is still open only if its end was lost
                self.publish(walk)
            item = self._after_fault(item)
        self.feed(item)
        if attempt := self._attempt_served():
            attempt.on_segment(item.segment, self.stage.usable_steps)
            self._server.review()

    def _after_fault(self, item: ClassifiedSegment) -> ClassifiedSegment:
        segment, broken = item.segment, self._broken
        if not broken or segment.origin_ns == broken.origin_ns or not segment.lateral.state[:1].any():
            return item
        if not 0 < segment.origin_ns - broken.stamp_ns < SAME_WALK_NS:
            return item
        return replace(item, segment=replace(segment, quality=replace(segment.quality, broken=broken.quality.broken)))

    def _announce(self, walk: Assessment, pseudonym: str = "", protocol: str = "") -> Any:
        message = to_message(walk)
        message.pseudonym, message.protocol = pseudonym, protocol
        self._assessments.publish(message)
        self._published += 1
        # The log is kept on disk, so it holds nothing about a resident.
        own_file = self._control.mode == RECORDING and not protocol
        self.get_logger().info(f"\n{summary(walk, ())}" if own_file else f"assessed a walk of {len(walk.steps)} steps")
        return message
