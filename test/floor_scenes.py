"""Simulated walks put through `Floor` with their true step times."""

from dataclasses import replace
from functools import cache
from itertools import groupby
from types import SimpleNamespace

import numpy as np

from gait_pd.items.keypoints import FRONTAL, LATERAL, Clip
from gait_pd.items.person import Person
from gait_pd.items.walk import Step
from gait_pd.simulator import HEALTHY, simulate, tripod
from gait_pd.steps.floor.floor import Floor


@cache
def walk(walker=HEALTHY, passes=2, **options):
    return simulate(walker, passes, stand_s=0.5, turns_in_sight=True, **options)


def seen_from(sim, view=LATERAL, yaw_deg=0.0, distance_m=4.5, height_m=1.1, **options):
    """The walk filmed by a camera that looks at its middle, `yaw_deg` away from square."""
    yaw_deg += 90 if view == LATERAL else 180
    position = (-distance_m * np.cos(np.radians(yaw_deg)), -distance_m * np.sin(np.radians(yaw_deg)), height_m)
    return replace(sim, cameras=sim.cameras | {view: tripod(view, position, yaw_deg, **options)})


def lens_of(camera):
    return replace(camera, translation=None, rotation_xyzw=None)


def frontal(sim, offset_s=0.0, **options):
    return list(sim.keypoints(FRONTAL, start_ns=round(offset_s * 1e9), **options))


def placed(sim, *items, height_m=None, lateral=None, origin_ns=0):
    """Push `items`, then place each pass. Gives the steady steps, their errors and the scale."""
    floor = Floor(Person(height_m=sim.height_m if height_m is None else height_m))
    for item in items:
        floor.push(item)
    clip = Clip.of(list(sim.keypoints()) if lateral is None else lateral, origin_ns)
    truth, steps, fronts = [], [], []
    for excluded, run in groupby(sim.steps, lambda step: step.excluded):
        if not excluded:
            run = list(run)
            times = [(s.side, s.start_s, s.toe_off_s, s.heel_strike_s, s.step_time_s) for s in run]
            bare = [Step(0, 0, *row, direction=run[0].direction) for row in times]
            part = clip.between(run[0].start_s - 0.5, run[-1].heel_strike_s + 1)
            truth, steps = truth + run, steps + floor.place(bare, part, origin_ns)
            fronts.append(floor.frontal(part, origin_ns))

    def column(name, rows=steps):
        return np.array([getattr(step, name) for step in rows])

    errors = {name: column(f"step_{name}_m") - column(f"step_{name}_m", truth) for name in ("length", "width")}
    return SimpleNamespace(
        column=column,
        truth=truth,
        scale=floor.scale,
        frontal=fronts,
        length_error_m=errors["length"],
        width_error_m=errors["width"],
        relative_error=errors["length"].sum() / column("step_length_m", truth).sum(),
    )
