"""The pose node: one view's images in, keypoints and silhouettes out."""

from collections.abc import Mapping
from typing import Any

from sensor_msgs.msg import CompressedImage, Image

from gait_pd.errors import InputError
from gait_pd.items.frame import Frame, Silhouette
from gait_pd.nodes import topics
from gait_pd.nodes.base import Health
from gait_pd.nodes.convert import set_stamp
from gait_pd.nodes.order import End, InOrder
from gait_pd.nodes.settings import read_settings
from gait_pd.nodes.stage_node import Output, StageNode
from gait_pd.pose.settings import PoseSettings
from gait_pd.pose.stage import PoseStage
from gait_pd.sources.images import from_compressed, from_image, mask_fields


class PoseNode(StageNode):
    """Subscribes only during a session, so that idling costs neither pose work nor image transport."""

    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, PoseSettings)
        self.output = Output(self, topics.KEYPOINTS, self.view)
        self._silhouettes = self.advertise(topics.SILHOUETTE, self.view)
        self._images = self.follow(topics.IMAGE, self._on_image, self.view, [CompressedImage], self.in_session)
        self._order: InOrder[Frame] = InOrder()
        self._corrupt = 0

    def make_stage(self) -> PoseStage:
        return PoseStage(self._settings)

    def session_changed(self) -> None:
        self.stage.flush()  # the networks stay loaded, and the recovery node ends the stream
        self.streaming = False
        self._order.reset()

    def publish(self, item: Any) -> None:
        if isinstance(item, Silhouette):
            self._silhouettes.publish(set_stamp(Image(**mask_fields(item)), item.stamp_ns))
            return
        super().publish(item)
        if not isinstance(item, End):
            self.note_latency(item.stamp_ns)

    def tick(self, health: Health) -> None:
        super().tick(health)
        health.values.update(corrupt=self._corrupt, out_of_order=self._order.late)
        self.check_input(self._images, health, self.view)

    def _on_image(self, message: Any) -> None:
        if isinstance(message, Image) and message.encoding == topics.END_OF_IMAGES:
            self.feed(End())
            self._order.reset()
            return
        try:
            frame = (from_image if isinstance(message, Image) else from_compressed)(message, self.view)
        except InputError as error:
            self._corrupt += 1
            self.notice("corrupt", str(error))
            return
        self.stage.silhouette = self._settings.silhouette or self._silhouettes.get_subscription_count() > 0
        if not (items := self._order.push(frame.stamp_ns, frame)):
            self.notice("order", f"stamps on {self._images.topic} repeat or go back; those images are left out")
        for item in items:
            self.feed(item)
