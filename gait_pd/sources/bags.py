"""ROS 2 bags of images or keypoints, in MCAP or sqlite, read without ROS."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from gait_pd.errors import InputError
from gait_pd.items.camera import Odometry
from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY, Keypoints
from gait_pd.items.person import Person
from gait_pd.items.stream import Item
from gait_pd.skeleton import JOINTS
from gait_pd.sources.camera_file import from_camera_info
from gait_pd.sources.points import MAX_DURATION_S

KEYPOINTS, IMAGE, COMPRESSED = "gait_pd/msg/Keypoints", "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
_CAMERA_INFO, _ODOMETRY = "sensor_msgs/msg/CameraInfo", "nav_msgs/msg/Odometry"
_ASSESSMENT = "gait_pd/msg/Assessment"
_NOT_CAMERAS = "silhouette", "overlay", "depth"
# Humble's sqlite bags hold no definitions, and without ROS msg/ is not at hand. A test keeps these equal to it.
DEFINITIONS = {
    "gait_pd/msg/Flow": "uint32 sequence\nuint32 session\nbool end\nstring fault",
    KEYPOINTS: "std_msgs/Header header\nstring view\nint32 track_id\nuint32 image_width\nuint32 image_height\n"
    "float32[] points\nuint8[] state\ngait_pd/Flow flow",
}


class Bag:
    """The chosen views of a bag, with their `camera_info` and the robot's odometry.

    `topics` maps each view to its topic, or to "" to have it chosen.
    """

    def __init__(self, path: Path, topics: Mapping[str, str], frontal_optional: bool = False) -> None:
        self._path = path
        self.notes: list[str] = []
        with self._open() as reader:
            self._types = {c.topic: c.msgtype for c in reader.connections if c.msgcount}
            self.duration_s = reader.duration / 1e9
            self.person = self._recorded_person(reader)
        if self.duration_s > MAX_DURATION_S:
            raise InputError(f"{path} is longer than the limit of {MAX_DURATION_S // 3600} hours")
        self.topics = {
            view: self._choose(view, topic)
            for view, topic in topics.items()
            if not (view == FRONTAL and frontal_optional) or self._has_both_views(topics[LATERAL])
        }
        if len(set(self.topics.values())) < len(self.topics):
            raise InputError(f"{path}: {self.topics[LATERAL]} cannot be both views; give --frontal-topic")
        self.has_images = any(self._types[topic] != KEYPOINTS for topic in self.topics.values())

    def items(self) -> Iterator[Item]:
        views = {topic: view for view, topic in self.topics.items()} | self._companions()
        streams = dict.fromkeys(self.topics, 0)
        good, bad, problem = 0, 0, ""
        with self._open() as reader:
            for connection, _, raw in self._messages(reader, views):
                view = views[connection.topic]
                try:
                    message: Any = reader.deserialize(raw, connection.msgtype)
                    if connection.msgtype == KEYPOINTS and message.flow.end:
                        streams[view] += 1
                        continue
                    item = _item(message, connection.msgtype, view, streams.get(view, 0))
                except Exception as error:  # one bad message, however bad, costs one frame
                    bad, problem = bad + 1, str(error)
                    continue
                good += connection.topic in self.topics.values()
                if item:
                    yield item
        if bad and not good:
            raise InputError(f"{self._path}: no message could be read: {problem}")
        if bad:
            self.notes.append(f"{bad} messages in {self._path.name} could not be read: {problem}")

    def _messages(self, reader: AnyReader, topics: Mapping[str, str]) -> Iterator[tuple[Any, int, bytes]]:
        try:
            yield from reader.messages([c for c in reader.connections if c.topic in topics])
        except Exception as error:  # each storage and compression library has errors of its own
            self.notes.append(f"{self._path.name} is damaged, and was read up to there: {error}")

    def _recorded_person(self, reader: AnyReader) -> Person:
        """The prior information in the recorded results, if they agree, so that a replay gives the same metres."""
        topics = {topic: "" for topic, kind in self._types.items() if kind == _ASSESSMENT}
        people = set()
        for _, _, raw in self._messages(reader, topics) if topics else ():
            with suppress(AnyReaderError, InputError, KeyError):  # a bag without definitions, or a damaged message
                result: Any = reader.deserialize(raw, _ASSESSMENT)
                people.add(Person(**{name: getattr(result.person, name) for name in Person.declarations()}))
        if len(people) > 1:
            self.notes.append("the bag's walks had different prior information, such as heights, so none of it is used")
        return people.pop() if len(people) == 1 else Person()

    def _candidates(self) -> list[str]:
        usable = [topic for topic, kind in self._types.items() if kind in (KEYPOINTS, IMAGE, COMPRESSED)]
        return sorted(topic for topic in usable if not any(word in topic.lower() for word in _NOT_CAMERAS))

    def _has_both_views(self, lateral_topic: str) -> bool:
        named = [topic for topic in self._candidates() if FRONTAL in topic]
        return bool(named) and FRONTAL not in self._choose(LATERAL, lateral_topic)

    def _choose(self, view: str, asked: str) -> str:
        candidates = self._candidates()
        if asked:
            if self._types.get(topic := "/" + asked.lstrip("/")) not in (KEYPOINTS, IMAGE, COMPRESSED):
                found = ", ".join(candidates) or "none"
                raise InputError(f"{self._path} has no images or keypoints on {asked}; topics that have: {found}")
            return topic
        if not candidates:
            raise InputError(
                f"{self._path} holds no images or keypoints; its topics: {', '.join(self._types) or 'none'}"
            )
        other = LATERAL if view == FRONTAL else FRONTAL
        candidates = [t for t in candidates if view in t] or [t for t in candidates if other not in t] or candidates
        # Keypoints from the pose node replay exactly what the graph saw. One camera's two transports are one choice.
        keypoints = [topic for topic in candidates if self._types[topic] == KEYPOINTS]
        best = [topic for topic in keypoints if not topic.endswith("_recovered")] or keypoints or candidates
        best = [topic for topic in best if not (topic.endswith("/compressed") and topic.rpartition("/")[0] in best)]
        if len(best) > 1:
            option = "--topic" if view == LATERAL else "--frontal-topic"
            raise InputError(f"{self._path} has several cameras; choose with {option}: {', '.join(best)}")
        return best[0]

    def _companions(self) -> dict[str, str]:
        """The `camera_info` beside each view's topic, and the odometry."""
        found = {}
        for view, topic in self.topics.items():
            info = topic.removesuffix("/compressed").rpartition("/")[0] + "/camera_info"
            if self._types.get(info) == _CAMERA_INFO and "_rect" not in topic:  # its distortion is the raw image's
                found[info] = view
        odometry = [topic for topic, kind in self._types.items() if kind == _ODOMETRY]
        odometry = [topic for topic in odometry if topic.endswith("/odom")] or odometry
        return found | dict.fromkeys(sorted(odometry, key=len)[:1], "")

    @contextmanager
    def _open(self) -> Iterator[AnyReader]:
        try:
            reader = AnyReader([self._path], default_typestore=typestore())
            reader.open()
        except Exception as error:  # as above
            raise InputError(f"{self._path} is not a readable bag: {error}") from None
        try:
            yield reader
        finally:
            reader.close()


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, text in DEFINITIONS.items():
        store.register(get_types_from_msg(text, name))
    return store


def from_odometry(message: Any) -> Odometry:
    """A nav_msgs/Odometry, from rclpy or from a bag."""
    position, q = message.pose.pose.position, message.pose.pose.orientation
    yaw_rad = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return Odometry(_stamp_ns(message), position.x, position.y, yaw_rad)


def _item(message: Any, kind: str, view: str, stream: int) -> Item | None:
    if kind == _CAMERA_INFO:
        return from_camera_info(message, view)
    if kind == _ODOMETRY:
        return from_odometry(message)
    if kind == KEYPOINTS:
        # Ids may start again with each stream, which must not make two people one.
        track_id = NOBODY if message.track_id == NOBODY else message.track_id + 10_000 * stream
        points, state = np.array(message.points).reshape(len(JOINTS), 3), np.array(message.state).reshape(len(JOINTS))
        return Keypoints(_stamp_ns(message), view, track_id, message.image_width, message.image_height, points, state)
    from gait_pd.sources.images import from_compressed, from_image  # bags of keypoints need none of its libraries

    return from_image(message, view) if kind == IMAGE else from_compressed(message, view)


def _stamp_ns(message: Any) -> int:
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec
