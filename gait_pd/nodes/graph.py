"""Which nodes run, in which processes, with which parameters. The launch files and `gait-pd graph` both start this."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gait_pd.errors import InputError
from gait_pd.items.keypoints import LATERAL, VIEWS
from gait_pd.items.person import Person
from gait_pd.nodes import topics
from gait_pd.nodes.privacy import DISTRIBUTED
from gait_pd.nodes.settings import (
    RECORDING,
    CameraFiles,
    CameraSettings,
    ControlSettings,
    InputSettings,
    LifecycleSettings,
    ModeSettings,
    RecorderSettings,
    Sources,
    ViewerSettings,
)
from gait_pd.parameters import Settings, parameter
from gait_pd.pose.settings import PoseSettings
from gait_pd.recovery.settings import RecoverySettings
from gait_pd.screening.settings import AssessmentSettings, ClassifierSettings
from gait_pd.steps.settings import StepsSettings

if TYPE_CHECKING:
    from gait_pd.sources.recording import Recording

EXECUTABLE = "gait_pd_node"
# Holds {node: {parameter: value}} as JSON. A command line would show a camera's password to every user.
PARAMETERS = "GAIT_PD_PARAMETERS"
# Each kind of node, and its parameters besides LifecycleSettings. gait_pd.nodes.<role> holds <Role>Node.
ROLES: dict[str, tuple[type[Settings], ...]] = {
    "camera": (CameraSettings,),
    "player": (CameraSettings,),
    "pose": (PoseSettings,),
    "recovery": (RecoverySettings, InputSettings),
    "steps": (StepsSettings, CameraFiles, InputSettings),
    "classifier": (ClassifierSettings,),
    "assessment": (AssessmentSettings, ControlSettings, Person),
    "recorder": (RecorderSettings,),
    "viewer": (ViewerSettings,),
}
CORE = "camera", *(topic.reader for topic in topics.CHAIN)
OPERATOR = "operator"


@dataclass(frozen=True)
class GraphSettings(LifecycleSettings, ViewerSettings, RecorderSettings, ModeSettings, Sources):
    """The launch arguments."""

    odom_topic: str = parameter("", "The robot's odometry, if the cameras move.")
    markers: bool = parameter(False, "Publish the skeleton and the footprints for RViz.")
    operator: bool = parameter(False, "Serve the operator's page.")
    nodes: str = parameter("", f"Those to run here, separated by commas; empty for all: {', '.join(CORE)}.")
    distributed: bool = parameter(False, "Let other hosts see the graph. Needed on every machine that shares it.")
    one_process: bool = parameter(False, "Run this machine's nodes in one process, to save memory.")
    namespace: str = parameter(topics.NAMESPACE, "The namespace of every node and topic.")
    params_file: str = parameter("", "A ROS parameter file. Launch arguments outrank it.")
    use_sim_time: bool = parameter(False, "Stamp diagnostics and markers with the images' time.")
    use_respawn: bool = parameter(False, "Restart a node that dies.")
    log_level: str = parameter("info", "The nodes' log level.", choices=("debug", "info", "warn", "error", "fatal"))


@dataclass(frozen=True)
class Process:
    name: str
    arguments: tuple[str, ...]  # of EXECUTABLE
    environment: Mapping[str, str]
    respawn: bool


def plan(
    settings: GraphSettings,
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    recording: "Recording | None" = None,
) -> list[Process]:
    """The processes to start on this machine. `parameters` holds further values, by role.

    A caller that gives the opened `recording` plays it itself.
    """
    names = _node_names(settings, recording)
    values = {name: _parameters(settings, name, names, parameters or {}) for name in names}
    groups = [[name] for name in names]
    if settings.one_process:
        groups = [[name for name in names if name != OPERATOR], *([OPERATOR] for name in names if name == OPERATOR)]
    ros = ros_arguments(settings)
    processes = []
    for group in filter(None, groups):
        environment = {PARAMETERS: json.dumps({name: values[name] for name in group})}
        environment[DISTRIBUTED] = "1" if settings.distributed else "0"
        respawn = settings.use_respawn and "player" not in group
        processes.append(Process(group[0] if len(group) == 1 else "gait_pd", (*group, *ros), environment, respawn))
    return processes


def overrides_for(name: str) -> dict[str, Any]:
    """In a planned process, the parameters that the plan gave this node."""
    return json.loads(os.environ.get(PARAMETERS, "{}")).get(name, {})


def ros_arguments(settings: GraphSettings) -> list[str]:
    remaps = {"__ns": "/" + settings.namespace.strip("/")}
    if settings.odom_topic:
        remaps[topics.ODOMETRY.name] = settings.odom_topic
    for view in VIEWS:
        if (topic := getattr(settings, f"{view}_topic")) and not settings.lateral and not getattr(settings, view):
            remaps[topics.IMAGE.of(view)] = topic
            if "_rect" not in topic:  # a driver's camera_info describes the raw image
                folder, slash, _ = topic.removesuffix("/compressed").rpartition("/")
                remaps[topics.CAMERA_INFO.of(view)] = f"{folder}{slash}camera_info"
    arguments = ["--ros-args", "--log-level", settings.log_level]
    if settings.params_file:
        if not (path := Path(settings.params_file).expanduser()).is_file():
            raise InputError(f"params_file {path} does not exist")
        arguments += ["--params-file", str(path.resolve())]
    return arguments + [word for name, to in remaps.items() for word in ("-r", f"{name}:={to}")]


def open_recording(sources: Sources) -> "Recording":
    from gait_pd.sources.recording import Inputs, read_inputs

    names = "lateral", "frontal", "lateral_camera", "frontal_camera"
    paths: dict[str, Any] = {name: Path(path).expanduser() for name in names if (path := getattr(sources, name))}
    return read_inputs(
        Inputs(**paths, fps=sources.fps, topic=sources.lateral_topic, frontal_topic=sources.frontal_topic)
    )


def changed(settings: Settings) -> dict[str, Any]:
    """The values that differ from their defaults, and so outrank a parameter file."""
    declared = settings.declarations()
    return {name: value for name, value in asdict(settings).items() if value != declared[name].default}


def _node_names(settings: GraphSettings, recording: "Recording | None") -> list[str]:
    sources = [source for view in VIEWS if (source := getattr(settings, view))]
    if settings.mode == RECORDING and not (sources or recording or settings.lateral_topic or settings.nodes):
        raise InputError("give lateral, a video, bag or keypoint file")
    camera = "camera" if sources and not recording else ""
    if camera and not _are_live(sources):
        if not settings.lateral:
            raise InputError("a frontal file needs a lateral one")
        camera, recording = "player", open_recording(settings)
    given = [view for view in VIEWS if getattr(settings, view) or getattr(settings, f"{view}_topic")]
    views = recording.views if recording else given or (VIEWS if settings.nodes else (LATERAL,))
    by_role = {role: list(dict.fromkeys(topics.node_name(role, view) for view in views)) for role in CORE}
    by_role["camera"] = [camera] if camera else []
    if recording and not recording.has_images:
        by_role["pose"] = []
    elif not (recording or given):
        by_role["pose"] = [topics.node_name("pose", LATERAL)]
    choices = by_role | {f"{role}_{view}": [f"{role}_{view}"] for role in topics.PER_VIEW for view in VIEWS}
    names = []
    for word in settings.nodes.replace(",", " ").split() or CORE:
        if word not in choices:
            raise InputError(f"nodes holds {word!r}; choose from {', '.join(choices)}")
        names += choices[word]
    extras = {"recorder": settings.record, "viewer": settings.markers or settings.overlay, OPERATOR: settings.operator}
    if settings.record_images and not settings.record:
        raise InputError("record_images needs record")
    if settings.record and Path(settings.record).expanduser().exists():
        raise InputError(f"record is {settings.record}, which already exists")
    return list(dict.fromkeys(names + [name for name, wanted in extras.items() if wanted]))


def _are_live(sources: list[str]) -> bool:
    from gait_pd.sources.live import is_live

    if len(kinds := {is_live(source) for source in sources}) > 1:
        raise InputError("one view is a camera and the other is a file; they cannot share a clock")
    return kinds.pop()


def _parameters(
    settings: GraphSettings, name: str, names: list[str], further: Mapping[str, Mapping[str, Any]]
) -> dict[str, Any]:
    role = topics.role_and_view(name)[0]
    if role == OPERATOR:
        return dict(further.get(role, {}))
    known = {"use_sim_time", *LifecycleSettings.declarations()}.union(*(kind.declarations() for kind in ROLES[role]))
    values = {key: value for key, value in changed(settings).items() if key in known}
    if role == "player" and "recorder" in names:
        values["wait_for"] = "recorder"
    return {**values, **further.get(role, {})}
