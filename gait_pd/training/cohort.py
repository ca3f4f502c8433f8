"""From a cohort table to a data set, through the same stages that run live."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from gait_pd.errors import InputError
from gait_pd.items.frame import Silhouette
from gait_pd.items.keypoints import LATERAL, Clip, Keypoints
from gait_pd.items.walk import Segment, Step
from gait_pd.parameters import Settings
from gait_pd.pipeline import Config, Item, recovered, segments
from gait_pd.screening.history import History, Sample, stack
from gait_pd.screening.kinds import find_kind, needs_silhouettes
from gait_pd.sources.cohort import Entry, read_cohort, word
from gait_pd.training.baselines import recording_features
from gait_pd.training.dataset import Dataset
from gait_pd.training.kinds import find_recipe
from gait_pd.training.poses import default_cache, digest, posed


class Recording:
    """One row of a cohort, and its recording at each depth of the pipeline."""

    def __init__(self, entry: Entry, config: Config, cache: Path) -> None:
        self.entry, self.row, self.person = entry, entry.row, entry.person
        self.steps: list[Step] = []  # the subject's, once `histories` has run
        self._config, self._cache = config, cache

    def items(self) -> list[Item]:
        """The items as read, with poses in place of frames."""
        return self._items

    def clip(self) -> Clip:
        """The whole lateral view, after recovery."""
        return _lateral_clip(list(recovered(self._items, self._config)))

    def histories(self) -> Iterator[History]:
        """The history after each segment, as the classifier has it. Only the person with the most steps is kept."""
        items = list(segments(self._items, self._config, self.person))
        steps, frames = defaultdict[int, list[Step]](list), Counter[int]()
        for item in items:
            if isinstance(item, Segment):
                steps[item.track_id] += [step for step in item.steps if not step.excluded]
                frames[item.track_id] += int(item.lateral.state.any(axis=1).sum())
        subject = max(frames, key=lambda track: (len(steps[track]), frames[track]), default=0)
        self.steps, history = steps[subject], History(self.person)
        for item in items:
            history.add(item)
            if not isinstance(item, Silhouette) and item.track_id == subject:
                yield history

    @cached_property
    def _items(self) -> list[Item]:
        if not self.entry.inputs:
            raise InputError("the row names no recording")
        items, notes = posed(self.entry.inputs, self._config, self._cache)
        for note in notes:
            _say(f"{self.entry.name}: {note}")
        return items


def load_dataset(
    path: Path, kind: str, options: Settings, config: Config | None = None, cache: Path | None = None
) -> Dataset:
    """Every labelled row's samples. A fault in the table stops the run; a row whose file is unusable is skipped."""
    recipe, config = find_recipe(kind), config or Config()
    config = replace(config, pose=replace(config.pose, silhouette=needs_silhouettes(kind, options)))
    entries, tasks = read_cohort(path, recordings=not hasattr(recipe, "read")), recipe.tasks(options)
    answers = [(entry, {task.name: task.read(entry.row) for task in tasks}) for entry in entries]
    answers = [(entry, labels) for entry, labels in answers if np.isfinite(list(labels.values())).any()]
    if not answers:
        raise InputError(f"{path} has no label for {' or '.join(task.name for task in tasks)}; see docs/training.md")
    if len(answers) < len(entries):
        _say(f"skipped {len(entries) - len(answers)} rows without a label")
    samples: list[Sample] = []
    rows: list[dict[str, Any]] = []
    seen: dict[str, Entry] = {}
    skipped = 0
    for entry, labels in tqdm(answers, "Reading", unit="recording", leave=False, disable=None):
        recording = Recording(entry, config, cache or default_cache())
        try:
            found, facts = _read(recording, kind, options)
            if facts["digest"] and (first := seen.setdefault(facts["digest"], entry)) is not entry:
                raise InputError(f"it is a copy of {first.name}, on line {first.row.line}")
        except (InputError, OSError) as error:
            _say(f"skipped {entry.name}: {error}")
            skipped += 1
            continue
        samples += found
        rows += [{"labels": labels, **facts, **_sample_facts(sample, recording.steps)} for sample in found]
    if not samples:
        raise InputError(f"no recording in {path} gave {kind} a sample")
    labels = {task.name: np.array([row["labels"][task.name] for row in rows], np.float32) for task in tasks}
    info = {name: np.array([row[name] for row in rows]) for name in rows[0] if name != "labels"}
    return Dataset(stack(samples), labels, info, skipped)


def _read(recording: Recording, kind: str, options: Settings) -> tuple[list[Sample], dict[str, Any]]:
    recipe, entry = find_recipe(kind), recording.entry
    if hasattr(recipe, "read"):
        samples = list(recipe.read(recording, options))
    else:
        samples = [one for history in recording.histories() for one in find_kind(kind).samples(history, options)]
    if not samples:
        raise InputError(f"it holds nothing that {kind} can use")
    return samples, {
        "subject": entry.subject,
        "site": word(entry.row, "site"),
        "recording": entry.name,
        "digest": digest([entry.inputs.lateral]) if entry.inputs else "",
        "diagnosis": word(entry.row, "diagnosis"),
        "age_y": entry.person.age_y or nan,
        "speed_mps": entry.row.number("speed_mps"),
        **recording_features(_lateral_clip(recording.items() if entry.inputs else [])),
    }


def _sample_facts(sample: Sample, steps: Sequence[Step]) -> dict[str, Any]:
    """The speed of a turn or a transfer is the inverse of its duration; any other sample has its walk's."""
    speeds = [step.step_length_statures / step.step_time_s for step in steps if step.step_length_statures > 0]
    if sample.unit in ("turn", "sit_to_stand"):
        speeds = [1 / max(sample.end_s - sample.start_s, 0.1)]
    speed = float(np.median(speeds)) if speeds else nan
    return {"unit": sample.unit, "start_s": sample.start_s, "end_s": sample.end_s, "speed": speed}


def _lateral_clip(items: Sequence[Item]) -> Clip:
    frames = [item for item in items if isinstance(item, Keypoints) and item.view == LATERAL]
    return Clip.of(frames, frames[0].stamp_ns if frames else 0)


def _say(text: str) -> None:
    tqdm.write(" ".join(text.split()), sys.stderr)
