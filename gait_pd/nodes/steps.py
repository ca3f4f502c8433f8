"""The steps node: both views' keypoints, the cameras and odometry in; steps, episodes and segments out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from gait_pd.errors import InputError
from gait_pd.items.camera import Camera
from gait_pd.items.keypoints import FRONTAL, LATERAL, VIEWS, Keypoints
from gait_pd.items.walk import Segment
from gait_pd.nodes import topics
from gait_pd.nodes.base import Health
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.nodes.order import End, ViewMerger
from gait_pd.nodes.settings import CameraFiles, InputSettings, read_settings
from gait_pd.nodes.stage_node import Output, Restarts, StageNode
from gait_pd.sources.bags import from_odometry
from gait_pd.sources.camera_file import from_camera_info, read_camera_file
from gait_pd.steps.settings import StepsSettings
from gait_pd.steps.stage import StepsStage

# How far the lateral view waits for the frontal one: what recovery may hold back, or the player's windows.
LIVE_PATIENCE_S, PACED_PATIENCE_S = 4.5, 60.0
FRONTAL_END_S = 0.5
# Recovery speaks in bursts, so its silence counts only after this much longer.
BURST_S = 6.0


class StepsNode(StageNode):
    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, StepsSettings)
        self._silence_s = read_settings(self, InputSettings).silence_s + BURST_S
        files = read_settings(self, CameraFiles)
        paths = {LATERAL: files.lateral_camera, FRONTAL: files.frontal_camera}
        self._files = [read_camera_file(Path(path).expanduser(), view) for view, path in paths.items() if path]
        self._lenses: dict[str, Camera] = {}
        self._lens_keys: dict[str, tuple] = {}
        self.output = Output(self, topics.SEGMENTS)
        self._steps, self._episodes = self.advertise(topics.STEPS), self.advertise(topics.EPISODES)
        self._views = {view: self.follow(topics.RECOVERED, partial(self._on_keypoints, view), view) for view in VIEWS}
        self._companions = [
            self.follow(topics.ODOMETRY, self._on_odometry, wanted=self.in_session),
            *(self.follow(topics.CAMERA_INFO, partial(self._on_lens, v), v, wanted=self.in_session) for v in VIEWS),
        ]
        self._restarted = {view: Restarts() for view in VIEWS}
        self._merger = ViewMerger(LIVE_PATIENCE_S, expect_frontal=False)
        self._newest_ns = dict.fromkeys(VIEWS, 0)
        self._latest: Segment | None = None

    def make_stage(self) -> StepsStage:
        walk_end_s = self.session.walk_end_s or self._settings.walk_end_s
        stage = StepsStage(replace(self._settings, walk_end_s=walk_end_s), self.person)
        for camera in (*self._files, *self._lenses.values()):
            stage.push(camera)
        return stage

    def session_changed(self) -> None:
        super().session_changed()
        if self.session.active:
            patience_s = PACED_PATIENCE_S if self.session.paced else LIVE_PATIENCE_S
            self._merger = ViewMerger(patience_s, expect_frontal=False)
            self._newest_ns = dict.fromkeys(VIEWS, 0)

    def finish(self, end: End) -> list[Any]:
        segments = self.stage.flush()
        if segments and end.fault:
            quality = segments[-1].quality
            segments[-1] = replace(segments[-1], quality=replace(quality, broken=quality.broken or end.fault))
        return [*segments, end]

    def publish(self, item: Any) -> None:
        if isinstance(item, Segment):
            self._latest = item
            for step in item.steps:
                self._steps.publish(to_message(step))
            for episode in item.episodes:
                self._episodes.publish(to_message(episode))
        super().publish(item)

    def tick(self, health: Health) -> None:
        super().tick(health)
        lateral = self._views[LATERAL]
        if trouble := lateral.trouble(may_be_silent=True):
            health.errors.append(trouble)
        if not self.paced:
            if self._merger.holds_an_end and lateral.silent_s() > FRONTAL_END_S:
                self._feed_all(self._merger.give_up_on_frontal())
            if self.streaming and lateral.silent_s() > self._silence_s:
                self._feed_all(self._merger.push(LATERAL, End("the recovery node or the network went silent")))
                self._feed_all(self._merger.give_up_on_frontal())
        if self.streaming and self._has_frontal():
            if self._merger.expect_frontal and self._newest_ns[FRONTAL]:
                health.values["arrival_skew_s"] = f"{(self._newest_ns[FRONTAL] - self._newest_ns[LATERAL]) / 1e9:.2f}"
            elif not self._merger.expect_frontal:
                health.warnings.append("the frontal view is missing; carrying on with the lateral view")
            if self._latest:
                health.values["clock_skew_s"] = f"{self._latest.scale.frontal_offset_s:.3f}"
        if self.streaming and self._latest:
            health.values["scale"] = self._latest.scale.source or self._latest.scale.no_length

    def _has_frontal(self) -> bool:
        return self.count_publishers(self._views[FRONTAL].topic) > 0

    def _on_keypoints(self, view: str, message: Any) -> None:
        if self._restarted[view](message.flow.sequence):
            self._feed_all(self._merger.push(view, End(f"the {view} recovery node restarted")))
        if message.flow.end:
            self._feed_all(self._merger.push(view, End(message.flow.fault)))
            return
        frame = from_message(Keypoints, message)
        if not any(self._newest_ns.values()):  # the session's first frame
            self._merger.expect_frontal = self._has_frontal()
            for source in self._companions:
                source.drain()
        self._newest_ns[view] = frame.stamp_ns or 1
        if view == LATERAL:
            self.note_latency(frame.stamp_ns)
        self._feed_all(self._merger.push(view, frame))

    def _feed_all(self, items: Iterable[Keypoints | End]) -> None:
        for item in items:
            self.feed(item)

    def _on_odometry(self, message: Any) -> None:
        self._inform(from_odometry(message))

    def _on_lens(self, view: str, message: Any) -> None:
        key = message.width, message.height, message.k.tobytes(), message.d.tobytes()
        if key == self._lens_keys.get(view):
            return
        self._lens_keys[view] = key
        try:
            if lens := from_camera_info(message, view):
                self._lenses[view] = lens
                self._inform(lens)
        except InputError as error:
            self.notice("camera_info", str(error))

    def _inform(self, item: Any) -> None:
        """Give the stage something that does not begin a stream."""
        streaming = self.streaming
        self.feed(item)
        self.streaming &= streaming
