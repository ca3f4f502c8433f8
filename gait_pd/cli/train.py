"""gait-pd train: cross-validate a kind of model on a cohort, then fit it to all of it and write a bundle."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gait_pd.cli import study
from gait_pd.errors import InputError
from gait_pd.screening.bundle import MANIFEST
from gait_pd.screening.kinds import find_kind, kind_names


def add_arguments(parser: ArgumentParser) -> None:
    study.add_arguments(parser, f"the kind of model: {', '.join(kind_names())}, or recovery for gap filling")
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the bundle's folder; a bundle there is replaced")
    add("--report", type=Path, metavar="DIR", help="also write the cross-validation's figures, plots and predictions")
    add("--about", default="", metavar="TEXT", help="the data's source and terms, for the card")
    add("--simulated", action="store_true", help="the cohort is simulated, as every result will then say")


def run(args: Namespace) -> int:
    with study.training_packages():
        setting = _train_recovery(args) if args.model == "recovery" else _train_bundle(args)
    print(f"written to {args.out}; use it with --set {setting}={args.out.resolve()}", file=sys.stderr)
    return 0


def _train_recovery(args: Namespace) -> str:
    from gait_pd.training.recovery import bundle

    if args.report or args.simulated or args.cache or args.set != study.option_changes(args):
        raise InputError("the recovery model takes only --out, --seed, --about and its own --set options")
    bundle.train(
        args.cohort, args.out, study.options_of(args, bundle.Options()), study.protocol_of(args).seed, args.about
    )
    return "recovery.model"


def _train_bundle(args: Namespace) -> str:
    from gait_pd.training.card import summary
    from gait_pd.training.files import write_bundle, write_report
    from gait_pd.training.fitting import fit, learnable

    protocol, options = study.protocol_of(args), study.options_of(args, find_kind(args.model).Options())
    if args.out.exists() and any(args.out.iterdir()) and not (args.out / MANIFEST).exists():
        raise InputError(f"{args.out} holds files and is not a bundle; choose an empty or new folder")
    if args.report and not protocol.folds:
        raise InputError("--report needs a cross-validation, which --folds 0 skips")
    data = study.load(args, args.model, options, args.report)
    figures: dict = {}
    tasks = learnable(args.model, options, data)
    args.out.mkdir(parents=True, exist_ok=True)
    print(f"{len(data)} samples of {len(set(data.info['subject']))} people", file=sys.stderr)
    if protocol.folds:
        predictions, figures = study.cross_validated(args.model, options, data, protocol)
        print(summary(figures), flush=True)
        if args.report:
            write_report(args.report, data, predictions, tasks, figures)
    model = fit(args.model, options, data, protocol.seed)
    write_bundle(args.out, args.model, options, model, data, figures, args.about, args.simulated)
    return "classifier.models"
