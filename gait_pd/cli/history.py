"""gait-pd history"""

import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from gait_pd.cli.options import check_not_input
from gait_pd.errors import InputError
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.report import wording
from gait_pd.report.export import export_csv
from gait_pd.report.store import Resident, Store, default_path
from gait_pd.report.trends import on_against_off, trends


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    show = actions.add_parser("list", help="list the residents, or one resident's assessments and trends")
    export = actions.add_parser("export", help="write the assessments as CSV")
    delete = actions.add_parser("delete", help="remove a resident and all their assessments for good")
    for action, function in ((show, _list), (export, _export), (delete, _delete)):
        action.add_argument("pseudonym", nargs=None if action is delete else "?")
        action.add_argument("--store", type=Path, default=default_path(), metavar="FILE", help="default: %(default)s")
        action.set_defaults(action=function)
    export.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="default: standard output")
    delete.add_argument("--yes", action="store_true", help="do not ask first")


def run(args: Namespace) -> int:
    if not args.store.exists():
        raise InputError(f"there are no assessments at {args.store}")
    store = Store(args.store)
    if args.pseudonym is None:
        residents = store.residents()
    elif resident := store.resident(store.find(args.pseudonym) or 0):
        residents = [resident]
    else:
        raise InputError(f"there is no resident called {args.pseudonym!r}")
    args.action(store, residents, args)
    return 0


def _count(resident: Resident) -> str:
    return f"{resident.assessments} assessment{'' if resident.assessments == 1 else 's'}"


def _list(store: Store, residents: list[Resident], args: Namespace) -> None:
    for resident in residents:
        last = f", the last on {resident.last_at:%Y-%m-%d}" if resident.last_at else ""
        print(f"{resident.pseudonym}: {_count(resident)}{last}")
    if args.pseudonym is None:
        return
    visits = store.visits(residents[0].id)
    for visit in visits:
        values = ", ".join(wording.amount(name, value) for name, (value, *_) in visit.values.items())
        print(f"  {visit.recorded_at:%Y-%m-%d %H:%M}  {wording.kind_of_visit(visit)}: {values}; {visit.label}")
    for group in trends(visits):
        for change in (change for series in group for change in series.changes):
            what = f"{CATALOGUE[change.name].label} ({wording.kind_of_visit(change.after)})"
            print(f"{what} since {change.before.recorded_at:%Y-%m-%d}. {wording.change(change)}")
    for change in on_against_off(visits):
        print(f"{CATALOGUE[change.name].label} from off to on medication. {wording.change(change)}")


def _export(store: Store, residents: list[Resident], args: Namespace) -> None:
    if not args.output:
        sys.stdout.writelines(export_csv(store, residents))
        return
    check_not_input([args.output], [args.store])
    with open(args.output, "w", encoding="utf-8", newline="", opener=partial(os.open, mode=0o600)) as file:
        file.writelines(export_csv(store, residents))


def _delete(store: Store, residents: list[Resident], args: Namespace) -> None:
    (resident,) = residents
    what = f"{resident.pseudonym} and their {_count(resident)}"
    if not args.yes and not (sys.stdin.isatty() and input(f"Delete {what} for good? [y/N] ").lower() in ("y", "yes")):
        raise InputError("nothing was deleted; answer y, or pass --yes")
    store.delete(resident.id)
    print(f"Deleted {what}.")
