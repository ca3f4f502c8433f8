"""A folder of recordings, analysed into tidy tables."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gait_pd.cli.job import Driver, Job, Result, given, run_job
from gait_pd.cli.main import one_line
from gait_pd.cli.options import check_not_input
from gait_pd.document import FORMAT_VERSION
from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.pipeline import Config
from gait_pd.report import wording
from gait_pd.report.tables import STEP_COLUMNS, WALK_COLUMNS, Table, step_rows, walk_row
from gait_pd.sources.cohort import read_cohort
from gait_pd.sources.recording import Inputs, is_recording, read_inputs

_TABLES = {
    "walks.csv": ["recording", "walk", "error", "notes", *WALK_COLUMNS],
    "steps.csv": ["recording", "walk", *STEP_COLUMNS],
}


def run_folder(shared: Inputs, config: Config, person: Person, driver: Driver, args: Namespace) -> int:
    """Analyse every recording. Each one that fails gets a line and a row, and makes the exit status 2."""
    folder = shared.lateral
    if shared.frontal or args.overlay:
        raise InputError(f"--frontal and --overlay are for one recording, and {folder} is a folder of them")
    walks = _listed(shared, person, args.out)
    if not walks:
        raise InputError(f"{folder} holds no videos, bags or keypoint files")
    documents, failures = [], 0
    with ExitStack() as stack:
        tables = []
        if args.out:
            check_not_input([args.out / name for name in _TABLES], [inputs.lateral for _, inputs, _ in walks])
            args.out.mkdir(parents=True, exist_ok=True)
            for name, columns in _TABLES.items():
                tables.append(Table(stack.enter_context((args.out / name).open("w", 1, "utf-8", newline="")), columns))
        for number, (name, inputs, walker) in enumerate(walks, 1):
            try:
                result = run_job(Job(inputs, read_inputs(inputs), config, walker, None), driver)
            except Exception as error:  # whatever went wrong, the other recordings deserve their turn
                failures += 1
                print(f"gait-pd: {one_line(error)}", file=sys.stderr)
                documents.append({"recording": name, "status": "error", "error": one_line(error)})
                for table in tables[:1]:
                    table.write(documents[-1:])
                continue
            print(f"[{number}/{len(walks)}] {name}: {_brief(result)}", file=sys.stderr if args.json else sys.stdout)
            if args.json:
                documents.append({"recording": name, **result.document()})
            if tables:
                _write(name, result, *tables)
    if args.json:
        print(json.dumps({"format_version": FORMAT_VERSION, "recordings": documents}))
    return 2 if failures else 0


def _listed(shared: Inputs, person: Person, out: Path | None) -> list[tuple[str, Inputs, Person]]:
    """The rows of the folder's cohort table, with the options filling its gaps; or else all its recordings."""
    folder = shared.lateral
    if table := next((path for path in folder.iterdir() if path.name.lower() == "cohort.csv"), None):
        return [
            (entry.name, replace(shared, **given(entry.inputs)), replace(person, **given(entry.person)))
            for entry in read_cohort(table)
            if entry.inputs
        ]
    return [(str(path.relative_to(folder)), replace(shared, lateral=path), person) for path in _recordings(folder, out)]


def _recordings(folder: Path, out: Path | None) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or (out and path.resolve() == out.resolve()):
            continue
        if is_recording(path):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _recordings(path, out)


def _brief(result: Result) -> str:
    assessment = result.assessment
    if assessment.status != "ok":
        return assessment.status
    readings = ", ".join(map(str, wording.headline_readings(assessment)[:3]))
    return f"{wording.steps_used(assessment)} steps, {readings}; {assessment.screening.label}"


def _write(name: str, result: Result, walks: Table, steps: Table) -> None:
    for number, walk in enumerate((result.assessment, *result.other_walks), 1):
        key = {"recording": name, "walk": number}
        walks.write([key | {"notes": "; ".join(result.notes)} | walk_row(walk)])
        steps.write(key | row for row in step_rows(walk))
