"""The public insole and walkway cohorts of docs/data.md, as tables of measures that `gait-pd train` reads.

`python -m gait_pd.training.public_tables DATA OUT` writes one for each cohort into the folder OUT.
"""

import csv
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from gait_pd.errors import InputError
from gait_pd.measures.series import Series
from gait_pd.screening.features import MEASURES
from gait_pd.sources.table import Row, read_table

Walk = dict[str, Any]
_COLUMNS = ("subject", "site", "device", "diagnosis", "sex", "age_y", "height_m", "speed_mps", *MEASURES)
_HEIGHTS_M = (1.3, 2.15)  # WearGait-PD has slips of the pen beyond these
_OUTLIER_SD = 3.5
_TIMES = ("step_time", "swing_time", "stance_time")


def write_walks(path: Path, walks: Iterable[Walk]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _COLUMNS, restval="")
        writer.writeheader()
        writer.writerows(walks)
    return path


def gaitpdb(folder: Path) -> Iterator[Walk]:
    """Foot contacts from insoles. They give no lengths, so step length is the listed speed times the step time."""
    contacts = defaultdict(list)
    for row in read_table(folder / "foot_contacts.csv", ["subject", "side", "heel_strike_s", "toe_off_s"]):
        contacts[row.text("subject")].append((row.number("heel_strike_s"), row.number("toe_off_s"), row.text("side")))
    for row in read_table(folder / "subjects.csv", ["subject", "site", "diagnosis"]):
        ordered = sorted(contacts[row.text("subject")])
        steps = [
            (side == "left", strike - other[0], strike - before[1], before[1] - before[0])
            for before, other, (strike, _, side) in zip(ordered, ordered[1:], ordered[2:], strict=False)
            if before[2] == side != other[2]
        ]
        yield (
            _person(row)
            | {"site": row.text("site"), "device": "insole"}
            | _timed(np.array(steps), row.number("speed_mps"))
        )


def weargait(folder: Path) -> Iterator[Walk]:
    """Walkway summaries at the preferred pace. Spreads pool both feet, so asymmetry's part is taken out of them.

    Its widths and its speed variability are of strides, not steps. They serve this device alone.
    """
    for row in read_table(folder / "walks.csv", ["subject", "diagnosis", "pace"]):
        if row.text("pace") != "preferred":
            continue
        walk = _person(row) | {"site": "weargait", "device": "walkway", "speed_mps": row.number("speed_mps")}
        for name, unit in (("step_length", "m"), ("step_time", "s"), ("swing_time", "s"), ("stance_time", "s")):
            mean, spread = row.number(f"{name}_{unit}"), row.number(f"{name}_sd_{unit}")
            asymmetry = abs(row.number(f"{name}_asi_pct")) / 100 * mean
            walk |= {f"{name}_{unit}": mean, f"{name}_asymmetry_{unit}": asymmetry}
            walk[f"{name}_variability_{unit}"] = max(spread**2 - asymmetry**2 / 4, 0.0) ** 0.5
        yield walk | {
            "step_velocity_mps": row.number("speed_mps"),
            "step_velocity_variability_mps": row.number("stride_velocity_sd_mps"),
            "step_width_m": row.number("stride_width_m"),
            "step_width_variability_m": row.number("stride_width_sd_m"),
        }


def gaitndd(folder: Path) -> Iterator[Walk]:
    """Strides from foot switches. They do not tell how a stride divides, so step time is half of it and no more."""
    diagnoses = {"control": "healthy", "park": "parkinson", "hunt": "huntington", "als": "als"}
    try:
        lines = [line.split() for line in (folder / "subject-description.txt").read_text("utf-8").splitlines()]
        people = [(cells, np.loadtxt(folder / f"{cells[0]}.ts")) for cells in lines[1:] if len(cells) >= 7]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {folder}: {error}") from None
    for (subject, _, age_y, height_m, _, sex, speed, *_), strides in people:
        steps = [(foot == 0, row[1 + foot] / 2, row[3 + foot], row[7 + foot]) for row in strides for foot in (0, 1)]
        walk = {"subject": subject, "diagnosis": diagnoses[subject.rstrip("0123456789")], "device": "foot_switch"}
        walk |= {"sex": sex, "age_y": age_y, "height_m": height_m}
        walk |= _timed(np.array(steps), nan if speed == "MISSING" else float(speed))
        yield walk | {"step_time_variability_s": nan, "step_time_asymmetry_s": nan}


def _person(row: Row) -> Walk:
    height_m = row.number("height_m")
    walk: Walk = {name: row.text(name) for name in ("subject", "diagnosis", "sex", "age_y")}
    return walk | {"height_m": height_m if _HEIGHTS_M[0] < height_m < _HEIGHTS_M[1] else nan}


def _timed(steps: np.ndarray, speed_mps: float) -> Walk:
    """From rows of (is left, step, swing and stance time). Turns show as times far from their side's median."""
    left, times, steady = steps[:, 0] == 1, steps[:, 1:], np.ones(len(steps), bool)
    for own in (left, ~left):
        distance = abs(times[own] - np.median(times[own], axis=0))
        steady[own] = (distance <= np.maximum(_OUTLIER_SD * 1.4826 * np.median(distance, axis=0), 0.03)).all(axis=1)
    walk = dict.fromkeys(("speed_mps", "step_velocity_mps"), speed_mps)
    for name, values in zip(_TIMES, times[steady].T, strict=True):
        series = Series(values, left[steady], noise=np.zeros(len(values)))
        measures = series.mean(f"{name}_s"), series.variability(f"{name}_variability_s")
        walk |= {one.name: one.value for one in (*measures, series.asymmetry(f"{name}_asymmetry_s"))}
    return walk | {"step_length_m": speed_mps * walk["step_time_s"]}


def main() -> None:
    parser = ArgumentParser(description="Write the public insole and walkway cohorts as tables of measures.")
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("out", type=Path, help="the folder for the tables")
    args = parser.parse_args()
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        for reader in (gaitpdb, weargait, gaitndd):
            print(write_walks(args.out / f"{reader.__name__}.csv", list(reader(args.data / reader.__name__))))
    except (InputError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
