"""The stages chained in one process: the offline twin of the node graph."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from gait_pd.items.camera import Camera, Odometry
from gait_pd.items.frame import Frame, Silhouette
from gait_pd.items.keypoints import LATERAL, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, ClassifiedSegment
from gait_pd.items.stream import Item
from gait_pd.items.walk import Segment
from gait_pd.pose.settings import PoseSettings
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.stage import RecoveryStage
from gait_pd.screening.assessment import AssessmentStage
from gait_pd.screening.classifier import ClassifierStage
from gait_pd.screening.settings import AssessmentSettings, ClassifierSettings
from gait_pd.stage import Stage
from gait_pd.steps.settings import StepsSettings
from gait_pd.steps.stage import StepsStage

Watcher = Callable[[Keypoints], None]


@dataclass(frozen=True)
class Config:
    """Every stage's settings, under the name of its node."""

    pose: PoseSettings = field(default_factory=PoseSettings)
    recovery: RecoverySettings = field(default_factory=RecoverySettings)
    steps: StepsSettings = field(default_factory=StepsSettings)
    classifier: ClassifierSettings = field(default_factory=ClassifierSettings)
    assessment: AssessmentSettings = field(default_factory=AssessmentSettings)


def with_poses(items: Iterable[Item], config: Config) -> Iterator[Item]:
    """Replace each frame by its keypoints and, if asked for, its silhouette."""

    def make() -> Stage:
        from gait_pd.pose.stage import PoseStage  # keypoint files need none of its libraries

        return PoseStage(config.pose)

    return _through(make, items, (Frame,), each_view=True)


def recovered(items: Iterable[Item], config: Config) -> Iterator[Item]:
    """Run `with_poses`, then repair and recover the keypoints."""
    return _through(lambda: RecoveryStage(config.recovery), with_poses(items, config), (Keypoints,), each_view=True)


def segments(
    items: Iterable[Item], config: Config, person: Person, watch: Watcher | None = None
) -> Iterator[Segment | Silhouette]:
    """Run `recovered`, then find the steps. `watch` is shown the recovered lateral keypoints."""
    items = recovered(items, config)
    if watch:
        items = _watched(items, watch)
    return _through(lambda: StepsStage(config.steps, person), items, (Keypoints, Camera, Odometry))


def assessments(
    items: Iterable[Item], config: Config, person: Person, watch: Watcher | None = None
) -> Iterator[Assessment]:
    """Run every stage, and give one assessment for each walk."""
    classifier = ClassifierStage(config.classifier, person)
    if classifier.needs_silhouettes:
        config = replace(config, pose=replace(config.pose, silhouette=True))
    classified = _through(lambda: classifier, segments(items, config, person, watch), (Segment, Silhouette))
    return _through(lambda: AssessmentStage(config.assessment, person), classified, (ClassifiedSegment,))


def _watched(items: Iterable[Item], watch: Watcher) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Keypoints) and item.view == LATERAL:
            watch(item)
        yield item


def _through(
    make: Callable[[], Stage], items: Iterable[Any], takes: tuple[type, ...], each_view: bool = False
) -> Iterator[Any]:
    """Feed a stage the items of the types that it takes, and pass the others by."""
    stages: dict[str, Stage] = {}
    for item in items:
        if isinstance(item, takes):
            key = item.view if each_view else ""  # type: ignore[attr-defined]
            if key not in stages:
                stages[key] = make()
            yield from stages[key].push(item)
        else:
            yield item
    for stage in stages.values():
        yield from stage.flush()
