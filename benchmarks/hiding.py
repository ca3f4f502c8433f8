"""What the recovery benchmarks share: the unseen people, and hiding a body part and filling it again."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gait_pd.recovery.filling import GATED, Filler
from gait_pd.recovery.gaps import PARTS, Gaps
from gait_pd.recovery.geometry import HIDDEN, pairs, stature_px
from gait_pd.skeleton import INDEX
from gait_pd.training.recovery.bundle import Options, write_networks
from gait_pd.training.recovery.examples import Walk

LENGTHS = (10, 20, 30, 40)  # frames at 30 a second
_OPTIONS = Options(steps=3000)  # half the shipped filler's
_BEFORE_S, _AFTER_S = 3.0, 0.8  # the least that the stage shows a method
# Points that would give a hidden part away.
_ALSO = {"body": [INDEX["neck"]], "hips": [INDEX["mid_hip"]], "legs": pairs("heel", "toe", "small_toe")}


def held_out(people: dict[str, list[Walk]], folder: Path) -> list[str]:
    """Two fifths of the people. Networks for the others are trained into `folder`, unless they are there.

    The gap filler's design was settled on the first fifth, which is therefore never tested on.
    """
    unseen = [name for number, name in enumerate(sorted(people)) if number % 5 in (1, 3)]
    if not (folder / GATED).exists():
        write_networks([walk for name in people if name not in unseen for walk in people[name]], folder, _OPTIONS)
    return unseen


@dataclass(frozen=True, eq=False)
class Case:
    """A stretch of a walk in which one part is hidden."""

    time_s: np.ndarray
    truth: np.ndarray
    xy: np.ndarray
    wanted: np.ndarray

    @classmethod
    def of(cls, walk: Walk, part: str, end_s: float, frames: int, after_s: float = _AFTER_S) -> "Case":
        start_s = end_s - frames / 30 + 1e-3
        rows = (walk.time_s > start_s - _BEFORE_S) & (walk.time_s <= end_s + after_s)
        time_s, truth = walk.time_s[rows], walk.xy[rows]
        gap = (time_s > start_s) & (time_s <= end_s)
        xy, wanted = truth.copy(), np.zeros(truth.shape, bool)
        xy[np.ix_(gap, PARTS[part] + _ALSO.get(part, []))] = HIDDEN
        wanted[np.ix_(gap, PARTS[part])] = True
        return cls(time_s, truth, xy, wanted & np.isfinite(xy[time_s <= start_s]).any(axis=0))

    def filled(self, filler: Filler) -> np.ndarray:
        gaps = Gaps.of(self.time_s, np.isnan(self.xy))
        return np.where(self.wanted, filler(gaps, self.xy, stature_px(self.time_s, self.xy), self.wanted), self.xy)


def print_table(title: str, columns: list[str], rows: dict[str, list[float]], digits: int) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.{digits}f}' for value in values)} |", flush=True)
