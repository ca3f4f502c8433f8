"""gait-pd demo"""

import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from gait_pd.assets import demo_clip
from gait_pd.cli.main import main

HEIGHT_M = 1.65  # of the woman in the clip


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="write the JSON, a table and a plot of the steps, and the report")


def run(args: Namespace) -> int:
    command = "graph" if find_spec("rclpy") else "analyze"
    words = [command, str(demo_clip()), "--height", str(HEIGHT_M), *(["--out", args.out] if args.out else [])]
    print("gait-pd", *words, file=sys.stderr)
    return main(words)
