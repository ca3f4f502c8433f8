"""One recording to analyse, and the one result that comes of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any

from gait_pd.document import to_document
from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, Screening
from gait_pd.items.walk import Scale
from gait_pd.measures.pool import measure_walk
from gait_pd.pipeline import Config, Watcher
from gait_pd.sources.recording import Inputs, Recording


@dataclass(frozen=True)
class Job:
    inputs: Inputs
    recording: Recording  # the inputs, opened and not yet read
    config: Config
    person: Person
    watch: Watcher | None  # wants the recovered lateral keypoints, in order


# Runs a job through the stages and gives every walk's assessment: in this process, or through the node graph.
Driver = Callable[[Job], Sequence[Assessment]]


@dataclass(frozen=True)
class Result:
    """The walk with the most usable steps. Others, which may be other people's, are never pooled with it."""

    assessment: Assessment
    other_walks: tuple[Assessment, ...]
    notes: tuple[str, ...]

    def document(self) -> dict[str, Any]:
        others = [to_document(walk) for walk in self.other_walks]
        return {**to_document(self.assessment), "notes": list(self.notes), "other_walks": others}


def run_job(job: Job, driver: Driver) -> Result:
    walks = list(driver(replace(job, person=replace(job.recording.person, **given(job.person)))))
    if not walks:
        raise InputError(f"{job.inputs.lateral} holds no frames that can be read")
    if not job.recording.true_proportions:
        walks = [_times_only(walk) for walk in walks]
    best = max(walks, key=_worth)
    others = tuple(walk for walk in walks if walk is not best and _worth(walk)[0])
    notes = list(job.recording.notes)
    if others:
        notes.append(
            f"the recording holds {len(others) + 1} separate walks, perhaps of different people; "
            "this is the one with the most steps"
        )
    if best.quality.frames_dropped:
        notes.append(f"{best.quality.frames_dropped} frames of this walk are missing from the recording")
    return Result(best, others, tuple(notes))


def given(values: Inputs | Person) -> dict[str, Any]:
    """The fields that are set."""
    return {name: value for name, value in vars(values).items() if value}


def _worth(walk: Assessment) -> tuple[int, int]:
    return sum(not step.excluded for step in walk.steps), walk.quality.frames_with_person


def _times_only(walk: Assessment) -> Assessment:
    """Withhold whatever depends on the picture's proportions."""
    reason = "the coordinates are normalised and the image size is unknown: give --image-size"
    units = "_m", "_statures", "_deg"
    blank: dict[str, Any] = {name: nan for step in walk.steps[:1] for name in vars(step) if name.endswith(units)}
    steps = tuple(replace(step, **blank) for step in walk.steps)
    scale = Scale(no_length=reason, no_width=reason)
    measures = measure_walk(steps, walk.episodes, scale)
    screening = Screening(reason=reason)
    return replace(walk, steps=steps, scale=scale, measures=measures, curves=(), findings=(), screening=screening)
