"""The recorder node: writes keypoints and results to an MCAP bag, and images only if asked."""

import re
import time
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from itertools import chain, count
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore
from sensor_msgs.msg import CompressedImage

from gait_pd.errors import InputError
from gait_pd.items.keypoints import VIEWS
from gait_pd.msg import Progress, Session
from gait_pd.nodes import topics
from gait_pd.nodes.base import LATCHED, GaitNode, Health, message_type
from gait_pd.nodes.inputs import Input, type_name
from gait_pd.nodes.settings import RecorderSettings, read_settings

ALWAYS = topics.KEYPOINTS, topics.STEPS, topics.EPISODES, topics.CLASSIFICATION, topics.ASSESSMENT
IN_SESSION = topics.CAMERA_INFO, topics.ODOMETRY
_IDL_NAMES = {"float": "float32", "double": "float64", "boolean": "bool"}


class RecorderNode(GaitNode):
    """Topics keep the graph's names in the bag, whatever they are remapped to.

    A bag cannot be reopened, so after a restart the recording goes on in a numbered folder beside the first.
    """

    def __init__(self, name: str, overrides: Mapping[str, Any], **options: Any) -> None:
        super().__init__(name, overrides, **options)
        settings = read_settings(self, RecorderSettings)
        if not settings.record:
            raise InputError(f"{name}: set record to a new folder")
        self._path = self._folder = Path(settings.record).expanduser()
        self._store = get_typestore(Stores.ROS2_JAZZY)
        self._writer: Writer | None = None
        self._connections: dict[tuple[str, type], Any] = {}
        self._inputs: dict[str, tuple[topics.Topic, Input]] = {}
        for topic in (*ALWAYS, *IN_SESSION, *([topics.IMAGE] if settings.record_images else [])):
            kinds = [message_type(topic), *([CompressedImage] if topic is topics.IMAGE else [])]
            depth = {topics.IMAGE: 32, topics.CAMERA_INFO: 1}.get(topic, 1024)
            for named in {topic.of(view) for view in VIEWS}:
                self._inputs[named] = topic, Input(self, named, kinds, depth, partial(self._write, named), raw=True)
        self._in_session = False
        self._progress = self.advertise(topics.PROGRESS)
        self.create_subscription(Session, topics.SESSION.name, self._on_session, LATCHED)

    def start(self) -> None:
        numbered = (Path(f"{self._folder}_{number}") for number in count(2))
        self._path = next(path for path in chain([self._folder], numbered) if not path.exists())
        self._writer, self._connections = Writer(self._path, version=8, storage_plugin=StoragePlugin.MCAP), {}
        self._writer.open()
        self._path.chmod(0o700)
        self._subscribe()

    def stop(self) -> None:
        for _, source in self._inputs.values():
            source.drain()
            source.close()
        if self._writer:
            self._writer.close()

    def tick(self, health: Health) -> None:
        self._subscribe()
        sources = [source for _, source in self._inputs.values()]
        lost = sum(source.lost for topic, source in self._inputs.values() if topic is not topics.CAMERA_INFO)
        health.values.update(bag=self._path, written=sum(source.taken for source in sources), dropped=lost)
        if lost:
            health.warnings.append(f"{lost} messages are missing from the bag")
        for topic, source in self._inputs.values():
            if topic.reader and self._in_session:
                self._report(source)

    def _on_session(self, session: Session) -> None:
        self._in_session = session.active
        if self.active:
            self._subscribe()

    def _subscribe(self) -> None:
        for topic, source in self._inputs.values():
            source.open() if self._in_session or topic in ALWAYS else source.close()

    def _write(self, name: str, data: bytes) -> None:
        topic, source = self._inputs[name]
        assert self._writer
        if (name, source.kind) not in self._connections:
            register(self._store, source.kind)
            full_name = f"{self.get_namespace().rstrip('/')}/{name}" + "/compressed" * (source.kind is CompressedImage)
            connection = self._writer.add_connection(full_name, type_name(source.kind), typestore=self._store)
            self._connections[name, source.kind] = connection
        self._writer.write(self._connections[name, source.kind], time.time_ns(), data)
        if topic.reader and source.taken % max(topic.window // 4, 1) == 0:
            self._report(source)

    def _report(self, source: Input) -> None:
        self._progress.publish(Progress(node=self.get_name(), input=source.name, taken=source.taken))


def register(store: Typestore, kind: Any) -> None:
    """Teach rosbags one of gait_pd's messages, and those inside it, from the generated class."""
    if type_name(kind) in store.fielddefs:
        return
    lines = []
    for name, idl in kind.get_fields_and_field_types().items():
        element = re.sub(r"sequence<(.*)>", r"\1", idl)
        if "/" in element:
            package, inner = element.split("/")
            register(store, getattr(import_module(f"{package}.msg"), inner))
        lines.append(f"{_IDL_NAMES.get(element, element)}{'' if element == idl else '[]'} {name}")
    store.register(get_types_from_msg("\n".join(lines), type_name(kind)))
