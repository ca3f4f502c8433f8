"""What a model is asked to predict, and how each answer is read from a cohort table."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from math import nan

from gait_pd.sources.cohort import word
from gait_pd.sources.table import Row

_PARKINSON = r"(idiopathic_)?parkinson(_?s)?(_disease)?|i?pd|pwpd?|1(_0)?|yes|true"
_NEGATED = r"(no|non|not)_.*"


@dataclass(frozen=True)
class Task:
    name: str  # also the name of the network's output
    read: Callable[[Row], float]  # 1 or 0, or the grade; NaN if the row does not say
    graded: bool = False


def yes_or_no(column: str, yes: str = "yes|y|true|1", no: str = "no|n|false|0") -> Callable[[Row], float]:
    """Read a column whose words, in any case, match the regular expression `yes` or `no`."""

    def read(row: Row) -> float:
        text = word(row, column)
        if text and not re.fullmatch(f"{yes}|{no}", text):
            raise row.error(f"{column} is {row.text(column)!r}; choose from {f'{yes}|{no}'.replace('|', ', ')}")
        return float(bool(re.fullmatch(yes, text))) if text else nan

    return read


def has_parkinson(row: Row) -> float:
    """Every other diagnosis is a negative, so a word that may be a misspelt or qualified Parkinson's is refused."""
    text = word(row, "diagnosis")
    if re.fullmatch(_PARKINSON, text):
        return 1.0
    doubtful = any(part == "pd" or SequenceMatcher(None, part, "parkinson").ratio() > 0.6 for part in text.split("_"))
    if doubtful and not re.fullmatch(_NEGATED, text):
        raise row.error(f"diagnosis is {row.text('diagnosis')!r}; write parkinson, or a word unlike it for all others")
    return 0.0 if text else nan


PARKINSON = Task("parkinson", has_parkinson)
