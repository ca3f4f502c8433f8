"""Timed Up and Go: rise from a chair, walk three metres, turn, walk back and sit down."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot

from gait_pd.items.results import Measure
from gait_pd.items.walk import Episode, Step
from gait_pd.steps.episodes.finder import SIT_TO_STAND, STAND_TO_SIT, TURN

NAMES = ("timed_up_and_go_s", "tug_rise_s", "tug_walk_s", "tug_turn_s", "tug_return_s", "tug_sit_s")
_MIN_STEPS = 2  # each way


def timed_up_and_go(steps: Sequence[Step], episodes: Sequence[Episode]) -> tuple[Measure, ...]:
    """The total and the five phases of the last Timed Up and Go in a walk, or why there is none."""
    transfers = sorted((episode for episode in episodes if episode.kind != TURN), key=lambda episode: episode.start_s)
    for rise, sit in reversed(list(pairwise(transfers))):
        walked = [step for step in steps if rise.end_s < step.heel_strike_s < sit.start_s]
        if (rise.kind, sit.kind) == (SIT_TO_STAND, STAND_TO_SIT) and len(walked) >= 2 * _MIN_STEPS:
            total = Measure(NAMES[0], sit.end_s - rise.start_s, hypot(0.5, 0.5))
            return total, *(Measure(name, reason="not measured") for name in NAMES[1:])
    return tuple(Measure(name, reason="no Timed Up and Go was seen") for name in NAMES)
