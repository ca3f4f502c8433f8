"""What analyze and graph share: their options, and what they print and write."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gait_pd.cli.job import Driver, Job, run_job
from gait_pd.cli.options import (
    add_person_options,
    add_reading_options,
    add_set_option,
    check_not_input,
    config_of,
    person_of,
)
from gait_pd.errors import InputError
from gait_pd.items.keypoints import Keypoints
from gait_pd.report.summary import summary
from gait_pd.sources.recording import Inputs, is_bag, is_recording, read_inputs


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "lateral",
        type=Path,
        metavar="LATERAL",
        help="the side view: a video, bag or keypoint file, or a folder of them",
    )
    add("--frontal", type=Path, metavar="FILE", help="the same walk from the front")
    add("--lateral-camera", type=Path, metavar="YAML", help="the side camera's lens and mounting")
    add("--frontal-camera", type=Path, metavar="YAML", help="the front camera's lens and mounting")
    add_reading_options(parser)
    add("--frontal-topic", default="", metavar="TOPIC", help="the bag's frontal topic, if there is a choice")
    add("--json", action="store_true", help="print one JSON document instead of the summary")
    add("--out", type=Path, metavar="DIR", help="write the JSON, a table and a plot of the steps, and the report")
    add("--overlay", action="store_true", help="with --out, also write the video with the skeleton drawn on it")
    add_set_option(parser)
    add_person_options(parser)


def run_recordings(args: Namespace, driver: Driver) -> int:
    names = "lateral", "frontal", "lateral_camera", "frontal_camera", "fps", "image_size", "topic", "frontal_topic"
    inputs = Inputs(**{name: getattr(args, name) for name in names})
    config, person = config_of(args.set), person_of(args)
    if args.overlay and not args.out:
        raise InputError("--overlay needs --out")
    if inputs.lateral.is_dir() and not is_recording(inputs.lateral):
        from gait_pd.cli.folder import run_folder

        return run_folder(inputs, config, person, driver, args)

    recording = read_inputs(inputs)
    if args.overlay and (is_bag(inputs.lateral) or not recording.has_images):
        raise InputError(f"--overlay needs a video file, and {inputs.lateral} is not one")
    if args.out:
        from gait_pd.cli import files

        check_not_input([args.out / name for name in files.NAMES], inputs.files())
        args.out.mkdir(parents=True, exist_ok=True)
    frames: list[Keypoints] = []
    result = run_job(Job(inputs, recording, config, person, frames.append if args.out else None), driver)
    print(json.dumps(result.document()) if args.json else summary(result.assessment, result.notes), flush=True)
    for note in result.notes if args.json else ():
        print(f"note: {note}", file=sys.stderr)
    if args.out:
        files.write_files(args.out, result, frames, inputs.lateral if args.overlay else None)
        print(f"written to {args.out}", file=sys.stderr)
    return 0
