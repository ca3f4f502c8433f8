"""What a client of the `assess` action sees, and whether a walk answers a goal. Free of ROS."""

import math
from dataclasses import dataclass

from gait_pd.errors import InputError
from gait_pd.items.results import Assessment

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
    steps = sum(not step.excluded for step in walk.steps)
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
        return Outcome("too_few_steps", f"{steps} usable steps were seen, and {min_steps} are needed", walk)
    return Outcome(assessment=walk)


def settles(outcome: Outcome) -> bool:
    """Whether to end the goal here, rather than wait for a better walk."""
    begun = bool(outcome.assessment and outcome.assessment.steps)
    return not outcome.error or (outcome.error == "broken_walk" and begun)
