"""One person's walk, worked through a block of frames at a time."""

from dataclasses import replace
from itertools import pairwise
from math import ceil, floor, inf, isnan, nan

import numpy as np

from gait_pd.items.keypoints import NOBODY, OBSERVED, RECOVERED, Clip, Keypoints
from gait_pd.items.walk import FRONTAL_VIEW, HIDDEN, Cycle, Segment, Step
from gait_pd.skeleton import SIDES
from gait_pd.steps.angles import Angles, with_signs
from gait_pd.steps.body import ANKLE, HIP, RATE_HZ, ROWS, WRIST, Body
from gait_pd.steps.cycles import cmsa_net_cycles, cycle_of
from gait_pd.steps.episodes.finder import EpisodeFinder
from gait_pd.steps.events import REACH_S, STRIKE, Event, find_events
from gait_pd.steps.floor.floor import Floor
from gait_pd.steps.footfalls import LONGEST_HESITATION_S, LONGEST_STEP_S, find_steps
from gait_pd.steps.landing import FootOffsets
from gait_pd.steps.model import EventModel
from gait_pd.steps.quality import Tally
from gait_pd.steps.settings import StepsSettings

MAX_STEPS = 10_000  # an hour and a half of walking; a longer walk is cut there
_BLOCK_S = 2.91  # between segments; off the usual frame times, like the next
_ABSENCE_S = 0.31  # out of view for longer, the pass is over
_CONTEXT_STEPS = 3  # on either side of a step, to tell whether it is steady and where it lies


class Walk:
    """Turns lateral frames into segments.

    Events are fixed once the network has seen a second beyond them, and steps once three more have followed.
    When the person leaves the view, everything is settled at once.
    """

    def __init__(self, settings: StepsSettings, model: EventModel, floor: Floor, origin_ns: int) -> None:
        self.track_id = NOBODY
        self.tally = Tally()
        self._settings, self._network, self._floor, self._origin_ns = settings, model.network, floor, origin_ns
        self._offsets = FootOffsets(model.template)
        self._episodes = EpisodeFinder(origin_ns)
        self._frames: list[Keypoints] = []  # since the last segment
        self._index, self._stamp_ns = 0, origin_ns
        self._block_s = self._seen_s = nan  # when the block began, and when the person was last in view
        self._moved_s = nan  # the latest sign of walking or of an episode
        self._new_pass()
        floor.new_walk()

    def _new_pass(self) -> None:
        self._first_s = nan  # of the pass, which sets its even clock
        self._clip = Clip()  # the frames still needed
        self._events: list[Event] = []
        self._events_s = self._steps_s = -inf  # up to when they are fixed
        self._recent: list[Step] = []

    def push(self, frame: Keypoints) -> Segment | None:
        """Take the next frame, and return a segment if one is due."""
        self._frames.append(frame)
        self._stamp_ns, now_s = frame.stamp_ns, (frame.stamp_ns - self._origin_ns) / 1e9
        if len(self._frames) == 1:
            self._block_s = now_s
        if frame.track_id != NOBODY:
            self.track_id, self._seen_s = frame.track_id, now_s
            if isnan(self._first_s):
                self._first_s = now_s
        left = now_s - self._seen_s > _ABSENCE_S and not isnan(self._first_s)
        if left or now_s - self._block_s > _BLOCK_S or self._is_over(now_s):
            return self._segment(settle=left, last=False)
        return None

    def finish(self) -> Segment:
        return self._segment(settle=True, last=True)

    def _is_over(self, now_s: float) -> bool:
        """A slow walker in view is given the longest step before they count as standing."""
        idle_s = now_s - min(self._moved_s + LONGEST_STEP_S, self._seen_s)
        return 0 < self._settings.walk_end_s < idle_s or self.tally.steps.total() >= MAX_STEPS

    def _segment(self, settle: bool, last: bool) -> Segment:
        now_s = (self._stamp_ns - self._origin_ns) / 1e9
        new, self._frames = Clip.of(self._frames, self._origin_ns), []
        episodes = self._episodes.push(new)
        self._note_movement([episode.end_s for episode in episodes])
        steps: list[Step] = []
        cycles: list[Cycle] = []
        if not isnan(self._first_s):
            self._clip = self._clip.followed_by(new.between(self._first_s, inf))
            steps, cycles = self._advance(settle)
            if not settle and self._is_over(now_s):
                more_steps, more_cycles = self._advance(settle := True)
                steps, cycles = steps + more_steps, cycles + more_cycles
            if settle:
                self._new_pass()
        if last := last or self._is_over(now_s):
            episodes += self._episodes.flush()
        self.tally.add(new, steps)
        self._index += 1
        frontal = self._floor.frontal(new, self._origin_ns)
        return Segment(
            stamp_ns=self._stamp_ns,
            origin_ns=self._origin_ns,
            track_id=self.track_id,
            index=self._index - 1,
            last=last,
            quality=self.tally.quality(),
            scale=self._floor.scale,
            lateral=new,
            frontal=frontal,
            steps=tuple(steps),
            cycles=tuple(cycles),
            episodes=tuple(replace(episode, track_id=self.track_id) for episode in episodes),
        )

    def _note_movement(self, times_s: list[float]) -> None:
        self._moved_s = float(np.fmax.reduce([self._moved_s, *times_s]))

    def _advance(self, settle: bool) -> tuple[list[Step], list[Cycle]]:
        clip = self._clip
        first, last = (clip.time_s[[0, -1]] - self._first_s) * RATE_HZ
        grid_s = self._first_s + np.arange(ceil(first - 1e-3), floor(last + 1e-3) + 1) / RATE_HZ
        if len(grid_s) < RATE_HZ // 2:
            return [], []
        pixels = clip.points[:, ROWS, :2]
        pixels[:, WRIST][clip.state[:, ROWS[WRIST]] != OBSERVED] = np.nan  # a guessed arm has no swing to measure
        body = Body.of(clip.time_s, pixels, grid_s)
        until_s = inf if settle else grid_s[-1] - REACH_S
        self.tally.running_s += body.running[(grid_s > self._events_s) & (grid_s <= until_s)].sum() / RATE_HZ
        self._fix_events(body, until_s)
        found = find_steps(body, self._events, self._events_s)
        pending = [step for step in found if step.heel_strike_s > self._steps_s]
        ready = sum(step.heel_strike_s <= self._events_s - LONGEST_STEP_S for step in pending)
        ready = max(ready, len(pending) - _CONTEXT_STEPS)
        steps, cycles = self._describe(body, pending, ready) if ready else ([], [])
        self.tally.came_head_on |= body.comes_head_on() or any(step.excluded == FRONTAL_VIEW for step in steps)

        from_s = grid_s[-1] - LONGEST_HESITATION_S - _BLOCK_S
        self._recent = [step for step in self._recent + steps if step.start_s > from_s][-_CONTEXT_STEPS:]
        needed_s = [step.start_s for step in self._recent + pending[ready:]] or [from_s]
        self._clip = clip.between(needed_s[0] - REACH_S, inf)
        self._events = [event for event in self._events if event.time_s > self._clip.time_s[0]]
        return steps, cycles

    def _fix_events(self, body: Body, until_s: float) -> None:
        found = find_events(self._network, body.since(self._events_s - REACH_S))
        likely = [event.time_s for event in found if event.kind == STRIKE and event.probability > 0.5]
        self._note_movement([time_s for time_s in likely if body.upright[body.row(time_s)]])
        # An event at the seam of two blocks may be found in both, or each time just inside the other.
        known = {(event.kind, event.side) for event in self._events if event.time_s > self._events_s - 0.2}
        self._events += [
            self._offsets.corrected(event, body)
            for event in found
            if self._events_s + (0.1 if (event.kind, event.side) in known else -0.1) < event.time_s <= until_s
        ]
        self._events.sort()
        self._events_s = until_s

    def _describe(self, body: Body, pending: list[Step], ready: int) -> tuple[list[Step], list[Cycle]]:
        """Complete the first `ready` steps."""
        known = len(self._recent)
        steps = self._recent + [self._with_frames(step) for step in pending]
        steps = self._floor.place(steps, self._clip, self._origin_ns)[: known + ready]
        angles, cycles = Angles.of(body), []
        for index, (before, step) in enumerate(pairwise(steps), 1):
            if index >= known and not (before.excluded or step.excluded) and before.heel_strike_s == step.start_s:
                steps[index] = with_signs(step, before.start_s, angles)
                cycles.append(cycle_of(angles, step.side, before.start_s, step.heel_strike_s, step.direction))
        if self._settings.segmenter == "cmsa_net":
            cycles = [c for c in cmsa_net_cycles(body, angles) if self._steps_s < c.end_s <= steps[-1].heel_strike_s]
        self._steps_s = steps[-1].heel_strike_s
        return steps[known:], [replace(cycle, stamp_ns=self._nearest_stamp(cycle.end_s)) for cycle in cycles]

    def _with_frames(self, step: Step) -> Step:
        """Add what only the frames know: the stamp, and how much of the step was recovered and not seen."""
        side = SIDES.index(step.side)
        legs = self._recovered_share(step.start_s, step.heel_strike_s, ROWS[HIP:])
        landing = self._recovered_share(step.heel_strike_s - 0.1, step.heel_strike_s + 0.1, ROWS[ANKLE:, side])
        landed = self._recovered_share(step.start_s - 0.1, step.start_s + 0.1, ROWS[ANKLE:, 1 - side])
        return replace(
            step,
            stamp_ns=self._nearest_stamp(step.heel_strike_s),
            track_id=self.track_id,
            recovered_share=legs,
            excluded=step.excluded or (HIDDEN if legs > 0.5 or max(landing, landed) > 0.9 else ""),
        )

    def _recovered_share(self, start_s: float, end_s: float, joints: np.ndarray) -> float:
        state = self._clip.between(start_s, end_s).state[:, joints]
        return int(np.count_nonzero(state == RECOVERED)) / (int(np.count_nonzero(state)) or 1)

    def _nearest_stamp(self, time_s: float) -> int:
        frames_s = self._clip.time_s
        return self._origin_ns + round(frames_s[abs(frames_s - time_s).argmin()] * 1e9)
