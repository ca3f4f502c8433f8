"""Cohort tables: a row for each recording, with its subject, its files and what is known of the walker."""

import math
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gait_pd.errors import InputError
from gait_pd.items.person import Person, height_in_metres
from gait_pd.sources.points import FRAME_RATES_HZ
from gait_pd.sources.recording import Inputs
from gait_pd.sources.table import Row, column_name, read_table

MAX_ROWS = 100_000
_UNKNOWN = r"|n_?a|nan|null|unknown|missing"
_NUMBERS = {
    "height_m": ("height_m", "height_cm", "height"),
    "age_y": ("age_y", "age_years", "age"),
    "weight_kg": ("weight_kg", "weight"),
    "shoe_size_eu": ("shoe_size_eu", "shoe_size"),
}
_YES_OR_NO = {"y": "yes", "true": "yes", "1": "yes", "n": "no", "false": "no", "0": "no"}
_WORDS = {
    "sex": {"female": "f", "woman": "f", "male": "m", "man": "m"},
    "walking_aid": {"no": "none", "cane": "stick", "walker": "frame", "rollator": "frame"},
    "medication": {"no": "none"},
    "fell_last_year": _YES_OR_NO,
    "froze_last_month": _YES_OR_NO,
}


@dataclass(frozen=True)
class Entry:
    row: Row
    subject: str  # in lower case, so that P01 and p01 are one person
    name: str  # the recording as the table gives it, or else the row's line
    inputs: Inputs | None  # None if the row names no recording
    person: Person


def read_cohort(path: Path, recordings: bool = True) -> list[Entry]:
    """Files are relative to the table. Without `recordings`, the table may hold measures instead."""
    rows = list(islice(read_table(path, ["subject", "lateral|recording"][: 1 + recordings]), MAX_ROWS + 1))
    if not 0 < len(rows) <= MAX_ROWS:
        raise InputError(f"{path} has {f'more than the limit of {MAX_ROWS}' if rows else 'no'} rows")
    return [_entry(row) for row in rows]


def word(row: Row, column: str) -> str:
    """A cell in lower case, with underscores between its words; empty if it says that the answer is unknown."""
    text = column_name(row.text(column).lower())
    return "" if re.fullmatch(_UNKNOWN, text) else text


def _entry(row: Row) -> Entry:
    def file(column: str) -> Path | None:
        return row.path.parent / row.text(column).replace("\\", "/") if row.text(column) else None

    if not row.text("subject"):
        raise row.error("subject is empty")
    column = "lateral" if row.text("lateral") else "recording"
    fps = 0.0 if math.isnan(row.number("fps")) else row.number("fps")
    if fps and not FRAME_RATES_HZ[0] <= fps <= FRAME_RATES_HZ[1]:
        raise row.error(f"fps is {fps:g}; it must be from {FRAME_RATES_HZ[0]:g} to {FRAME_RATES_HZ[1]:g}")
    lateral = file(column)
    inputs = Inputs(lateral, file("frontal"), file("lateral_camera"), file("frontal_camera"), fps) if lateral else None
    return Entry(row, row.text("subject").casefold(), row.text(column) or f"line {row.line}", inputs, _person(row))


def _person(row: Row) -> Person:
    values: dict = {name: others.get(word(row, name), word(row, name)) for name, others in _WORDS.items()}
    for name, columns in _NUMBERS.items():
        values[name] = next((number for column in columns if not math.isnan(number := row.number(column))), 0.0)
    values["height_m"] = height_in_metres(values["height_m"])
    try:
        return Person(**values)
    except InputError as error:
        raise row.error(str(error)) from None
