"""The assessment stage: one walk's segments, pooled into measures, findings and a verdict."""

from dataclasses import dataclass, field, replace

from gait_pd.items.keypoints import NOBODY, Clip
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, Classification, ClassifiedSegment
from gait_pd.items.walk import Episode, Segment, Step
from gait_pd.measures.curves import CurvePool
from gait_pd.measures.pool import measure_walk
from gait_pd.screening.findings import pool_findings
from gait_pd.screening.settings import AssessmentSettings
from gait_pd.screening.verdict import screen

# Steps, episodes and classifications held for one assessment: over an hour of walking. A longer walk gives several.
MAX_HELD = 20_000
LOST_START = "the start of the walk was lost"
LOST_END = "part of the walk was lost"


@dataclass
class _Walk:
    latest: Segment  # without its frames
    track_id: int = NOBODY
    broken: str = ""
    steps: list[Step] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)
    classifications: list[Classification] = field(default_factory=list)
    curves: CurvePool = field(default_factory=CurvePool)

    def goes_on_with(self, segment: Segment) -> bool:
        one_person = len({self.track_id, segment.track_id} - {NOBODY}) <= 1
        return one_person and (segment.origin_ns, segment.index) == (self.latest.origin_ns, self.latest.index + 1)

    def add(self, item: ClassifiedSegment) -> None:
        segment = item.segment
        self.latest = replace(segment, lateral=Clip(), frontal=Clip())
        self.track_id = self.track_id if segment.track_id == NOBODY else segment.track_id
        self.broken = self.broken or segment.quality.broken
        self.steps += segment.steps
        self.episodes += segment.episodes
        self.classifications += item.classifications
        self.curves.add(segment.cycles)

    def held(self) -> int:
        return len(self.steps) + len(self.episodes) + len(self.classifications)


class AssessmentStage:
    """Gives an assessment when a walk ends.

    Segments are pooled only while they follow each other without a gap, since what comes after a gap may be
    another person. Both sides of a gap are broken walks: they keep their measures and get no verdict.
    """

    def __init__(self, settings: AssessmentSettings, person: Person) -> None:
        self._settings = settings
        self._person = person
        self._walk: _Walk | None = None

    @property
    def usable_steps(self) -> int:
        """Of the walk in progress, the steps that count towards its measures."""
        return sum(not step.excluded for step in self._walk.steps) if self._walk else 0

    def mark_broken(self, reason: str) -> None:
        """Deny the walk in progress a verdict, for a fault that only the caller can see."""
        if self._walk:
            self._walk.broken = self._walk.broken or reason

    def push(self, item: ClassifiedSegment) -> list[Assessment]:
        segment = item.segment
        done = self.flush() if self._walk and not self._walk.goes_on_with(segment) else []
        walk = self._walk = self._walk or _Walk(segment, broken=LOST_START if segment.index else "")
        walk.add(item)
        if segment.last:
            self._walk = None
        elif walk.held() >= MAX_HELD:
            self._walk = _Walk(walk.latest, walk.track_id, walk.broken)
        else:
            return done
        return [*done, self._assess(walk)]

    def flush(self) -> list[Assessment]:
        """End the stream. A walk still in progress never got its last segment, so it is broken."""
        self.mark_broken(LOST_END)
        walk, self._walk = self._walk, None
        return [self._assess(walk)] if walk else []

    def _assess(self, walk: _Walk) -> Assessment:
        latest = walk.latest
        assessment = Assessment(
            stamp_ns=latest.stamp_ns,
            origin_ns=latest.origin_ns,
            track_id=walk.track_id,
            status=latest.quality.status,
            person=self._person,
            steps=tuple(walk.steps),
            episodes=tuple(walk.episodes),
            measures=measure_walk(walk.steps, walk.episodes, latest.scale),
            curves=walk.curves.curves(),
            findings=pool_findings(walk.classifications),
            quality=replace(latest.quality, broken=walk.broken),
            scale=latest.scale,
        )
        return replace(assessment, screening=screen(assessment, self._settings))
