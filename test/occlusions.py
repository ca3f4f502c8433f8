"""Simulated walks with a pose network's faults, for the recovery tests."""

from dataclasses import replace
from functools import cache

import numpy as np

from gait_pd.items.keypoints import LATERAL, MISSING, NOBODY, Clip
from gait_pd.recovery.geometry import as_complex, pairs, stature_px
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.recovery.stage import RecoveryStage
from gait_pd.simulator import HEALTHY, simulate
from gait_pd.skeleton import BLAZEPOSE, MIRROR

LEGS = pairs("knee", "ankle", "heel", "toe")


@cache
def _filmed(walker, fps, view, joints, turns):
    motion = simulate(walker, passes=1 + turns, pass_length_m=5, fps=fps, turns_in_sight=turns, stand_s=float(turns))
    return list(motion.keypoints(view, joints=joints))


def walk(walker=HEALTHY, fps=30, view=LATERAL, joints=BLAZEPOSE, turns=False):
    return copied(_filmed(walker, fps, view, joints, turns))


def copied(frames):
    return [replace(frame, points=frame.points.copy(), state=frame.state.copy()) for frame in frames]


def hidden(frames, rows, joints):
    frames = copied(frames)
    for frame in frames[rows]:
        frame.points[joints], frame.state[joints] = (np.nan, np.nan, 0), MISSING
        if not frame.state.any():
            frame.track_id = NOBODY
    return frames


def swapped(frames, rows, joints=LEGS):
    frames = copied(frames)
    for row in rows:
        for values in frames[row].points, frames[row].state:
            values[joints] = values[MIRROR][joints]
    return frames


def pushed(frames, **settings):
    stage = RecoveryStage(RecoverySettings(**settings))
    return [out for frame in frames for out in stage.push(frame)] + stage.flush()


def recovered(frames, **settings):
    return Clip.of(pushed(frames, **settings), frames[0].stamp_ns)


def misses(clip, frames):
    """Each point's distance from its place in `frames`, in statures."""
    true = as_complex(Clip.of(frames, 0).points)
    return np.abs(as_complex(clip.points) - true) / stature_px(clip.time_s, true)[:, None]
