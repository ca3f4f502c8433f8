"""gait-pd graph"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from gait_pd.cli import recordings
from gait_pd.cli.job import Job
from gait_pd.cli.options import needs_ros
from gait_pd.cli.progress import with_progress
from gait_pd.items.results import Assessment


def add_arguments(parser: ArgumentParser) -> None:
    recordings.add_arguments(parser)
    group = parser.add_argument_group("the graph")
    group.add_argument("--namespace", default="", help="to watch its topics; by default one that no other graph has")
    group.add_argument("--rate", type=float, default=0.0, help="play no faster than this many times real time")
    group.add_argument("--record", type=Path, metavar="DIR", help="record a bag of the keypoints and the results")
    group.add_argument("--one-process", action="store_true", help="run the nodes in one process")


def run(args: Namespace) -> int:
    needs_ros("graph")
    return recordings.run_recordings(args, partial(_through_the_graph, args))


def _through_the_graph(args: Namespace, job: Job) -> list[Assessment]:
    from gait_pd.nodes.graph import GraphSettings, changed
    from gait_pd.nodes.replay import replay

    settings = GraphSettings(
        lateral_camera=str(job.inputs.lateral_camera or ""),
        frontal_camera=str(job.inputs.frontal_camera or ""),
        namespace=args.namespace,
        rate=args.rate,
        record=str(args.record or ""),
        one_process=args.one_process,
    )
    parameters = {role: changed(stage) for role, stage in vars(job.config).items()}
    parameters["assessment"] |= changed(job.person)
    recording = replace(job.recording, items=lambda: with_progress(job.recording))
    return replay(recording, settings, parameters, job.watch)
