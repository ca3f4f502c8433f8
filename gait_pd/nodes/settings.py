"""The nodes' own parameters, and ROS parameters made from any `Settings` class."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gait_pd.errors import InputError
from gait_pd.parameters import Declaration, S, Settings, parameter

if TYPE_CHECKING:
    from rclpy.node import Node

ON_REQUEST, CONTINUOUS, RECORDING = MODES = "on_request", "continuous", "recording"
_SOURCE = "a device, an RTSP or HTTP address, a GStreamer pipeline, or a video, bag or keypoint file."


@dataclass(frozen=True)
class LifecycleSettings(Settings):
    autostart: bool = parameter(True, "Configure and activate at start-up, with no lifecycle manager.")


@dataclass(frozen=True)
class CameraFiles(Settings):
    lateral_camera: str = parameter("", "The side camera's file: its lens and mounting.")
    frontal_camera: str = parameter("", "The front camera's file: its lens and mounting.")


@dataclass(frozen=True)
class Sources(CameraFiles):
    lateral: str = parameter("", f"The side view: {_SOURCE}")
    frontal: str = parameter("", f"The front view, if there is one: {_SOURCE}")
    lateral_topic: str = parameter("", "The side view's topic: a driver's, or the one to read from a bag.")
    frontal_topic: str = parameter("", "The front view's topic: a driver's, or the one to read from a bag.")
    fps: float = parameter(0.0, "Frame rate to ask of a device, or of a file without times.", "Hz", (5, 240))
    rate: float = parameter(1.0, "Most speed at which to play a file; 0 for no limit.", "x real time", (0, 1000))


@dataclass(frozen=True)
class CameraSettings(Sources):
    width: int = parameter(0, "Image width to ask of a device; 0 for its own.", "px", (16, 8192))
    height: int = parameter(0, "Image height to ask of a device; 0 for its own.", "px", (16, 8192))
    wait_for: str = parameter("", "Other nodes that a file must not outrun, separated by commas.")


@dataclass(frozen=True)
class InputSettings(Settings):
    silence_s: float = parameter(2.0, "Time without keypoints that ends the stream.", "s", (0.5, 600))


@dataclass(frozen=True)
class ModeSettings(Settings):
    mode: str = parameter(
        ON_REQUEST, "What to assess besides goals: nothing, each passer-by, or a whole recording.", choices=MODES
    )


@dataclass(frozen=True)
class ControlSettings(ModeSettings):
    rest_s: float = parameter(10.0, "Time without movement that ends a goal's walk.", "s", (0.5, 600))
    passer_by_rest_s: float = parameter(0.7, "Time without movement that ends a passer-by's walk.", "s", (0.5, 600))
    drain_s: float = parameter(10.0, "Longest wait for the other nodes' last results.", "s", (1, 600))


@dataclass(frozen=True)
class RecorderSettings(Settings):
    record: str = parameter("", "A new folder in which to record an MCAP bag of the keypoints and the results.")
    record_images: bool = parameter(False, "Record the images too. They show people's faces.")


@dataclass(frozen=True)
class ViewerSettings(Settings):
    overlay: bool = parameter(False, "Publish the side view with the skeleton drawn on it.")


def allowed(declared: Declaration) -> str:
    limits = " to ".join(f"{limit:g}" for limit in declared.limits or ())
    return ", ".join(filter(None, declared.choices)) or f"{limits} {declared.unit}".strip()


def read_settings(node: "Node", kind: type[S]) -> S:
    """Declare the fields of `kind` as read-only parameters, and check the values that they were given."""
    from rcl_interfaces.msg import ParameterDescriptor

    values: dict[str, Any] = {}
    for name, declared in kind.declarations().items():
        # Dynamic typing admits 2 for 2.0, and leaves a wrong type to the declaration's own message.
        descriptor = ParameterDescriptor(
            description=declared.description,
            additional_constraints=allowed(declared),
            read_only=True,
            dynamic_typing=True,
        )
        value = node.declare_parameter(name, declared.default, descriptor).value
        if "yes" in declared.choices and isinstance(value, bool):  # as YAML reads a bare yes or no
            value = "yes" if value else "no"
        values[name] = float(value) if type(value) is int and isinstance(declared.default, float) else value
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(f"{node.get_name()}: {error}") from None
