"""From events to steps, each with the reason why it is not steady walking, if it is not."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import nan
from statistics import median

import numpy as np

from gait_pd.items import walk
from gait_pd.items.walk import Step
from gait_pd.skeleton import SIDES
from gait_pd.steps.body import FRONTAL_DEG, RATE_HZ, Body
from gait_pd.steps.events import STRIKE, TOE_OFF, Event
from gait_pd.steps.signal import smooth

LONGEST_STEP_S = 2.5
LONGEST_HESITATION_S = 8.0
_SHORTEST_STEP_S = 0.15
_TRANSITIONS = walk.STARTING, walk.STOPPING, walk.TURNING, walk.ON_THE_SPOT


def find_steps(body: Body, events: Sequence[Event], known_until_s: float) -> list[Step]:
    """The steps between successive heel strikes. `events` are complete up to `known_until_s`."""
    strikes = _strikes([event for event in events if event.kind == STRIKE and body.upright[body.row(event.time_s)]])
    toe_offs = [event for event in events if event.kind == TOE_OFF]
    steps = [
        _step(body, strikes[index - 2] if index > 1 else None, strikes[index - 1], strikes[index], toe_offs)
        for index in range(1, len(strikes))
        if _linked(body, strikes[index - 1], strikes[index])
    ]
    lead = smooth(body.lead, 2)
    # How far each foot passes the other: about two step lengths, whatever the camera does.
    sizes = [
        (lead[body.row(step.heel_strike_s)] - lead[body.row(step.start_s)]) * (1 if step.side == "left" else -1)
        for step in steps
    ]
    reasons = [
        _unmeasurable(body, step) or _unsteady(body, steps, index, sizes[index], known_until_s)
        for index, step in enumerate(steps)
    ]
    _widen_transitions(steps, sizes, reasons)
    steps = [replace(step, excluded=reason) for step, reason in zip(steps, reasons, strict=True)]
    # A stance began two strikes ago, so it counts only if the step before was steady too.
    return steps[:1] + [replace(step, stance_time_s=nan) if last.excluded else step for last, step in pairwise(steps)]


def _strikes(candidates: Sequence[Event]) -> list[Event]:
    """The likely strikes. Feet alternate, so a doubtful one counts if it comes between two of the other foot."""
    distinct: list[Event] = []
    for event in candidates:
        if distinct and event.time_s - distinct[-1].time_s < _SHORTEST_STEP_S:
            distinct[-1] = max(distinct[-1], event, key=lambda rival: rival.probability)
        else:
            distinct.append(event)
    likely = [event for event in distinct if event.probability > 0.5]
    for before, after in list(pairwise(likely)):
        between = [e for e in distinct if before.time_s < e.time_s < after.time_s and e.side != before.side]
        if before.side == after.side and between:
            likely.append(max(between, key=lambda rival: rival.probability))
    return sorted(likely)


def _linked(body: Body, before: Event, strike: Event) -> bool:
    time_s = strike.time_s - before.time_s
    stays = body.upright[body.rows(before.time_s, strike.time_s)].mean() > 0.9
    return time_s <= LONGEST_STEP_S or (time_s <= LONGEST_HESITATION_S and bool(stays))


def _step(body: Body, own: Event | None, other: Event, strike: Event, toe_offs: Sequence[Event]) -> Step:
    alternates = other.side != strike.side
    lifts = [e for e in toe_offs if e.side == strike.side and other.time_s - 0.2 < e.time_s < strike.time_s - 0.05]
    lift = max(lifts, key=lambda event: event.probability, default=Event(nan, TOE_OFF, strike.side, nan, 0))
    stood = own and own.side == strike.side and alternates and other.time_s - own.time_s <= LONGEST_STEP_S
    return Step(
        stamp_ns=0,
        track_id=0,
        side=SIDES[strike.side],
        start_s=other.time_s,
        toe_off_s=lift.time_s,
        heel_strike_s=strike.time_s,
        step_time_s=strike.time_s - other.time_s if alternates else nan,
        swing_time_s=strike.time_s - lift.time_s,
        stance_time_s=lift.time_s - own.time_s if own and stood else nan,
        double_support_s=lift.time_s - other.time_s if alternates else nan,
        direction=int(body.facing[body.row((other.time_s + strike.time_s) / 2)]),
        heel_strike_sd_s=strike.sd_s,
        toe_off_sd_s=lift.sd_s,
    )


def _unmeasurable(body: Body, step: Step) -> str:
    rows = body.rows(step.start_s, step.heel_strike_s)
    if body.running[rows].any():
        return walk.RUNNING
    if (body.turned_deg[rows] > FRONTAL_DEG).mean() > 0.5:
        around = body.rows(step.start_s - 2, step.heel_strike_s + 2)
        return walk.TURNING if (body.turned_deg[around] < 20).any() else walk.FRONTAL_VIEW
    return walk.HIDDEN if (~body.feet_seen[rows]).sum() > 0.3 * RATE_HZ else ""


def _unsteady(body: Body, steps: Sequence[Step], index: int, size: float, known_until_s: float) -> str:
    step = steps[index]
    near = [other for other in steps[max(index - 3, 0) : index + 4] if other is not step] or [step]
    usual_s = median(other.heel_strike_s - other.start_s for other in near)
    margin_s = min(usual_s, 1.0)
    around = body.rows(step.start_s - margin_s, step.heel_strike_s + margin_s)
    if (body.facing[around][body.feet_seen[around]] != step.direction).any():
        return walk.TURNING
    if step.heel_strike_s - step.start_s > min(2 * usual_s, LONGEST_STEP_S):
        travels = [_travel(body, other.start_s, other.heel_strike_s) for other in (step, *near)]
        return walk.MISSED if travels[0] > 2 * median(travels[1:]) else walk.HESITATION
    if np.isnan(step.step_time_s):
        return walk.MISSED
    still_s = min(max(2 * usual_s, 1.2), LONGEST_STEP_S)
    follows = index > 0 and 0 <= step.start_s - steps[index - 1].start_s <= still_s
    leads = index + 1 < len(steps) and steps[index + 1].heel_strike_s - step.heel_strike_s <= still_s
    if not follows and _stands(body, step, step.start_s, step.start_s - still_s):
        return walk.STARTING
    later_s = step.heel_strike_s + still_s
    if not leads and later_s <= known_until_s and _stands(body, step, step.heel_strike_s, later_s):
        return walk.STOPPING
    return walk.ON_THE_SPOT if size < 0.015 else ""


def _travel(body: Body, from_s: float, to_s: float) -> float:
    """Of the pelvis across the image, in body heights."""
    row = body.row(from_s)
    return abs(body.pelvis[body.row(to_s)].real - body.pelvis[row].real) / body.stature_px[row]


def _stands(body: Body, step: Step, from_s: float, to_s: float) -> bool:
    """Whether a stretch without strikes is standing, and not steps that were out of view or missed."""
    stays = not _travel(body, from_s, to_s) > 1.2 * _travel(body, step.start_s, step.heel_strike_s) + 0.1
    return stays and body.feet_seen_at(to_s)


def _widen_transitions(steps: Sequence[Step], sizes: Sequence[float], reasons: list[str]) -> None:
    """Next to a start, stop or turn, steps belong to it for as long as they are clearly shorter than those beyond.

    One may also lie just out of view. For that a shuffle must shorten by far more, since it varies anyway.
    """
    for way, unseen in ((1, walk.STARTING), (-1, walk.STOPPING)):
        for index in range(len(steps))[::way]:
            beyond = [sizes[i] for i in (index + way, index + 2 * way) if 0 <= i < len(steps)]
            if reasons[index] or not beyond or not sizes[index] < 0.87 * min(beyond):
                continue
            if not 0 <= index - way < len(steps):
                reasons[index] = unseen if min(beyond) > 0.45 or sizes[index] < 0.4 * min(beyond) else ""
            elif reasons[index - way] in _TRANSITIONS:
                reasons[index] = reasons[index - way]
