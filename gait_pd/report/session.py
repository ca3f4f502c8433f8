"""The one assessment that the operator's device is running. It is saved whether or not a page is open."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from gait_pd.errors import InputError
from gait_pd.goal import Feedback, Outcome
from gait_pd.items.keypoints import Keypoints
from gait_pd.items.person import Person
from gait_pd.items.results import Assessment
from gait_pd.report.store import Resident, Store

_START_UP_S = 30.0  # the page comes up before the other nodes do


class Run(Protocol):
    @property
    def feedback(self) -> Feedback: ...
    def cancel(self) -> None: ...
    def finish(self) -> None: ...


class Assessor(Protocol):
    """What the page needs of a client of the `assess` action."""

    def wait_until_ready(self, timeout_s: float) -> bool: ...
    @property
    def keypoints(self) -> Keypoints | None: ...
    def start(self, pseudonym: str, protocol: str, person: Person, *, on_done: Callable[[Outcome], None]) -> Run: ...


@dataclass
class Attempt:
    resident: Resident
    protocol: str
    person: Person
    started_at: datetime = field(default_factory=lambda: datetime.now().astimezone())
    run: Run | None = None
    # Once it is over, one of these two is set.
    record_id: int | None = None
    problem: str = ""
    unsaved: Assessment | None = None  # kept so that a full disk does not cost the walk

    @property
    def running(self) -> bool:
        return self.record_id is None and not self.problem


class Session:
    def __init__(self, store: Store, assessor: Assessor) -> None:
        self.store, self.assessor = store, assessor
        self.attempt: Attempt | None = None
        self._starting = threading.Lock()

    def start(self, resident: Resident, protocol: str, person: Person) -> None:
        with self._starting:
            if self.attempt and self.attempt.running:
                raise InputError(f"{self.attempt.resident.pseudonym} is being assessed; finish or cancel that first")
            if not self.assessor.wait_until_ready(_START_UP_S):
                raise InputError("the cameras are still starting; try again in a few seconds")
            attempt = Attempt(resident, protocol, person)
            attempt.run = self.assessor.start(
                resident.pseudonym, protocol, person, on_done=lambda outcome: self._finish(attempt, outcome)
            )
            self.attempt = attempt

    def forget(self, resident_id: int) -> None:
        """Drop what is held of a resident who is being deleted."""
        if (attempt := self.attempt) and attempt.resident.id == resident_id:
            self.attempt = None
            if attempt.running and attempt.run:
                attempt.run.cancel()

    def save(self, attempt: Attempt, assessment: Assessment) -> None:
        try:
            attempt.record_id = self.store.save(attempt.resident.id, attempt.started_at, attempt.protocol, assessment)
            attempt.unsaved, attempt.problem = None, ""
        except InputError as error:
            logging.getLogger(__name__).error("an assessment could not be saved: %s", error)
            attempt.unsaved, attempt.problem = assessment, f"the result could not be saved: {error}"

    def _finish(self, attempt: Attempt, outcome: Outcome) -> None:
        if outcome.assessment and not outcome.error:
            self.save(attempt, outcome.assessment)
        else:
            attempt.problem = outcome.message or "the walk was not finished"
