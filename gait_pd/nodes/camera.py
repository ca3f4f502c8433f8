"""The camera node for live sources: one or two cameras, stamped on one clock."""

import time
from collections.abc import Mapping
from pathlib import Path
from threading import Thread
from typing import Any

from sensor_msgs.msg import CameraInfo, Image

from gait_pd.errors import InputError
from gait_pd.items.camera import Camera
from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import LATERAL, VIEWS
from gait_pd.nodes import topics
from gait_pd.nodes.base import GaitNode, Health
from gait_pd.nodes.convert import set_stamp
from gait_pd.nodes.settings import CameraSettings, read_settings
from gait_pd.sources.camera_file import read_camera_file


def image_message(frame: Frame) -> Image:
    from gait_pd.sources.images import image_fields  # playing keypoints needs none of its libraries

    message = set_stamp(Image(**image_fields(frame)), frame.stamp_ns)
    message.header.frame_id = f"{frame.view}_optical_frame"
    return message


def camera_info(camera: Camera) -> CameraInfo:
    message = CameraInfo(width=camera.image_width, height=camera.image_height, distortion_model=camera.distortion_model)
    message.header.frame_id = f"{camera.view}_optical_frame"
    message.k = [float(value) for value in camera.matrix.flat]
    message.d = [float(value) for value in camera.distortion]
    message.r = [float(row == column) for row in range(3) for column in range(3)]
    message.p = [float(value) for row in camera.matrix for value in (*row, 0)]
    return message


class CameraNode(GaitNode):
    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, CameraSettings)
        self._views = [view for view in VIEWS if getattr(self._settings, view)]
        if not self._views:
            raise InputError(f"{name}: set lateral or frontal to a camera")
        self._lenses = {
            view: camera_info(read_camera_file(Path(path).expanduser(), view))
            for view in self._views
            if (path := getattr(self._settings, f"{view}_camera"))
        }
        self._images = {view: self.advertise(topics.IMAGE, view) for view in self._views}
        self._infos = {view: self.advertise(topics.CAMERA_INFO, view) for view in self._lenses}
        self._cameras: dict[str, Any] = {}
        self._threads: list[Thread] = []
        self._frames = dict.fromkeys(self._views, 0)
        self._counted_s = time.monotonic()

    def start(self) -> None:
        from gait_pd.sources.live import LiveCamera

        settings = self._settings
        for view in self._views:
            source = getattr(settings, view)
            self._cameras[view] = LiveCamera(source, view, time.time_ns, settings.width, settings.height, settings.fps)
        self._threads = [Thread(target=self._relay, args=(view,), daemon=True) for view in self._views]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        for camera in self._cameras.values():
            camera.close()
        for thread in self._threads:
            thread.join(2.0)

    def tick(self, health: Health) -> None:
        now_s = time.monotonic()
        for view, camera in self._cameras.items():
            health.values[f"{view} source"] = camera.name
            health.values[f"{view} rate_hz"] = self._frames[view] / (now_s - self._counted_s)
            self._frames[view] = 0
            if camera.problem:
                (health.errors if view == LATERAL else health.warnings).append(f"{view}: {camera.problem}")
        self._counted_s = now_s

    def _relay(self, view: str) -> None:
        try:
            for frame in self._cameras[view]:
                self._frames[view] += 1
                self.newest_stamp_ns = frame.stamp_ns
                if view in self._lenses:
                    self._infos[view].publish(set_stamp(self._lenses[view], frame.stamp_ns))
                if self._images[view].get_subscription_count():
                    self._images[view].publish(image_message(frame))
        except Exception as error:
            self.exit(error)
