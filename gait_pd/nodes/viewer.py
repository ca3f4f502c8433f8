"""The viewer node: the skeleton and the footprints as RViz markers and, if asked for, an overlay image."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from gait_pd import msg
from gait_pd.errors import InputError
from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import LATERAL, Keypoints
from gait_pd.nodes import topics
from gait_pd.nodes.base import GaitNode, Health
from gait_pd.nodes.camera import image_message
from gait_pd.nodes.convert import from_message, set_stamp, stamp_ns
from gait_pd.nodes.inputs import Input
from gait_pd.nodes.settings import ViewerSettings, read_settings
from gait_pd.skeleton import BONES, JOINTS

FRAME = "gait_pd_floor"
PICTURE_HEIGHT_M = 2.5
MAX_FOOTPRINTS = 200
_COLOURS = {"left": (0.0, 0.45, 0.7), "right": (0.9, 0.6, 0.0), "": (0.8, 0.8, 0.8)}


def _colour(side: str, alpha: float = 1.0) -> ColorRGBA:
    red, green, blue = _COLOURS.get(side, _COLOURS[""])
    return ColorRGBA(r=red, g=green, b=blue, a=alpha)


def skeleton_marker(frame: Keypoints) -> Marker:
    """The side view has no depth, so the picture stands upright like a screen behind the footprints."""
    marker = Marker(ns="skeleton", type=Marker.LINE_LIST, color=_colour(""))
    marker.scale.x, marker.lifetime.sec = 0.03, 1
    scale = PICTURE_HEIGHT_M / max(frame.image_height, 1)
    for bone in BONES:
        ends = frame.points[list(bone), :2].astype(float)
        if np.isfinite(ends).all():
            xs, zs = (ends[:, 0] - frame.image_width / 2) * scale, (frame.image_height - ends[:, 1]) * scale
            marker.points += [Point(x=float(x), y=2.0, z=float(z)) for x, z in zip(xs, zs, strict=True)]
            sides = {JOINTS[joint].partition("_")[0] for joint in bone}
            marker.colors += [_colour(sides.pop() if len(sides) == 1 else "")] * 2
    marker.action = Marker.ADD if marker.points else Marker.DELETE
    return marker


def footprint_marker(step: Any, number: int) -> Marker:
    """A disc on the heel print, faint if the step is excluded. One view gives no width, so the feet get lanes."""
    marker = Marker(ns="footprints", id=number % MAX_FOOTPRINTS, type=Marker.CYLINDER)
    marker.color = _colour(step.side, 0.3 if step.excluded else 1.0)
    lane_m = 0.05 * step.direction * (1 if step.side == "left" else -1)
    marker.pose.position = Point(x=step.x_m, y=step.y_m if math.isfinite(step.y_m) else lane_m)
    marker.scale.x, marker.scale.y, marker.scale.z = 0.1, 0.1, 0.01
    marker.lifetime.sec = 60
    return marker


class ViewerNode(GaitNode):
    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._markers = self.advertise(topics.MARKERS)
        self._overlay = self.advertise(topics.OVERLAY, LATERAL) if read_settings(self, ViewerSettings).overlay else None
        self._keypoints = Input(self, topics.KEYPOINTS.of(LATERAL), [msg.Keypoints], 2, self._on_keypoints)
        self._steps = Input(self, topics.STEPS.name, [msg.Step], topics.STEPS.depth, self._on_step)
        self._recent: deque[Any] = deque(maxlen=8)
        self._images = Input(self, topics.IMAGE.of(LATERAL), [Image, CompressedImage], 4, self._recent.append)

    def start(self) -> None:
        self._keypoints.open()
        self._steps.open()

    def stop(self) -> None:
        for source in (self._keypoints, self._steps, self._images):
            source.close()

    def tick(self, health: Health) -> None:
        self.start()
        watched = self._overlay and self._overlay.get_subscription_count() and self._keypoints.silent_s() < 2
        self._images.open() if watched else self._images.close()

    def _show(self, marker: Marker) -> None:
        marker.header.frame_id = FRAME
        self._markers.publish(MarkerArray(markers=[set_stamp(marker, self.now_ns())]))

    def _on_step(self, step: Any) -> None:
        if math.isfinite(step.x_m):
            self._show(footprint_marker(step, self._steps.taken))

    def _on_keypoints(self, message: Any) -> None:
        if message.flow.end:
            return
        try:
            frame = from_message(Keypoints, message)
            self.newest_stamp_ns = frame.stamp_ns
            if self._markers.get_subscription_count():
                self._show(skeleton_marker(frame))
            self._images.drain()
            if image := next((image for image in self._recent if stamp_ns(image) == frame.stamp_ns), None):
                self._draw(image, frame)
        except InputError as error:
            self.notice("corrupt", str(error))

    def _draw(self, image: Any, keypoints: Keypoints) -> None:
        from gait_pd.report.overlay import draw_skeleton  # markers need none of their libraries
        from gait_pd.sources.images import from_compressed, from_image

        assert self._overlay
        pixels = (from_image if isinstance(image, Image) else from_compressed)(image, LATERAL).rgb()
        draw_skeleton(pixels, keypoints)
        height, width = pixels.shape[:2]
        self._overlay.publish(image_message(Frame(keypoints.stamp_ns, LATERAL, width, height, "rgb8", pixels)))
