"""`gait-pd train --model recovery`: both gap-filling networks, from any cohort. It needs no labels."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from gait_pd.errors import InputError
from gait_pd.parameters import Settings, parameter
from gait_pd.pipeline import Config
from gait_pd.recovery.filling import FILLER, GATED
from gait_pd.recovery.recovgait import WINDOW
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.screening.bundle import CARD
from gait_pd.sources.cohort import Entry, read_cohort
from gait_pd.training.cohort import Recording
from gait_pd.training.export import export_onnx
from gait_pd.training.poses import default_cache
from gait_pd.training.recovery.examples import Walk, occluded_batch
from gait_pd.training.recovery.filler import train_filler
from gait_pd.training.recovery.gated import train_gated

_MIN_FRAMES = 30
_CARD = """# Gap filling

| File | Network | `recovery.method` |
|---|---|---|
| {filler} | Dilated convolutions over the whole body, {steps} steps | `network` |
| {gated} | RecovGait's gated initialiser | `recovgait`, `gated` |

**Data.** {recordings} recordings of {people} people. {about}

**Protocol.** Body parts are hidden at random, and the pose network's own points are the answers. No label is used.
The last checkpoint is kept. Seed {seed}.

**Figures.** `benchmarks/recovery.py` measures this recipe on unseen people; docs/recovery.md has the results.

**Limits.** A recovered point is an estimate, drawn towards ordinary walking. It cannot show what happened unseen.
"""


@dataclass(frozen=True)
class Options(Settings):
    steps: int = parameter(6000, "Batches that the gap filler is trained on.", limits=(1, 1_000_000))


def train(cohort: Path, out: Path, options: Options, seed: int = 0, about: str = "") -> None:
    if out.exists() and {path.name for path in out.iterdir()} - {FILLER, GATED, CARD}:
        raise InputError(f"{out} holds files and is not a recovery model; choose an empty or new folder")
    people = read_walks(cohort)
    walks = [walk for own in people.values() for walk in own]
    write_networks(walks, out, options, seed)
    facts = {"recordings": len(walks), "people": len(people), "about": about, "seed": seed}
    (out / CARD).write_text(_CARD.format(filler=FILLER, gated=GATED, steps=options.steps, **facts), encoding="utf-8")


def read_walks(cohort: Path) -> dict[str, list[Walk]]:
    """Each subject's recordings. One that is unusable is skipped."""
    people: dict[str, list[Walk]] = {}
    for entry in tqdm(read_cohort(cohort), "Reading", unit="recording", leave=False, disable=None):
        try:
            walk = read_walk(entry)
        except (InputError, OSError) as error:
            tqdm.write(f"skipped {entry.name}: {error}", sys.stderr)
        else:
            people.setdefault(entry.subject, []).append(walk)
    if not people:
        raise InputError(f"no recording in {cohort} shows a whole body")
    return people


def write_networks(walks: Sequence[Walk], out: Path, options: Options, seed: int = 0) -> None:
    out.mkdir(parents=True, exist_ok=True)
    gated = train_gated(walks, -(-options.steps // 3), seed)
    filler = train_filler(walks, options.steps, seed)
    batch = occluded_batch(walks, 2, np.random.default_rng(seed))
    example = {name: batch[name] for name in ("body", "travel")}
    export_onnx(filler, example, ["filled"], out / FILLER, {name: {0: "batch", 1: "grid"} for name in example})
    export_onnx(gated, {"window": np.eye(2, WINDOW, dtype=np.float32) / 100}, ["next"], out / GATED)


def read_walk(entry: Entry) -> Walk:
    """The lateral view, repaired but not filled."""
    clip = Recording(entry, Config(recovery=RecoverySettings(method="none")), default_cache()).clip()
    if (np.diff(clip.time_s) <= 0).any():
        raise InputError("its time repeats or runs backwards")
    walk = Walk.of(clip)
    if len(walk.whole) < _MIN_FRAMES:
        raise InputError(f"fewer than {_MIN_FRAMES} of its frames show the legs and the trunk")
    return walk
