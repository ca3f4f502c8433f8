"""What the classifier and the assessment conclude."""

from dataclasses import dataclass, field
from math import nan

from gait_pd.items.person import Person
from gait_pd.items.walk import Episode, Quality, Scale, Segment, Step

# A bundle's probabilities are calibrated for even prior odds. Alone, it flags from FLAG_AT and clears up to CLEAR_AT.
FLAG_AT, CLEAR_AT = 0.8, 0.2


@dataclass(frozen=True)
class Classification:
    """One model's output for one stretch of movement."""

    stamp_ns: int
    track_id: int
    model: str  # the bundle's name
    version: str  # a digest of the bundle's files
    task: str  # such as "parkinson" or "fall_history"
    unit: str  # "cycle", "clip", "turn", "sit_to_stand" or "walk"
    start_s: float
    end_s: float
    probability: float = nan  # of a yes-or-no task
    value: float = nan  # of a graded task
    novelty: float = nan  # above 1, the input is unlike the training data
    simulated: bool = False  # the model was trained on simulated data
    drivers: tuple[str, ...] = ()  # the measures that weighed most, strongest first
    samples: int = 1  # how many stretches are pooled in it
    source: str = ""  # the shipped name or folder that the bundle was loaded by
    # Of a flag from this model alone (a pooled probability of FLAG_AT or more), on people that it did not see.
    sensitivity: float = nan
    specificity: float = nan


@dataclass(frozen=True, eq=False)
class ClassifiedSegment:
    segment: Segment
    classifications: tuple[Classification, ...]


@dataclass(frozen=True)
class Measure:
    name: str  # ends in its unit
    value: float = nan
    uncertainty: float = nan  # half-width of the 95% interval
    reason: str = ""  # why there is no value


@dataclass(frozen=True)
class Curve:
    """A joint angle over the gait cycle, pooled over a walk, at evenly spaced phases."""

    joint: str  # "hip" or "knee"
    side: str
    cycles: int
    mean_deg: tuple[float, ...]
    sd_deg: tuple[float, ...]


@dataclass(frozen=True)
class Screening:
    label: str = "inconclusive"  # or "parkinsonian" or "not_parkinsonian"
    probability: float = nan
    reason: str = ""  # why it is inconclusive
    drivers: tuple[str, ...] = ()
    models: tuple[str, ...] = ()  # "name@version" of each model behind it
    sensitivity: float = nan  # of a flag, on people that the models did not see
    specificity: float = nan
    simulated: bool = False


@dataclass(frozen=True)
class Assessment:
    """One person's walk, pooled."""

    stamp_ns: int  # of its last image
    origin_ns: int
    track_id: int
    status: str  # as in Quality
    person: Person = field(default_factory=Person)
    steps: tuple[Step, ...] = ()
    episodes: tuple[Episode, ...] = ()
    measures: tuple[Measure, ...] = ()
    curves: tuple[Curve, ...] = ()
    findings: tuple[Classification, ...] = ()  # one for each model and task, pooled over the walk
    screening: Screening = Screening()
    quality: Quality = field(default_factory=Quality)
    scale: Scale = field(default_factory=Scale)

    def measure(self, name: str) -> Measure:
        return next(
            (measure for measure in self.measures if measure.name == name), Measure(name, reason="not measured")
        )
