"""Model bundles: folders of plain data, so that loading one runs no code.

| File | Holds |
|---|---|
| bundle.json | The format version, the kind and its options, each task's calibration, and the figures |
| network.onnx | The network with its normalisation, if the kind has one |
| arrays.npz | The novelty score's statistics, and any other arrays of the kind |
| card.md | The data, terms, protocol and figures, for people |
"""

import hashlib
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.results import Classification
from gait_pd.parameters import Settings
from gait_pd.runtime import Network
from gait_pd.screening.findings import from_log_odds
from gait_pd.screening.history import Arrays, History, Sample, stack
from gait_pd.screening.kinds import find_kind

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "models"
MANIFEST, NETWORK, ARRAYS, CARD = "bundle.json", "network.onnx", "arrays.npz", "card.md"
_MAX_ARRAY_BYTES = 200_000_000


@dataclass(frozen=True)
class Head:
    """One task of a model. A yes-or-no task's probability, at even prior odds, is that of slope * logit + intercept."""

    name: str
    graded: bool = False
    slope: float = 1.0
    intercept: float = 0.0
    # Of a recording's flag at FLAG_AT, on people that the model did not see; None if that was not measured.
    sensitivity: float | None = None
    specificity: float | None = None


@dataclass(frozen=True, eq=False)
class Bundle:
    source: str  # the shipped name or the folder that it was loaded by
    folder: Path
    name: str
    version: str  # a digest of the files that decide its output
    kind: str
    options: Settings
    tasks: tuple[Head, ...]
    simulated: bool
    arrays: Arrays
    figures: dict[str, Any]
    trained_on: frozenset[str]  # digests of the training recordings

    @cached_property
    def network(self) -> Network:
        try:
            return Network(self.folder / NETWORK)
        except Exception as error:  # the runtime's errors share no narrower base
            raise InputError(f"cannot load {self.folder / NETWORK}: {str(error).splitlines()[0]}") from None

    @property
    def device(self) -> str:
        """Loads the network, which only a kind that predicts by itself may lack."""
        plain = hasattr(find_kind(self.kind), "predict") and not (self.folder / NETWORK).exists()
        return "cpu" if plain else self.network.device

    def predict(self, inputs: Arrays) -> dict[str, Any]:
        """For a batch, each task's probability or value, the novelty, and the drivers if the kind names them."""
        kind = find_kind(self.kind)
        outputs = kind.predict(self, inputs) if hasattr(kind, "predict") else self.network(**inputs)
        return calibrated(outputs, self.tasks, self.arrays)

    def classify(self, samples: Sequence[Sample], history: History) -> list[Classification]:
        if not samples:
            return []
        predictions, segment = self.predict(stack(samples)), history.segment
        return [
            Classification(
                _stamp_ns(history, sample.end_s),
                segment.track_id,
                self.name,
                self.version,
                task.name,
                sample.unit,
                sample.start_s,
                sample.end_s,
                probability=nan if task.graded else float(predictions[task.name][row]),
                value=float(predictions[task.name][row]) if task.graded else nan,
                novelty=float(predictions["novelty"][row]),
                simulated=self.simulated,
                drivers=tuple(predictions["drivers"][row]) if "drivers" in predictions else (),
                source=self.source,
                sensitivity=nan if task.sensitivity is None else task.sensitivity,
                specificity=nan if task.specificity is None else task.specificity,
            )
            for row, sample in enumerate(samples)
            for task in self.tasks
            if np.isfinite(predictions[task.name][row])
        ]


def calibrated(outputs: Mapping[str, Any], tasks: Sequence[Head], arrays: Arrays) -> dict[str, Any]:
    """Turn a model's logits into probabilities, and its features into a novelty."""
    result = {name: outputs[name] for name in ("novelty", "drivers") if name in outputs}
    for task in tasks:
        value = task.slope * np.asarray(outputs[task.name], float) + task.intercept
        result[task.name] = value if task.graded else from_log_odds(value)
    if "features" in outputs and "novelty_mean" in arrays:
        result["novelty"] = novelty(outputs["features"], arrays)
    return {"novelty": np.full(len(result[tasks[0].name]), nan), **result}


def novelty(features: np.ndarray, arrays: Arrays) -> np.ndarray:
    """The Mahalanobis distance from the training data, in units that few samples of unseen people exceed."""
    return np.linalg.norm((features - arrays["novelty_mean"]) @ arrays["novelty_whitening"], axis=-1)


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST}"))


def load_bundle(name: str | Path) -> Bundle:
    """Load a shipped bundle by its name, or any other by its folder."""
    folder = SHIPPED / name if name in shipped_names() else Path(name).expanduser()
    if not (folder / MANIFEST).is_file():
        shipped = ", ".join(shipped_names()) or "none"
        raise InputError(f"the model {str(name)!r} is neither a folder with a {MANIFEST} nor shipped ({shipped})")
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if (found := manifest["format_version"]) != FORMAT_VERSION:
            raise InputError(f"it has format version {found}, and this gait_pd reads {FORMAT_VERSION}")
        files = [folder / MANIFEST, *sorted(folder.glob("*.onnx")), *folder.glob(ARRAYS)]
        tasks = tuple(Head(**task) for task in manifest["tasks"])
        if not tasks or not np.isfinite([(task.slope, task.intercept) for task in tasks]).all():
            raise InputError("it has no calibrated task")
        return Bundle(
            str(name),
            folder,
            folder.resolve().name,
            hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12],
            manifest["kind"],
            find_kind(manifest["kind"]).Options().updated(manifest["options"]),
            tasks,
            bool(manifest["simulated"]),
            _read_arrays(folder / ARRAYS),
            manifest.get("figures", {}),
            frozenset(manifest.get("trained_on", ())),
        )
    except KeyError as error:
        raise InputError(f"cannot load the model {folder}: {MANIFEST} lacks {error}") from None
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot load the model {folder}: {error}") from None


def _read_arrays(path: Path) -> Arrays:
    if not path.exists():
        return {}
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_ARRAY_BYTES:
            raise InputError(f"{ARRAYS} holds more than the limit of {_MAX_ARRAY_BYTES // 10**6} MB")
    with np.load(path, allow_pickle=False) as file:
        return dict(file)


def _stamp_ns(history: History, time_s: float) -> int:
    """The stamp of the image nearest `time_s`."""
    frames_s = history.lateral.time_s
    if not len(frames_s):
        return history.segment.stamp_ns
    return history.segment.origin_ns + round(float(frames_s[np.abs(frames_s - time_s).argmin()]) * 1e9)
