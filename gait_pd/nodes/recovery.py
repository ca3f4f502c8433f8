"""The recovery node: one view's keypoints in, repaired and recovered keypoints out."""

from collections.abc import Mapping
from typing import Any

from gait_pd.errors import InputError
from gait_pd.items.keypoints import Keypoints
from gait_pd.nodes import topics
from gait_pd.nodes.base import Health
from gait_pd.nodes.convert import from_message
from gait_pd.nodes.inputs import is_live
from gait_pd.nodes.order import End, InOrder
from gait_pd.nodes.settings import InputSettings, read_settings
from gait_pd.nodes.stage_node import Output, Restarts, StageNode
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.stage import RecoveryStage


class RecoveryNode(StageNode):
    """Keypoints may come from anywhere, so this is where streams are checked, and ended when a session ends."""

    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, RecoverySettings)
        self._silence_s = read_settings(self, InputSettings).silence_s
        self.output = Output(self, topics.RECOVERED, self.view)
        self._keypoints = self.follow(topics.KEYPOINTS, self._on_keypoints, self.view)
        self._order: InOrder[Keypoints] = InOrder()
        self._restarted = Restarts()
        self._live = False
        self._corrupt = 0

    def make_stage(self) -> RecoveryStage:
        return RecoveryStage(self._settings)

    def session_changed(self) -> None:
        if self.session.active:
            self.stage.flush()
            self.streaming = False
            self._order.reset()
        else:
            self._end()

    def tick(self, health: Health) -> None:
        super().tick(health)
        health.values.update(corrupt=self._corrupt, out_of_order=self._order.late)
        self.check_input(self._keypoints, health, self.view)
        if self.streaming and not self.paced and self._keypoints.silent_s() > self._silence_s:
            failed = self._live or self.session.goal  # as opposed to a bag that has simply stopped
            self._end(f"the {self.view} camera, its pose node or the network went silent" if failed else "")

    def _end(self, fault: str = "") -> None:
        self.feed(End(fault))
        self._order.reset()

    def _on_keypoints(self, message: Any) -> None:
        if not self.session.active:
            return
        if message.flow.end:
            self._end(message.flow.fault)
            return
        try:
            frame = from_message(Keypoints, message)
        except InputError as error:
            self._corrupt += 1
            self.notice("corrupt", f"{self._keypoints.topic}: {error}")
            return
        frame.view = self.view
        items = self._order.push(frame.stamp_ns, frame)
        if not items:
            self.notice("order", f"stamps on {self._keypoints.topic} repeat or go back; those frames are left out")
            return
        if self._restarted(message.flow.sequence) and self.streaming and len(items) == 1:
            self.feed(End(f"the {self.view} pose node restarted"))  # and its track ids with it
        self._live = is_live(frame.stamp_ns)
        self.note_latency(frame.stamp_ns)
        for item in items:
            self.feed(item)
