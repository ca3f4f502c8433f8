"""A picture of the steps found, on the movement that they were found in."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from gait_pd.items.keypoints import RECOVERED, Clip, Keypoints
from gait_pd.items.results import Assessment
from gait_pd.report.drawings import COLOURS
from gait_pd.report.wording import lead, steps_used
from gait_pd.skeleton import SIDES, pair

_SHOWN_S = 60


def plot_steps(path: Path, assessment: Assessment, frames: Sequence[Keypoints]) -> None:
    """The ankles' swing with each event on it, for the first minute; below, each step's time and length."""
    start_s = assessment.steps[0].start_s - 2 if assessment.steps else 0
    first_ns, last_ns = (assessment.origin_ns + round(1e9 * s) for s in (start_s, start_s + _SHOWN_S))
    shown = [f for f in frames if first_ns <= f.stamp_ns <= min(last_ns, assessment.stamp_ns)]
    clip = Clip.of(shown, assessment.origin_ns)
    swing = clip.points[:, pair("ankle"), 0] - clip.points[:, pair("hip"), 0].mean(axis=1, keepdims=True)
    swing[np.array([frame.track_id != assessment.track_id for frame in shown], bool)] = np.nan
    figure = Figure(figsize=(12, 7), layout="constrained")
    trace, times, lengths = figure.subplots(3, 1, height_ratios=[2, 1, 1])
    for index, side in enumerate(SIDES):
        colour, steps = COLOURS[side], [step for step in assessment.steps if step.side == side]
        trace.plot(clip.time_s, swing[:, index], color=colour, linewidth=1.2, label=f"{side} ankle")
        guessed = clip.state[:, pair("ankle")[index]] == RECOVERED
        trace.plot(clip.time_s[guessed], swing[guessed, index], ".", color="0.4", markersize=3)
        for name, marker in (("heel_strike_s", "v"), ("toe_off_s", "^")) if len(clip) else ():
            at = [getattr(step, name) for step in steps if step.heel_strike_s <= clip.time_s[-1]]
            trace.plot(at, np.interp(at, clip.time_s, swing[:, index]), marker, color=colour)
        for axes, name in ((times, "step_time_s"), (lengths, "step_length_m")):
            faces = ["white" if step.excluded else colour for step in steps]
            at, values = [step.heel_strike_s for step in steps], [getattr(step, name) for step in steps]
            axes.scatter(at, values, facecolors=faces or "none", edgecolors=colour)
    for marker, label in (("v", "heel strike"), ("^", "toe off"), (".", "recovered point")):
        trace.plot([], [], marker, color="0.4", label=label)
    trace.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=5, frameon=False)
    trace.set_ylabel("Ankle to the right of the hips (px)")
    times.set_title(
        f"{steps_used(assessment)} of {len(assessment.steps)} steps used; hollow ones are left out", loc="left"
    )
    times.set_ylabel("Step time (s)")
    lengths.set(xlabel="Time (s)", ylabel="Step length (m)")
    lengths.text(0.5, 0.5, assessment.scale.no_length, ha="center", transform=lengths.transAxes, color="0.4")
    end_s = max([step.heel_strike_s for step in assessment.steps], default=0)
    for axes in (trace, times, lengths):
        axes.spines[["top", "right"]].set_visible(False)
        if len(clip) > 1:
            axes.set_xlim(clip.time_s[0], clip.time_s[-1] if axes is trace else max(clip.time_s[-1], end_s))
    figure.suptitle(" ".join(lead(assessment)[:1]), x=0.01, ha="left", fontweight="bold")
    figure.savefig(path, dpi=110)
