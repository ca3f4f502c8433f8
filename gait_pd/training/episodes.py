"""What the models of turns and sit-to-stands share: their tasks, and reading recordings cut around one episode."""

from collections.abc import Callable
from dataclasses import replace
from math import nan

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.items.walk import Episode
from gait_pd.screening.history import Sample
from gait_pd.sources.cohort import word
from gait_pd.sources.table import Row
from gait_pd.steps.episodes.finder import SIT_TO_STAND, TURN, EpisodeFinder
from gait_pd.training.cohort import Recording
from gait_pd.training.tasks import PARKINSON, Task, yes_or_no

_MARGIN_S, _EXTENSION_S = 0.2, 1.6
_LATEST_RISE_S = 5.0


def _severity(row: Row) -> float:
    return row.number("severity_score") if row.text("severity_score") else row.number("updrs_3_9")


def _pushes_up(row: Row) -> float:
    """MDS-UPDRS item 3.9 of 2 or more: rising takes the arms, or worse."""
    return float(score >= 2) if np.isfinite(score := row.number("updrs_3_9")) else nan


def _off(row: Row) -> float:
    return nan if word(row, "medication") == "none" else yes_or_no("medication", "off", "on")(row)


TASKS = PARKINSON, Task("medication_off", _off), Task("pushes_up", _pushes_up), Task("severity", _severity, graded=True)


def read_episodes(recording: Recording, cut: Callable[[Clip, Episode], list[Sample]]) -> list[Sample]:
    """The samples of a recording's episodes. A row that names an `activity` holds that one episode."""
    if activity := word(recording.row, "activity"):
        if activity not in (TURN, SIT_TO_STAND):
            raise recording.row.error(f"activity is {activity!r}; choose from {TURN}, {SIT_TO_STAND}")
        clip, episode = only_episode(recording.clip(), activity)
        return cut(clip, episode) if episode else []
    return [
        one for past in recording.histories() for found in past.segment.episodes for one in cut(past.lateral, found)
    ]


def only_episode(clip: Clip, kind: str) -> tuple[Clip, Episode | None]:
    """The widest turn, or the rise that the clip opens with, and the clip that its times refer to.

    A clip that ends with its turn would hand the finder the rater's answer, so it is extended first.
    """
    clip = extended(clip) if kind == TURN else clip
    finder = EpisodeFinder()
    found = [episode for episode in finder.push(clip) + finder.flush() if episode.kind == kind]
    if kind == TURN:
        return clip, max(found, key=lambda turn: turn.angle_deg, default=None)
    return clip, next((rise for rise in found if rise.start_s < _LATEST_RISE_S), None)


def extended(clip: Clip) -> Clip:
    """Longer at each end, by playing its first and last `_MARGIN_S` to and fro."""
    if len(clip) < 2:
        return clip
    period_s = np.median(np.diff(clip.time_s))
    margin, count = int(np.clip(round(_MARGIN_S / period_s), 1, len(clip) - 1)), round(_EXTENSION_S / period_s)
    beyond = np.arange(1, count + 1)
    to_and_fro = np.abs((beyond + margin) % (2 * margin) - margin)
    rows = np.r_[to_and_fro[::-1], np.arange(len(clip)), len(clip) - 1 - to_and_fro]
    time_s = np.r_[clip.time_s[0] - period_s * beyond[::-1], clip.time_s, clip.time_s[-1] + period_s * beyond]
    return replace(clip, time_s=time_s, points=clip.points[rows], state=clip.state[rows])
