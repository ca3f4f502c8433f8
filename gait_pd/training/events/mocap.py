"""Motion capture with labelled gait events, from the two public C3D collections of docs/data.md."""

from dataclasses import dataclass
from pathlib import Path

import ezc3d
import numpy as np

from gait_pd.sources.table import read_table
from gait_pd.steps.body import HIP
from gait_pd.steps.events import STRIKE, TOE_OFF

# For each of body.PARTS, the markers whose mean stands for it; `?` is L or R.
_SCHREIBER = "?_SAE", "?_HLE ?_HME", "?_RSP ?_UHE", "?_FTC", "?_FLE", "?_FAL", "?_FCC", "?_FM1 ?_FM5"
_SHIDA = "?SHO", "?EL ?EM", "?WL ?WM", "?.GTR", "?.Knee", "?.Ankle", "?.Heel", "?.MT1 ?.MT5"


@dataclass(frozen=True, eq=False)
class Motion:
    """A walk along +x with z up."""

    time_s: np.ndarray
    points_m: np.ndarray  # (frames, PARTS, side, 3)
    events: np.ndarray  # rows of time, kind and side, in time order
    height_m: float
    subject: str = ""
    group: str = ""


def read_trials(folder: Path) -> list[Motion]:
    """The trials that `folder`/subjects.csv lists by file, height_m and group."""
    rows = read_table(folder / "subjects.csv", ["file", "height_m", "group"])
    return [_read_trial(folder / row.text("file"), row.number("height_m"), row.text("group")) for row in rows]


def _read_trial(path: Path, height_m: float, group: str) -> Motion:
    file = ezc3d.c3d(str(path))
    point, event = file["parameters"]["POINT"], file["parameters"]["EVENT"]
    markers = dict(zip(point["LABELS"]["value"], file["data"]["points"][:3].transpose(1, 2, 0) / 1000, strict=False))
    shida = "L.Heel" in markers
    parts = [
        [np.mean([markers[name] for name in names.replace("?", letter).split()], axis=0) for letter in "LR"]
        for names in (_SHIDA if shida else _SCHREIBER)
    ]
    x, y, z = np.array(parts).transpose(3, 2, 0, 1)
    floor, up = (x - 1j * z, y) if shida else (x + 1j * y, z)
    pelvis = floor[:, HIP].mean(axis=1)
    floor[:, HIP] = (floor[:, HIP] + pelvis[:, None]) / 2  # the joints lie halfway in from the skin
    floor = (floor - pelvis.mean()) * np.exp(-1j * np.angle(pelvis[-1] - pelvis[0]))
    labels = zip(event["TIMES"]["value"][1], event["LABELS"]["value"], event["CONTEXTS"]["value"], strict=True)
    events = [
        (time_s, STRIKE if "Strike" in label or "HS" in context else TOE_OFF, context[0] == "R")
        for time_s, label, context in labels
    ]
    time_s = np.arange(len(up)) / point["RATE"]["value"][0]
    subject = path.stem.removeprefix("figshare_pd_").split("_")[0]
    points_m = np.stack([floor.real, floor.imag, up], axis=-1)
    return Motion(time_s, points_m, np.array(sorted(events), float), height_m, subject, group)
