"""Scripted stick figures, and a pose back end that is as easily distracted as a real one."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import NOBODY
from gait_pd.pose.backend import Pose
from gait_pd.pose.crop import Crop
from gait_pd.pose.settings import PoseSettings
from gait_pd.pose.stage import PoseStage
from gait_pd.skeleton import BONES, INDEX, JOINTS, MIRROR, pair

WIDTH, HEIGHT, FPS = 480, 270, 15
RED, BLUE, GREEN = (200, 40, 40), (30, 40, 190), (20, 140, 40)


@dataclass
class Figure:
    """`path` gives the hips' x in pixels at a time. Of two figures in one place, the later in a scene is in front."""

    colour: tuple
    path: Callable[[float], float]
    stature_px: float = 100
    seated: bool = False

    def points(self, time_s):
        x = self.path(time_s)
        ahead = -1 if self.path(time_s + 0.01) < x else 1
        swing = np.array([1, -1]) * 0.18 * np.sin(x / self.stature_px * 7.5)
        drop = 0.25 * self.seated
        forward_and_up = {
            "ear": (0, 0.93 - drop),
            "shoulder": (0, 0.82 - drop),
            "hip": (0, 0.53 - drop),
            "knee": (0.25 if self.seated else swing / 2, 0.28),
            "ankle": (0.25 if self.seated else swing, 0.04),
        }
        points = np.full((len(JOINTS), 3), (np.nan, np.nan, 0.0))
        for part, (forward, up) in forward_and_up.items():
            points[pair(part)] = 0, 220 - up * self.stature_px, 0.9
            points[pair(part), 0] = x + ahead * forward * self.stature_px
        points[INDEX["nose"]] = points[INDEX["left_ear"]] + (ahead * 0.06 * self.stature_px, 0, 0)
        return points


def moving(*times_and_places):
    """A path through (time, x) pairs."""
    return lambda time_s: float(np.interp(time_s, *zip(*times_and_places, strict=True)))


class Scene:
    """The frames of some figures, and the back end that sees them. `pan` gives the camera's own x at a time."""

    device = "script"

    def __init__(self, *figures, pan=lambda time_s: 0):
        self.figures, self.pan, self.calls = figures, pan, 0
        texture = np.random.default_rng(0).integers(90, 200, (HEIGHT // 15, WIDTH // 5), np.uint8)
        self.wall = cv2.cvtColor(cv2.resize(texture, (3 * WIDTH, HEIGHT)), cv2.COLOR_GRAY2RGB)

    def people(self, time_s):
        return [figure.points(time_s) - (int(self.pan(time_s)), 0, 0) for figure in self.figures]

    def frame(self, time_s):
        pixels = self.wall[:, int(self.pan(time_s)) :][:, :WIDTH].copy()
        for figure, points in zip(self.figures, self.people(time_s), strict=True):
            for ends in points[BONES, :2]:
                if np.isfinite(ends).all():
                    cv2.line(pixels, *ends.astype(int).tolist(), figure.colour, int(figure.stature_px / 9))
        return Frame(round(time_s * 1e9), "lateral", WIDTH, HEIGHT, "rgb8", pixels)

    def visible(self, frame):
        people = self.people(frame.stamp_ns / 1e9)
        bodies = [
            Crop(*p[INDEX["left_hip"], :2], 1.35 * f.stature_px) for f, p in zip(self.figures, people, strict=True)
        ]
        return [
            (body, points)
            for index, (body, points) in enumerate(zip(bodies, people, strict=True))
            if 0 < body.x < WIDTH and all(body.distance(front) > 0.07 for front in bodies[index + 1 :])
        ]

    def detect(self, frame, region):
        self.calls += 1
        return [body for body, _ in self.visible(frame) if body.distance(region) < 0.5 and body.growth(region) > -1.2]

    def estimate(self, frame, crop, silhouette):
        self.calls += 1
        near = [(body, points) for body, points in self.visible(frame) if body.distance(crop) < 0.3]
        if not near:
            return None
        body, points = min(near, key=lambda found: found[0].distance(crop))
        return Pose(points[MIRROR] if crop.mirrored else points, body, crop, crop.cut(frame, 128))

    def followed(self, duration_s):
        """For each track id in order, the figures that it was given to, and for how many seconds."""
        stage, shown = PoseStage(PoseSettings(), self), {}
        for time_s in np.arange(0, duration_s, 1 / FPS):
            (keypoints,) = stage.push(self.frame(time_s))
            if keypoints.track_id != NOBODY:
                errors = [np.nanmean(np.abs(points - keypoints.points)[:, :2]) for points in self.people(time_s)]
                shown.setdefault(keypoints.track_id, []).append(self.figures[np.argmin(errors)])
        return [({self.figures.index(figure) for figure in seen}, len(seen) / FPS) for seen in shown.values()]
