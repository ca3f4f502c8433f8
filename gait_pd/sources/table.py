"""CSV tables as spreadsheets and editors save them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gait_pd.errors import InputError

MAX_BYTES = 1_000_000_000
_TITLE_LINES = 50
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


@dataclass(frozen=True, slots=True)
class Row:
    """One line of a table. Columns go by their `column_name`; one that the table lacks reads as empty."""

    path: Path
    line: int
    cells: dict[str, str]
    separator: str

    def text(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def number(self, column: str) -> float:
        """The cell as a number, with a decimal point or comma; NaN if it is blank."""
        text = self.text(column)
        if text.lower() in _BLANKS:
            return math.nan
        try:
            return float(text)
        except ValueError:
            digits = re.sub(r"[\s']", "", text).replace("\N{MINUS SIGN}", "-")
        if self.separator == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", digits):
            raise self.error(f"{column} is {text!r}, where the comma may mark decimals or thousands; use a point")
        if digits.rfind(",") > digits.rfind("."):
            digits = digits.replace(".", "").replace(",", ".")
        try:
            return float(digits.replace(",", ""))
        except ValueError:
            raise self.error(f"{column} is {text[:40]!r}, which is not a number") from None

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}")


def column_name(heading: str) -> str:
    """`Height (m)`, `heightM` and `HEIGHT_M` are all `height_m`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def read_table(path: Path, required: Sequence[str], expected: str = "") -> Iterator[Row]:
    """Yield the rows that are not empty.

    The header is the first line that has a column for each regular expression in `required`, such
    as "lateral|recording". `expected` words that for the error, if the expressions do not.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB for a table")
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = _find_header(list(islice(file, _TITLE_LINES)), required)
            if header is None:
                wanted = expected or " and ".join(pattern.replace("|", " or ") for pattern in required)
                raise InputError(f"{path} has no header with the columns {wanted}")
            start, separator, columns = header
            if repeated := next((name for name in columns if name and columns.count(name) > 1), None):
                raise InputError(f"{path} has two columns named {repeated}")
            file.seek(0)
            reader = csv.reader(islice(file, start + 1, None), delimiter=separator, skipinitialspace=True, strict=True)
            for cells in reader:
                row = Row(path, start + 1 + reader.line_num, dict(zip(columns, cells, strict=False)), separator)
                if "".join(cells[len(columns) :]).strip():
                    raise row.error(f"it has {len(cells)} cells, and the header {len(columns)}")
                if "".join(cells).strip() and not _is_header(cells, columns):
                    yield row
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
    except (OSError, csv.Error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def _find_header(lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]] | None:
    for number, line in enumerate(lines):
        for separator in ",;\t|":
            columns = [column_name(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
            if all(any(re.fullmatch(pattern, name) for name in columns) for pattern in required):
                return number, separator, columns
    return None


def _is_header(cells: list[str], columns: list[str]) -> bool:
    """Whether the header comes again, as it does where files were joined."""
    return all(column_name(cell) == name for cell, name in zip(cells, columns, strict=False))
