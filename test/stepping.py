"""Running the steps stage on simulated walks."""

from dataclasses import replace

import numpy as np

from gait_pd.items.person import Person
from gait_pd.steps.settings import StepsSettings
from gait_pd.steps.stage import StepsStage


def segments_of(items, **settings):
    stage = StepsStage(StepsSettings(**settings), Person(height_m=1.7))
    return [segment for item in items for segment in stage.push(item)] + stage.flush()


def steps_of(items, **settings):
    return [step for segment in segments_of(items, **settings) for step in segment.steps]


def steady(steps):
    return [step for step in steps if not step.excluded]


def column(steps, name):
    return np.array([getattr(step, name) for step in steps])


def nearest(steps, truth):
    """The true step that each found one stands for."""
    return [min(truth, key=lambda true: abs(true.heel_strike_s - step.heel_strike_s)) for step in steps]


def errors(steps, truth, name):
    return column(steps, name) - column(nearest(steps, truth), name)


def delayed(frames, seconds):
    return [replace(frame, stamp_ns=frame.stamp_ns + round(seconds * 1e9)) for frame in frames]
