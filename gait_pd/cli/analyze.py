"""gait-pd analyze"""

from argparse import Namespace

from gait_pd import pipeline
from gait_pd.cli.job import Job
from gait_pd.cli.progress import with_progress
from gait_pd.cli.recordings import add_arguments, run_recordings
from gait_pd.items.results import Assessment

__all__ = ["add_arguments", "run"]


def run(args: Namespace) -> int:
    return run_recordings(args, _in_this_process)


def _in_this_process(job: Job) -> list[Assessment]:
    return list(pipeline.assessments(with_progress(job.recording), job.config, job.person, job.watch))
