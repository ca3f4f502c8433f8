"""The entry point: picks the subcommand, and turns every failure into one line."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from gait_pd import __version__
from gait_pd.errors import InputError

# Each is a module here with add_arguments(parser) and run(args). Only the one asked for is imported.
COMMANDS = {
    "demo": "Fetch the demo clip and send it through the node graph.",
    "analyze": "Analyse a video, bag or keypoint file, or a folder of them.",
    "graph": "The same as analyze, through the ROS 2 node graph.",
    "keypoints": "Write a recording's repaired and recovered keypoints.",
    "calibrate": "Make camera files from a printed board on the floor.",
    "serve": "Run the cameras, the graph and the operator's page.",
    "history": "List, export or delete residents' stored assessments.",
    "train": "Train a model bundle on a cohort.",
    "evaluate": "Evaluate a model on a cohort, on people that it has not seen.",
    "doctor": "Check the install, the weights, the accelerator and the cameras.",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and idle threads spin
    try:
        parser = _Parser(prog="gait-pd", description="Camera gait analysis and Parkinson's screening.")
        parser.add_argument("--version", action="version", version=f"gait-pd {__version__}")
        commands = parser.add_subparsers(metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=summary)
            if words[:1] == [name]:
                module = import_module(f"gait_pd.cli.{name}")
                module.add_arguments(command)
                command.set_defaults(run=module.run)
        args = parser.parse_args(words or ["--help"])
        return args.run(args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again on exit
        return 141
    except Exception as error:
        if os.environ.get("GAIT_PD_DEBUG"):
            raise
        print(f"gait-pd: {one_line(error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError | OSError) else 1


def one_line(error: Exception) -> str:
    if isinstance(error, InputError):
        text = str(error)
    elif isinstance(error, OSError):
        text = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    else:
        text = f"internal error, {type(error).__name__}: {error} (set GAIT_PD_DEBUG=1 for the details)"
    return " ".join(text.split())
