"""Turn steps into metres."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite, nan

import numpy as np

from gait_pd.items.camera import Camera, Odometry
from gait_pd.items.keypoints import FRONTAL, LATERAL, Clip, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.walk import Scale, Step
from gait_pd.steps.floor.account import NO_PAIR, Account
from gait_pd.steps.floor.lengths import SLIDING, UNSEEN, Lengths, measure
from gait_pd.steps.floor.order import Waiting
from gait_pd.steps.floor.pairing import GONE, REACH_NS, Pairing
from gait_pd.steps.floor.rig import Rig
from gait_pd.steps.floor.stances import Stances
from gait_pd.steps.floor.survey import NO_SCALE, Survey, survey
from gait_pd.steps.floor.tally import Tally

MISFIT = "the two camera files do not fit the two views: calibrate them again"


class Floor:
    """Takes the steps stage's items, and places the steps that it finds.

    Estimates are pooled over a walk in constant memory. Calls may overlap: each step counts once.
    """

    def __init__(self, person: Person) -> None:
        self._height_m = person.height_m
        self._rig = Rig()
        self.restart()

    def restart(self) -> None:
        """Start a new stream, with the same cameras."""
        self._waiting, self._pairing = Waiting(), Pairing(self._rig)
        self._handed_s = -np.inf
        self._rig.forget_odometry()
        self.new_walk()

    def new_walk(self) -> None:
        self._tally, self._counted_s = Tally(), -np.inf
        self._account = Account(bool(self._height_m))

    def push(self, item: Keypoints | Camera | Odometry) -> list[Keypoints]:
        """Take any item, and return the lateral frames that the other streams have caught up with."""
        if isinstance(item, Keypoints):
            if item.view == LATERAL:
                return self._waiting.push(item)
            self._pairing.push(item)
            return self._waiting.cover(FRONTAL, item.stamp_ns - REACH_NS)
        if isinstance(item, Odometry):
            self._rig.add_odometry(item)
            return self._waiting.cover("odometry", item.stamp_ns - 20_000_000)
        self._rig.add_camera(item)
        return []

    def flush(self) -> list[Keypoints]:
        return self._waiting.flush()

    def frontal(self, lateral: Clip, origin_ns: int) -> Clip:
        """The frontal frames that go with the next lateral ones, on their clock."""
        if not len(lateral) or not self._pairing:
            return Clip()
        self._pairing.observe(lateral, origin_ns)
        start_s, self._handed_s = max(self._handed_s, lateral.time_s[0] - 0.1), lateral.time_s[-1]
        return self._pairing.clip(start_s, self._handed_s, origin_ns)

    def place(self, steps: Sequence[Step], lateral: Clip, origin_ns: int) -> list[Step]:
        """The steps with their lengths, widths and prints, where these can be measured."""
        self._pairing.observe(lateral, origin_ns)
        return [step for run in _runs(steps) for step in self._place_run(run, lateral, origin_ns)]

    @property
    def scale(self) -> Scale:
        """Of the walk so far."""
        return self._account.scale(self._tally.mean("relative sd"), float(self._pairing.offset_s))

    def _place_run(self, steps: list[Step], lateral: Clip, origin_ns: int) -> list[Step]:
        start_s, end_s = steps[0].start_s - 0.1, steps[-1].heel_strike_s + 1.2
        clip = lateral.between(start_s, end_s)
        if not len(clip) or all(step.excluded for step in steps):
            return steps
        rig, stances = self._rig, Stances.of(steps, self._counted_s + 0.1)
        self._counted_s = max(self._counted_s, steps[-1].heel_strike_s)
        frontal = self._pairing.clip(start_s, clip.time_s[-1], origin_ns)
        side, front = rig.mounted(LATERAL, clip, origin_ns), rig.mounted(FRONTAL, frontal, origin_ns)
        trusted = front if self._pairing.calibrated else None
        found = survey(stances, clip, rig.camera(LATERAL, clip), side, trusted, self._height_m, self._tally)
        lengths = measure(found, stances, self._tally) if found else None
        if lengths and self._account.sliding:
            lengths = replace(lengths, withheld=SLIDING)

        fresh = stances.fresh[1:] & np.array([not step.excluded for step in steps])
        seen = np.diff(np.searchsorted(frontal.time_s[frontal.state.any(axis=1)], stances.strike_s)) > 0
        misfit = rig.misfit(LATERAL, clip) or rig.misfit(FRONTAL, frontal)
        unpaired = self._pairing.problem or ("" if seen.any() else GONE)
        unused = (unpaired if self._pairing else "") or (MISFIT if side and front and found and not found.front else "")
        no_length = (lengths.withheld or found.no_metres) if found and lengths else UNSEEN
        self._account.add(
            steps=int(fresh.sum()),
            frontal=int((fresh & seen).sum()),
            source=found.source if found else "",
            no_length=misfit if misfit and no_length == NO_SCALE else no_length,
            no_width=(no_length or lengths.no_width)
            if found and lengths and found.front
            else misfit or unused or NO_PAIR,
            warning=misfit or (found.warning if found else "") or unused,
        )
        if not found or not lengths or lengths.withheld:
            return steps
        self._tally.add("relative sd", np.array(lengths.relative_sd), fresh)
        return list(_filled(steps, found, lengths))


def _runs(steps: Sequence[Step]) -> Iterator[list[Step]]:
    """Stretches of steps that follow each other in one direction."""
    start = 0
    for index, (step, following) in enumerate(zip(steps, [*steps[1:], None], strict=False), 1):
        joined = following and abs(following.start_s - step.heel_strike_s) < 0.05 and following.side != step.side
        if not (following and joined and following.direction == step.direction):
            yield list(steps[start:index])
            start = index


def _filled(steps: list[Step], found: Survey, lengths: Lengths) -> Iterator[Step]:
    metre = 1.0 if found.source else nan
    columns = lengths.heel, lengths.length, lengths.length_sd, lengths.width, lengths.width_sd
    for step, heel, length, sd, width, width_sd in zip(steps, *(column.tolist() for column in columns), strict=True):
        sd = sd if isfinite(length) else nan
        yield replace(
            step,
            step_length_m=metre * length,
            step_length_sd_m=metre * sd,
            step_length_statures=length / float(found.stature),
            step_length_sd_statures=sd / float(found.stature),
            step_width_m=width,
            step_width_sd_m=width_sd,
            x_m=metre * heel.real,
            y_m=metre * heel.imag,
        )
