"""Time the operator's page and the store at 500 residents with 200 assessments each.

usage: python benchmarks/history.py
"""

import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock

from gait_pd import pipeline
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.report.page import create_app
from gait_pd.report.session import Session
from gait_pd.report.store import Store
from gait_pd.simulator import HEALTHY, simulate

RESIDENTS, VISITS = 500, 200


def filled(path, walk):
    """A store in which everyone has the same visits, stored week by week as in a real home."""
    store = Store(path)
    first, *others = (store.add(f"Resident {number}") for number in range(RESIDENTS))
    with closing(sqlite3.connect(path)) as database:
        for week in range(VISITS):
            saved = store.save(first, datetime(2024, 1, 1) + timedelta(weeks=week), "walk", walk)
            _, _, *summary = database.execute("SELECT * FROM assessments WHERE id = ?", (saved,)).fetchone()
            _, *documents = database.execute("SELECT * FROM documents WHERE assessment = ?", (saved,)).fetchone()
            with database:
                for resident in others:
                    database.execute("INSERT INTO assessments VALUES (NULL,?,?,?,?,?,?,?,?)", (resident, *summary))
                    database.execute("INSERT INTO documents VALUES (last_insert_rowid(), ?, ?)", documents)
    return store


def main():
    frames = simulate(passes=6).keypoints(LATERAL)
    (walk,) = pipeline.assessments(frames, pipeline.Config(), Person(height_m=HEALTHY.height_m))
    with TemporaryDirectory() as folder:
        store = filled(Path(folder) / "store", walk)
        page = create_app(Session(store, Mock())).test_client()
        page.get("/residents/2")  # compiles the templates
        print(f"{len(walk.steps)} steps an assessment; the file takes {store.path.stat().st_size / 1e6:.0f} MB")
        for name, action in {
            "list the residents": lambda: page.get("/").text,
            "one resident's trends": lambda: page.get("/residents/250").text,
            "one report": lambda: page.get("/assessments/5000/report").text,
            "save an assessment": lambda: store.save(7, datetime.now(), "walk", walk),
            "export one resident": lambda: page.get("/residents/250/export").text,
            "export everyone": lambda: page.get("/export").text,
            "delete a resident": lambda: page.post("/residents/250/delete"),
        }.items():
            start = time.perf_counter()
            action()
            print(f"{name:24}{time.perf_counter() - start:7.2f} s")


if __name__ == "__main__":
    main()
