"""Timed Up and Go: rise from a chair, walk three metres, turn, walk back and sit down.

The clock runs from the first lean forwards to the hips' coming to rest on the seat. A stopwatch starts at the word
"go", which a camera cannot hear, and so reads a reaction time more.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import hypot
from statistics import median

from gait_pd.items.results import Measure
from gait_pd.items.walk import Episode, Step
from gait_pd.steps.episodes.finder import SIT_TO_STAND, STAND_TO_SIT, TURN

NAMES = ("timed_up_and_go_s", "tug_rise_s", "tug_walk_s", "tug_turn_s", "tug_return_s", "tug_sit_s")
_MIN_STEPS = 4
_DISTANCE_STATURES = 1.4, 7.0  # seen walked, there and back; the test's six metres are about 3.5
_USUAL_STEP_STATURES = 0.3  # where no length is known
_MIN_TURN_DEG = 110.0
_SAME_TURN_S = 1.5  # turns with less between them are one turn, made in parts
_MAX_UNSEEN_S = 8.0  # or as long as the walking that was seen
# The 95% interval of an episode's start or end, as a share of the episode's duration: see docs/episodes.md.
_BOUND_SHARE = 0.35


def timed_up_and_go(steps: Sequence[Step], episodes: Sequence[Episode]) -> tuple[Measure, ...]:
    """The total and the five phases of the last Timed Up and Go in a walk, or why there is none.

    `steps` includes the excluded ones. The sit phase includes the turn before it, so the phases add up to the total.
    """
    ordered = sorted(episodes, key=lambda episode: episode.start_s)
    transfers = [episode for episode in ordered if episode.kind != TURN]
    reason = "no sitting down was seen" if transfers and transfers[-1].kind == SIT_TO_STAND else "no rise was seen"
    for rise, sit in reversed(list(pairwise(transfers))):
        if (rise.kind, sit.kind) != (SIT_TO_STAND, STAND_TO_SIT):
            continue
        walked = [step for step in steps if rise.start_s < step.start_s and step.heel_strike_s < sit.end_s]
        turns = [turn for turn in ordered if turn.kind == TURN and rise.end_s < _middle(turn) < sit.end_s]
        latest = sit.start_s - 0.2 * (sit.start_s - rise.end_s)
        far = _joined([turn for turn in turns if _middle(turn) < latest and turn.end_s < sit.start_s - 0.5])
        if not (reason := _objection(walked, far)):
            return _measures(rise, far, turns, sit)
    return tuple(Measure(name, reason=f"no Timed Up and Go: {reason}") for name in NAMES)


def _middle(episode: Episode) -> float:
    return (episode.start_s + episode.end_s) / 2


def _joined(turns: Sequence[Episode]) -> list[Episode]:
    """The about-turns among the turns, each joined from its parts."""
    joined: list[Episode] = []
    for turn in turns:
        if joined and turn.start_s - joined[-1].end_s < _SAME_TURN_S:
            first = joined.pop()
            turn = replace(turn, start_s=first.start_s, angle_deg=first.angle_deg + turn.angle_deg)
        joined.append(turn)
    return [turn for turn in joined if turn.angle_deg >= _MIN_TURN_DEG]


def _objection(steps: Sequence[Step], far: Sequence[Episode]) -> str:
    """Why the walking between a rise and a sit is not one trip there and back; empty if it is."""
    steady = [step for step in steps if not step.excluded]
    lengths = [step.step_length_statures for step in steady if step.step_length_statures > 0]
    length = median(lengths or [_USUAL_STEP_STATURES])
    if len(steps) < _MIN_STEPS or length * len(steps) < _DISTANCE_STATURES[0]:
        return "too little walking between rising and sitting down"
    passes = _passes(steps)
    if sum(lengths) > _DISTANCE_STATURES[1] or len(far) > 1 or len(_passes(steady)) > 2:
        return "more walking than three metres there and back"
    if far:
        there_and_back = steps[0].start_s < far[0].start_s and far[0].end_s < steps[-1].heel_strike_s
        return "" if there_and_back else "no walk there and back was seen"
    if len(passes) < 2:
        return "no walk there and back was seen"
    unseen_s = passes[1][0].start_s - passes[0][-1].heel_strike_s
    if unseen_s > max(_MAX_UNSEEN_S, sum(step.step_time_s for step in steps)):
        return "the walker was away too long"
    return ""


def _passes(steps: Sequence[Step]) -> list[list[Step]]:
    """Runs of steps in one direction. A lone step the other way is passed over."""
    runs = [list(run) for direction, run in groupby(steps, lambda step: step.direction) if direction]
    kept = [step for run in runs if len(run) > 1 for step in run]
    return [list(run) for _, run in groupby(kept, lambda step: step.direction)]


def _measures(rise: Episode, far: Sequence[Episode], turns: Sequence[Episode], sit: Episode) -> tuple[Measure, ...]:
    back_s = far[0].end_s if far else (rise.end_s + sit.start_s) / 2
    seating = [turn for turn in turns if turn.start_s >= back_s and turn.end_s > sit.start_s - 2 * _SAME_TURN_S]
    last = min([*seating, sit], key=lambda episode: episode.start_s)
    (start, risen), (returned, _), (_, end) = _bounds(rise), _bounds(last), _bounds(sit)
    spans = {NAMES[0]: (start, end), NAMES[1]: (start, risen), NAMES[5]: (returned, end)}
    if far:
        reached, turned = _bounds(far[0])
        spans |= {NAMES[2]: (risen, reached), NAMES[3]: (reached, turned), NAMES[4]: (turned, returned)}
    found = {name: Measure(name, max(b - a, 0), hypot(da, db)) for name, ((a, da), (b, db)) in spans.items()}
    return tuple(found.get(name, Measure(name, reason="the turn was out of view")) for name in NAMES)


def _bounds(episode: Episode) -> tuple[tuple[float, float], tuple[float, float]]:
    """An episode's start and end, each with the half-width of its 95% interval."""
    half_width_s = _BOUND_SHARE * (episode.end_s - episode.start_s)
    return (episode.start_s, half_width_s), (episode.end_s, half_width_s)
