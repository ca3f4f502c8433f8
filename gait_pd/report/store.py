"""Residents and their assessments, in one SQLite file that only its owner can read."""

import json
import os
import sqlite3
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gait_pd.document import from_document, to_document
from gait_pd.errors import InputError
from gait_pd.items.results import Assessment
from gait_pd.report.tables import walk_row
from gait_pd.report.trends import Visit, trend_values

FORMAT_VERSION = 1
MAX_PSEUDONYM = 40
_APPLICATION_ID = int.from_bytes(b"gait", "big")
# Ids are never used again, so that an old link cannot lead to someone else. The bulky columns have a table
# of their own, so that listing a resident's visits reads little.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS residents (id INTEGER PRIMARY KEY AUTOINCREMENT, pseudonym TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS assessments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, resident INTEGER NOT NULL REFERENCES residents ON DELETE CASCADE,
    recorded_at REAL NOT NULL, protocol TEXT NOT NULL, walking_aid TEXT NOT NULL, medication TEXT NOT NULL,
    label TEXT NOT NULL, models TEXT NOT NULL, trend_values TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS assessments_by_resident ON assessments (resident, recorded_at);
CREATE TABLE IF NOT EXISTS documents (
    assessment INTEGER PRIMARY KEY REFERENCES assessments ON DELETE CASCADE,
    walk_row BLOB NOT NULL, document BLOB NOT NULL);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Resident:
    id: int
    pseudonym: str
    assessments: int
    last_at: datetime | None


@dataclass(frozen=True)
class Record:
    id: int
    resident: Resident
    recorded_at: datetime
    protocol: str
    assessment: Assessment


def default_path() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "gait_pd" / "assessments.sqlite3"


class Store:
    """Every call is one transaction, on disk when it returns. Any thread or process may call."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        with self._open() as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.executescript(_SCHEMA)
            if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise InputError(f"{path} is some other program's database")
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
                raise InputError(f"{path} has format version {version}, and this gait_pd reads {FORMAT_VERSION}")
        path.chmod(0o600)

    def residents(self) -> list[Resident]:
        return sorted(self._residents("TRUE"), key=lambda resident: resident.pseudonym.casefold())

    def resident(self, resident_id: int) -> Resident | None:
        return next(iter(self._residents("r.id = ?", resident_id)), None)

    def find(self, pseudonym: str) -> int | None:
        """The id of the resident with this pseudonym, whatever its letter case."""
        with self._open() as database:
            return _find(database, pseudonym)

    def add(self, pseudonym: str) -> int:
        """The id of this resident, who is added if new."""
        name = _tidy(pseudonym)
        if not 0 < len(name) <= MAX_PSEUDONYM or not name.isprintable():
            raise InputError(f"a pseudonym needs 1 to {MAX_PSEUDONYM} printable characters")
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            insert = "INSERT INTO residents (pseudonym) VALUES (?) RETURNING id"
            return _find(database, name) or database.execute(insert, (name,)).fetchone()[0]

    def save(self, resident_id: int, recorded_at: datetime, protocol: str, assessment: Assessment) -> int:
        with self._open() as database:
            row = resident_id, recorded_at.timestamp(), protocol, *_summary(assessment)
            insert = "INSERT INTO assessments VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
            (record_id,) = database.execute(insert, row).fetchone()
            database.execute("INSERT INTO documents VALUES (?, ?, ?)", (record_id, *_documents(assessment)))
        return record_id

    def replace(self, record_id: int, assessment: Assessment) -> None:
        with self._open() as database:
            columns = "walking_aid = ?, medication = ?, label = ?, models = ?, trend_values = ?"
            database.execute(f"UPDATE assessments SET {columns} WHERE id = ?", (*_summary(assessment), record_id))
            update = "UPDATE documents SET walk_row = ?, document = ? WHERE assessment = ?"
            database.execute(update, (*_documents(assessment), record_id))

    def record(self, record_id: int) -> Record | None:
        query = "SELECT resident, recorded_at, protocol, document FROM assessments JOIN documents ON assessment = id"
        with self._open() as database:
            row = database.execute(f"{query} WHERE id = ?", (record_id,)).fetchone()
        if not row or not (resident := self.resident(row[0])):
            return None
        return Record(record_id, resident, _local(row[1]), row[2], from_document(_unpack(row[3])))

    def visits(self, resident_id: int) -> list[Visit]:
        """A resident's assessments, oldest first."""
        query = "SELECT id, recorded_at, protocol, walking_aid, medication, label, trend_values FROM assessments"
        with self._open() as database:
            rows = database.execute(f"{query} WHERE resident = ? ORDER BY recorded_at", (resident_id,)).fetchall()
        return [Visit(row[0], _local(row[1]), row[2], row[3], row[4], row[5], json.loads(row[6])) for row in rows]

    def walk_rows(self, resident: Resident) -> Iterator[dict[str, Any]]:
        """A resident's assessments as rows for export."""
        query = "SELECT recorded_at, protocol, walk_row FROM assessments JOIN documents ON assessment = id"
        with self._open() as database:
            rows = database.execute(f"{query} WHERE resident = ? ORDER BY recorded_at", (resident.id,)).fetchall()
        for time, protocol, row in rows:
            when = _local(time).isoformat(timespec="seconds")
            yield {"pseudonym": resident.pseudonym, "recorded_at": when, "protocol": protocol, **_unpack(row)}

    def delete_record(self, record_id: int) -> None:
        with self._open() as database:
            database.execute("DELETE FROM assessments WHERE id = ?", (record_id,))

    def delete(self, resident_id: int) -> None:
        """Remove a resident and all their assessments, leaving no trace in the file."""
        with self._open() as database:
            database.execute("DELETE FROM residents WHERE id = ?", (resident_id,))
            database.commit()
            database.execute("VACUUM")  # rows that once moved between pages can leave copies behind

    def _residents(self, condition: str, *values: int) -> list[Resident]:
        query = f"""SELECT r.id, pseudonym, count(recorded_at), max(recorded_at) FROM residents r
            LEFT JOIN assessments ON resident = r.id WHERE {condition} GROUP BY r.id"""
        with self._open() as database:
            rows = database.execute(query, values).fetchall()
        return [Resident(number, name, count, _local(last) if count else None) for number, name, count, last in rows]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            address = f"{self.path.resolve().as_uri()}?mode=rw"  # never made anew with other permissions
            with closing(sqlite3.connect(address, timeout=120, uri=True)) as database, database:
                database.executescript(
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA"
                )
                yield database
        except sqlite3.Error as error:
            raise InputError(f"cannot use the assessment store {self.path}: {error}") from None


def _tidy(pseudonym: str) -> str:
    return " ".join(unicodedata.normalize("NFC", pseudonym).split())


def _find(database: sqlite3.Connection, pseudonym: str) -> int | None:
    wanted = _tidy(pseudonym).casefold()
    rows = database.execute("SELECT id, pseudonym FROM residents").fetchall()
    return next((number for number, name in rows if name.casefold() == wanted), None)


def _summary(assessment: Assessment) -> tuple[str, ...]:
    person, screening = assessment.person, assessment.screening
    values = json.dumps(trend_values(assessment))
    return person.walking_aid, person.medication, screening.label, " ".join(screening.models), values


def _documents(assessment: Assessment) -> tuple[bytes, ...]:
    contents = walk_row(assessment), to_document(assessment)
    return tuple(zlib.compress(json.dumps(content, default=float).encode()) for content in contents)


def _unpack(blob: bytes) -> dict[str, Any]:
    return json.loads(zlib.decompress(blob))


def _local(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp).astimezone()
