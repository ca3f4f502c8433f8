"""gait-pd evaluate: cross-validate a kind of model on a cohort, or test a trained bundle on one."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gait_pd.cli import study
from gait_pd.errors import InputError
from gait_pd.screening.bundle import load_bundle
from gait_pd.screening.kinds import find_kind, kind_names


def add_arguments(parser: ArgumentParser) -> None:
    study.add_arguments(parser, f"the kind of model to cross-validate: {', '.join(kind_names())}")
    add = parser.add_argument
    add("--bundle", metavar="NAME", help="test this trained bundle, by shipped name or folder, instead of --model")
    add("--out", type=Path, metavar="DIR", help="write the figures, the plots and each sample's prediction")
    add("--json", action="store_true", help="print the figures as one JSON document")


def run(args: Namespace) -> int:
    protocol, bundle = study.protocol_of(args), load_bundle(args.bundle) if args.bundle else None
    if bundle and study.option_changes(args):
        raise InputError(f"--set {study.option_changes(args)[0]}: a trained bundle's options cannot be changed")
    if not bundle and not protocol.folds:
        raise InputError("folds is 0; a cross-validation needs at least 2")
    kind = bundle.kind if bundle else args.model
    options = bundle.options if bundle else study.options_of(args, find_kind(kind).Options())
    with study.training_packages():
        from gait_pd.training.card import summary
        from gait_pd.training.external import assess_bundle
        from gait_pd.training.files import figures_json, write_report
        from gait_pd.training.kinds import find_recipe

        data = study.load(args, kind, options, args.out)
        if bundle:
            data, predictions, figures = assess_bundle(bundle, data, protocol.prevalence)
        else:
            predictions, figures = study.cross_validated(kind, options, data, protocol)
        print(figures_json(figures) if args.json else summary(figures), flush=True)
        if args.out:
            write_report(args.out, data, predictions, find_recipe(kind).tasks(options), figures)
            print(f"written to {args.out}", file=sys.stderr)
    return 0
