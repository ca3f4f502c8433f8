import csv
import io
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timezone
from pathlib import Path

import pytest
from assessed import assessed

from gait_pd.document import to_document
from gait_pd.errors import InputError
from gait_pd.report.export import export_csv
from gait_pd.report.store import Store

WHEN = datetime(2026, 3, 1, 9, 30, tzinfo=timezone.utc)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "new folder" / "store.sqlite3")


def test_an_assessment_comes_back_whole_and_only_its_owner_can_read_it(store):
    number = store.save(store.add("Robin"), WHEN, "walk", assessed())
    record = Store(store.path).record(number)
    assert (record.resident.pseudonym, record.recorded_at, record.protocol) == ("Robin", WHEN, "walk")
    assert to_document(record.assessment) == to_document(assessed())
    assert record.assessment.screening.models == assessed().screening.models
    assert store.path.stat().st_mode & 0o777 == 0o600


def test_a_pseudonym_is_one_resident_however_it_is_typed(store):
    assert store.add("Zoë 7") == store.add("  zoe\N{COMBINING DIAERESIS}   7 ") != store.add("'; DROP TABLE residents")
    for bad in ("", " ", "x" * 41, "a\0b"):
        with pytest.raises(InputError, match="pseudonym"):
            store.add(bad)


def test_deleting_leaves_nothing_of_the_resident_and_all_of_the_others(store):
    kept, gone = store.add("Wren"), store.add("Nightingale")
    numbers = [
        store.save(who, WHEN, "walk", assessed(passes=p)) for _ in range(10) for who, p in ((kept, 2), (gone, 1))
    ]
    with closing(sqlite3.connect(store.path)) as database:
        (document,) = database.execute("SELECT document FROM documents WHERE assessment = ?", numbers[1:2]).fetchone()
    store.delete(gone)
    left = b"".join(path.read_bytes() for path in store.path.parent.iterdir())
    assert b"Nightingale" not in left
    assert document[-200:-150] not in left
    assert [store.record(number) is None for number in numbers] == [False, True] * 10
    assert store.add("Lark") != gone


def test_a_kill_in_mid_write_loses_nothing_that_was_saved(store):
    store.save(store.add("Robin"), WHEN, "walk", assessed())
    script = (
        "import sys, pathlib; from gait_pd.report.store import Store\n"
        "store = Store(pathlib.Path(sys.argv[1])); old = store.record(1)\n"
        "while True: print(store.save(1, old.recorded_at, 'walk', old.assessment), flush=True)"
    )
    for count in (1, 4, 9):
        with subprocess.Popen([sys.executable, "-c", script, store.path], stdout=subprocess.PIPE) as writer:
            saved = [int(writer.stdout.readline()) for _ in range(count)]
            while not Path(f"{store.path}-journal").exists():  # until the next write is under way
                assert writer.poll() is None
            writer.kill()
        visits = Store(store.path).visits(1)
        assert set(saved) <= {visit.id for visit in visits}
        assert all(store.record(visit.id).assessment.steps for visit in visits)


def test_refuses_other_files_and_later_formats_untouched(store, tmp_path):
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format version 99"):
        Store(store.path)
    (tmp_path / "notes.txt").write_text("not a database, " * 100)
    with pytest.raises(InputError, match="not a database"):
        Store(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "not a database, " * 100


def test_export_keeps_text_as_text(store):
    store.save(store.add('=HYPERLINK("x"), y'), WHEN, "walk", assessed())
    (row,) = csv.DictReader(io.StringIO("".join(export_csv(store, store.residents())).lstrip("\ufeff")))
    assert row["pseudonym"] == '\'=HYPERLINK("x"), y'
    assert float(row["cadence_spm"]) == pytest.approx(assessed().measure("cadence_spm").value)
    assert row["step_width_m"] == ""
