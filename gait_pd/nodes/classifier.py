"""The classifier node: segments and silhouettes in; classifications, alone and with their segments, out."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from gait_pd.items.keypoints import VIEWS
from gait_pd.items.results import ClassifiedSegment
from gait_pd.items.walk import Segment
from gait_pd.nodes import topics
from gait_pd.nodes.base import Health
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.nodes.order import End
from gait_pd.nodes.settings import read_settings
from gait_pd.nodes.stage_node import Output, StageNode
from gait_pd.screening.classifier import ClassifierStage
from gait_pd.screening.settings import ClassifierSettings


class ClassifierNode(StageNode):
    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, ClassifierSettings)
        self.output = Output(self, topics.CLASSIFIED)
        self._classifications = self.advertise(topics.CLASSIFICATION)
        self._segments = self.follow(topics.SEGMENTS, self._on_segment)
        self._silhouettes = [
            self.follow(topics.SILHOUETTE, partial(self._on_silhouette, view), view, wanted=self._needs_silhouettes)
            for view in VIEWS
        ]

    def make_stage(self) -> ClassifierStage:
        return ClassifierStage(self._settings, self.person)

    def publish(self, item: Any) -> None:
        for classification in item.classifications if isinstance(item, ClassifiedSegment) else ():
            self._classifications.publish(to_message(classification))
        super().publish(item)

    def tick(self, health: Health) -> None:
        super().tick(health)
        health.values["models"] = ", ".join(f"{bundle.name}@{bundle.version}" for bundle in self.stage.bundles)
        if trouble := self._segments.trouble(may_be_silent=True):
            health.errors.append(trouble)

    def _needs_silhouettes(self) -> bool:
        return self.stage is not None and self.stage.needs_silhouettes

    def _on_segment(self, message: Any) -> None:
        for source in self._silhouettes:
            source.drain()
        self.feed(End(message.flow.fault) if message.flow.end else from_message(Segment, message))

    def _on_silhouette(self, view: str, message: Any) -> None:
        from gait_pd.sources.images import to_silhouette  # most models need none of its libraries

        self.feed(to_silhouette(message, view))
