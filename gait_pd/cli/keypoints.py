"""gait-pd keypoints"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gait_pd import pipeline
from gait_pd.cli.options import add_reading_options, add_set_option, check_not_input, config_of
from gait_pd.cli.progress import with_progress
from gait_pd.errors import InputError
from gait_pd.items.keypoints import Keypoints
from gait_pd.sources.keypoint_file import write_keypoint_file
from gait_pd.sources.recording import read_recording


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a video, bag or keypoint file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.npz")
    add_reading_options(parser)
    add_set_option(parser)


def run(args: Namespace) -> int:
    check_not_input([args.output], [args.input])
    if args.output.suffix.lower() != ".npz":
        raise InputError(f"the output {args.output} must end in .npz")
    config = config_of(args.set)
    recording = read_recording(args.input, fps=args.fps, image_size=args.image_size, topic=args.topic)
    if not recording.true_proportions:
        raise InputError(f"{args.input} holds normalised coordinates; give --image-size to turn them into pixels")
    args.output.parent.mkdir(parents=True, exist_ok=True)
    frames = [item for item in pipeline.recovered(with_progress(recording), config) if isinstance(item, Keypoints)]
    write_keypoint_file(args.output, frames, recording.joints)
    for note in recording.notes:
        print(f"note: {note}", file=sys.stderr)
    print(f"{args.output}: {len(frames)} frames", file=sys.stderr)
    return 0
