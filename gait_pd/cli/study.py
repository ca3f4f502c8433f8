"""What train and evaluate share: their options, and cross-validation."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gait_pd.cli.options import changed, check_not_input, config_of
from gait_pd.errors import InputError
from gait_pd.parameters import S, Settings, parameter
from gait_pd.screening.history import Arrays

if TYPE_CHECKING:
    from gait_pd.training.dataset import Dataset

_TRAINING_PACKAGES = "torch", "sklearn", "joblib", "onnx", "onnxscript"
_SPLITS = {
    "person": "Out of fold: {folds} folds split by person, seed {seed}.",
    "site": "Out of fold: each of {folds} sites left out in turn, seed {seed}.",
    "random": "{folds} random folds, seed {seed}: THE SAME PEOPLE ARE TRAINED AND TESTED ON, so the figures flatter.",
}


@dataclass(frozen=True)
class Protocol(Settings):
    folds: int = parameter(5, "folds of the cross-validation; with train, 0 skips it", limits=(0, 1000))
    split: str = parameter("", "how to split; by site if there are several, else by person", choices=("", *_SPLITS))
    seed: int = parameter(0, "seed of the folds and of training", limits=(0, 1_000_000))
    jobs: int = parameter(2, "folds that are trained at once", limits=(1, 256))
    prevalence: float = parameter(0.02, "share of people who are positive, for predictive values", limits=(1e-4, 0.99))


def add_arguments(parser: ArgumentParser, model_help: str) -> None:
    add = parser.add_argument
    add("cohort", type=Path, metavar="COHORT", help="a CSV table with a row for each recording; see docs/training.md")
    add("--model", default="cmsa_net", help=f"{model_help} (default: cmsa_net)")
    add(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one of the model's options, such as views=dual, or a node's parameter, such as pose.backend=yolo",
    )
    for name, declared in Protocol.declarations().items():
        text = declared.description + (f" (default: {declared.default})" if declared.default != "" else "")
        choices = declared.choices[1:] or None
        add(f"--{name}", type=type(declared.default), default=declared.default, choices=choices, help=text)
    add("--cache", type=Path, metavar="DIR", help="where poses found in videos are kept (default: under ~/.cache)")


def protocol_of(args: Namespace) -> Protocol:
    if args.folds == 1:
        raise InputError("folds is 1; a cross-validation needs at least 2")
    return Protocol(**{name: getattr(args, name) for name in Protocol.declarations()})


def option_changes(args: Namespace) -> list[str]:
    """Those of the `--set` changes that are the model's, not a node's."""
    return [change for change in args.set if "." not in change.partition("=")[0]]


def options_of(args: Namespace, options: S) -> S:
    for name, _, value in (change.partition("=") for change in option_changes(args)):
        options = changed(options, name, value)
    return options


@contextmanager
def training_packages() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (name := (error.name or "").partition(".")[0]) not in _TRAINING_PACKAGES:
            raise
        raise InputError(f"this needs {name}, which is not installed: install gait_pd with its train extra") from None


def load(args: Namespace, kind: str, options: Settings, report: Path | None) -> "Dataset":
    """Read the cohort, having first made sure that the report can be written."""
    from gait_pd.training.cohort import load_dataset
    from gait_pd.training.files import REPORT_FILES

    config = config_of(change for change in args.set if change not in option_changes(args))
    if report:
        check_not_input([report / name for name in REPORT_FILES], [args.cohort])
        report.mkdir(parents=True, exist_ok=True)
    return load_dataset(args.cohort, kind, options, config, args.cache)


def cross_validated(kind: str, options: Settings, data: "Dataset", protocol: Protocol) -> tuple[Arrays, dict[str, Any]]:
    """The out-of-fold predictions and their figures."""
    from gait_pd.training.evaluation import evaluate
    from gait_pd.training.fitting import cross_validate, learnable
    from gait_pd.training.folds import default_split

    split = protocol.split or default_split(data)
    predictions = cross_validate(kind, options, data, protocol.folds, split, protocol.seed, protocol.jobs)
    return predictions, {
        "protocol": _SPLITS[split].format(folds=predictions["fold"].max() + 1, seed=protocol.seed),
        "split": split,
        "skipped": data.skipped,
        "tasks": evaluate(data, predictions, learnable(kind, options, data), protocol.prevalence),
    }
