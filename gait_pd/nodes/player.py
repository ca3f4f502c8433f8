"""The camera node for recordings. It waits for the other nodes, so that none of them drops a frame."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from threading import Condition, Thread
from typing import Any

from nav_msgs.msg import Odometry as OdometryMessage
from sensor_msgs.msg import Image

from gait_pd.errors import InputError
from gait_pd.items.camera import Camera, Odometry
from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import Keypoints
from gait_pd.msg import Progress, Session
from gait_pd.nodes import topics
from gait_pd.nodes.base import LATCHED, GaitNode, Health
from gait_pd.nodes.camera import camera_info, image_message
from gait_pd.nodes.convert import set_stamp
from gait_pd.nodes.graph import open_recording
from gait_pd.nodes.inputs import Input
from gait_pd.nodes.order import End
from gait_pd.nodes.pacing import Pacing
from gait_pd.nodes.settings import CameraSettings, read_settings
from gait_pd.nodes.stage_node import Output
from gait_pd.sources.recording import Recording


class _Interrupted(Exception):
    """The session that was being played for has ended."""


class PlayerNode(GaitNode):
    """Plays the recording once for each session. After a paced session it ends its process."""

    def __init__(
        self, name: str, overrides: Mapping[str, Any], recording: Recording | None = None, **options: Any
    ) -> None:
        super().__init__(name, overrides, **options)
        self._settings = read_settings(self, CameraSettings)
        if not (recording or self._settings.lateral):
            raise InputError(f"{name}: set lateral to a video, bag or keypoint file")
        self._open: Callable[[], Recording] = lambda: recording or open_recording(self._settings)
        first = self._open()
        self._views, self._first = first.views, topics.IMAGE if first.has_images else topics.KEYPOINTS
        if first.has_images:
            self._frames = {view: self.advertise(topics.IMAGE, view) for view in self._views}
        else:
            self._outputs = {view: Output(self, topics.KEYPOINTS, view) for view in self._views}
            self._frames = {view: output.publisher for view, output in self._outputs.items()}
        self._infos = {view: self.advertise(topics.CAMERA_INFO, view) for view in self._views}
        self._odometry = self.advertise(topics.ODOMETRY)
        self._changed = Condition()
        self._session = Session()
        self._thread: Thread | None = None
        self.pacing = self._new_pacing()
        self._playing_for = 0  # the id of the latest session that it has begun to play for
        self._progress = Input(self, topics.PROGRESS.name, [Progress], topics.PROGRESS.depth, self._on_progress)
        self.create_subscription(Session, topics.SESSION.name, self._on_session, LATCHED)

    @property
    def has_begun(self) -> bool:
        return self._playing_for > 0

    def start(self) -> None:
        self._progress.open()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._changed.notify()
        if self._thread:
            self._thread.join(5.0)
        self._progress.close()

    def tick(self, health: Health) -> None:
        with self._changed:
            health.values["frames"] = sum(self.pacing.sent.get(self._first.of(view), 0) for view in self._views)
            health.values["dropped"] = self.pacing.lost
            if not self._session.active:
                health.state = "idle"
            elif absent := self.pacing.absent():
                health.warnings.append(f"waiting for {', '.join(absent)}")

    def _new_pacing(self) -> Pacing:
        return Pacing(self._first, self._views, [name for name in self._settings.wait_for.split(",") if name])

    def _on_session(self, session: Session) -> None:
        with self._changed:
            self._session = session
            self._changed.notify()

    def _on_progress(self, report: Progress) -> None:
        with self._changed:
            self.pacing.report(report.node, report.input, report.taken, report.sent)
            self._changed.notify()

    def _serve(self) -> None:
        played = None
        while self.active:
            with self._changed:
                if not self._session.active or self._session.id == played:
                    self._changed.wait()
                    continue
                session, played, self.pacing = self._session, self._session.id, self._new_pacing()
            try:
                self._play(self._open(), session)
            except _Interrupted:
                continue
            except Exception as error:
                self.exit(error)
                return
            if session.paced:
                self.exit(None)

    def _play(self, recording: Recording, session: Session) -> None:
        def wait(condition: Callable[[], bool], poll_s: float | None = None) -> None:
            with self._changed:
                while True:
                    if not (self.active and self._session.active and self._session.id == session.id):
                        raise _Interrupted
                    if condition():
                        return
                    self._changed.wait(poll_s)

        wait(self._is_read, 0.05)
        with self._changed:
            self.pacing.begin()
        self._playing_for = session.id
        for item in self._timed(recording):
            wait(self.pacing.has_room)
            self._send(item)
        for view in self._views:
            self._send_frame(view, End())
        wait(self.pacing.drained)
        for note in recording.notes:
            self.get_logger().info(note)

    def _is_read(self) -> bool:
        readers = [(self._frames[view], topics.node_name(self._first.reader, view)) for view in self._views]
        readers += [(publisher, "steps") for publisher in (*self._infos.values(), self._odometry)]
        return not self.pacing.absent() and all(self.is_read_by(*reader) for reader in readers)

    def _timed(self, items: Iterable[Any]) -> Iterable[Any]:
        """The items, no faster than `rate`. A gap in the stamps is waited out for a second at most."""
        due_s, last_ns = time.monotonic(), None
        for item in items:
            if self._settings.rate and isinstance(item, Frame | Keypoints):
                gap_s = 0.0 if last_ns is None else (item.stamp_ns - last_ns) / 1e9
                due_s = max(due_s + min(max(gap_s, 0), 1) / self._settings.rate, time.monotonic() - 0.5)
                last_ns = item.stamp_ns
                time.sleep(max(due_s - time.monotonic(), 0))
            yield item

    def _send(self, item: Any) -> None:
        if isinstance(item, Camera):
            self._infos[item.view].publish(set_stamp(camera_info(item), self.newest_stamp_ns))
        elif isinstance(item, Odometry):
            message = set_stamp(OdometryMessage(), item.stamp_ns)
            pose = message.pose.pose
            pose.position.x, pose.position.y = float(item.x_m), float(item.y_m)
            pose.orientation.z, pose.orientation.w = math.sin(item.yaw_rad / 2), math.cos(item.yaw_rad / 2)
            self._odometry.publish(message)
        else:
            self.newest_stamp_ns = item.stamp_ns
            self._send_frame(item.view, item)

    def _send_frame(self, view: str, item: Frame | Keypoints | End) -> None:
        with self._changed:
            self.pacing.count(self._first.of(view))
        if self._first is topics.KEYPOINTS:
            self._outputs[view].send(item, self._playing_for)
        else:
            end = set_stamp(Image(encoding=topics.END_OF_IMAGES), self.newest_stamp_ns)
            self._frames[view].publish(image_message(item) if isinstance(item, Frame) else end)
