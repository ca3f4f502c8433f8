"""What a client of the `assess` action sees, and whether a walk answers a goal. Free of ROS."""

import math
from dataclasses import dataclass

from gait_pd.errors import InputError
from gait_pd.items.results import Assessment
from gait_pd.items.walk import Segment

WALK, TIMED_UP_AND_GO = PROTOCOLS = "walk", "timed_up_and_go"
WAITING, MEASURING, FINISHING = "waiting", "measuring", "finishing"


@dataclass(frozen=True)
class Feedback:
    state: str = WAITING
    steps: int = 0  # usable ones, so far
    target_steps: int = 0
    elapsed_s: float = 0.0
    hint: str = ""  # a sentence to speak; empty when all is well
    hint_code: str = ""


@dataclass(frozen=True)
class Outcome:
    error: str = ""  # the name of the action's error code in lower case, or "unavailable"; empty on success
    message: str = ""
    assessment: Assessment | None = None  # with an error, what was measured


SEVERAL_PEOPLE = Outcome("several_people", "more than one person walked past the camera")


def check_goal(pseudonym: str, protocol: str, timeout_s: float, target_steps: int, min_steps: int) -> None:
    if len(pseudonym) > 200:
        raise InputError("pseudonym is longer than 200 characters")
    if protocol not in PROTOCOLS:
        raise InputError(f"protocol is {protocol!r}; choose from {', '.join(PROTOCOLS)}")
    if not 1 <= timeout_s <= 3600:
        raise InputError(f"timeout_s is {timeout_s:g}; it must be from 1 to 3600 s")
    if not min_steps <= target_steps <= 1000:
        raise InputError(f"target_steps is {target_steps}; it must be from {min_steps} to 1000")


def judge(walk: Assessment, protocol: str, min_steps: int) -> Outcome:
    """The outcome if this walk were the goal's last."""
    steps = _usable(walk)
    if walk.status == "nobody":
        return Outcome("nobody", "nobody was seen", walk)
    if walk.quality.broken:
        return Outcome("broken_walk", walk.quality.broken, walk)
    if protocol == TIMED_UP_AND_GO:
        total = walk.measure("timed_up_and_go_s")
        return Outcome(assessment=walk) if math.isfinite(total.value) else Outcome("incomplete", total.reason, walk)
    if walk.status == "running":
        return Outcome("unsuitable_walk", "the person ran", walk)
    if walk.status == "frontal_view":
        return Outcome("unsuitable_walk", "the person walked towards the camera, not across its view", walk)
    if steps < min_steps:
        return Outcome("too_few_steps", f"too few steady steps were seen: {steps} of the {min_steps} needed", walk)
    return Outcome(assessment=walk)


class Attempt:
    """Follows the walks seen during one goal, and says when the goal is answered.

    A good walk that another person's arrival cuts short is held for `rest_s`. If they walk too, either
    could be the one meant, and the goal fails rather than put one person's gait under another's name.
    """

    def __init__(self, protocol: str, target_steps: int, min_steps: int, rest_s: float) -> None:
        self.steps, self.status = 0, ""  # of the walk in progress
        self.complete = False  # the walk in progress holds all that was asked for
        self.best: Outcome | None = None
        self.settled = False  # `best` is the answer
        self._protocol, self._target_steps, self._min_steps, self._rest_s = protocol, target_steps, min_steps, rest_s
        self._risen = False
        self._hold_until_ns: float | None = None

    def on_segment(self, segment: Segment, usable_steps: int) -> None:
        """Call after `on_walk`, if the segment ends a walk."""
        self.steps, self.status = usable_steps, segment.quality.status
        if self._hold_until_ns is not None:
            if usable_steps >= self._min_steps:
                self.best, self.settled = SEVERAL_PEOPLE, True
            self.settled |= segment.stamp_ns >= self._hold_until_ns and not usable_steps
        self.complete |= self._protocol == WALK and usable_steps >= self._target_steps
        for episode in segment.episodes if self._protocol == TIMED_UP_AND_GO and not segment.last else ():
            self.complete |= self._risen and episode.kind == "stand_to_sit"
            self._risen |= episode.kind == "sit_to_stand"

    def on_walk(self, walk: Assessment) -> None:
        outcome = judge(walk, self._protocol, self._min_steps)
        self._risen = False
        if self._hold_until_ns is not None:
            if not outcome.error:
                self.best, self.settled = SEVERAL_PEOPLE, True
        elif not outcome.error:
            self.best = outcome
            self.settled = self._protocol != WALK or _usable(walk) >= self._target_steps
            self._hold_until_ns = max((step.stamp_ns for step in walk.steps), default=0) + self._rest_s * 1e9
        elif outcome.error == "broken_walk" and walk.steps:
            self.best, self.settled = outcome, True
        elif not self.best or _effort(outcome) >= _effort(self.best):
            self.best = outcome

    def on_end_of_stream(self) -> None:
        self.settled |= self._hold_until_ns is not None


def _usable(walk: Assessment) -> int:
    return sum(not step.excluded for step in walk.steps)


def _effort(outcome: Outcome) -> tuple[int, int]:
    walk = outcome.assessment
    return (len(walk.steps), walk.quality.frames_with_person) if walk else (0, 0)
