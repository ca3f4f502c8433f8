"""Turns the graph's plan into a launch description. The files in launch/ differ only in their defaults."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node

from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.nodes.graph import EXECUTABLE, GraphSettings, Process, changed, plan
from gait_pd.nodes.main import BAD_INPUT
from gait_pd.nodes.settings import RECORDING
from gait_pd.parameters import S


def describe(**defaults: Any) -> LaunchDescription:
    """Every field of `GraphSettings` is an argument, and for a recording every field of `Person` too."""
    defaults["params_file"] = str(Path(get_package_share_directory("gait_pd"), "config", "params.yaml"))
    kinds = (GraphSettings, Person) if defaults.get("mode") == RECORDING else (GraphSettings,)
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value=_text(defaults.get(name, declared.default)),
            description=declared.description,
        )
        for kind in kinds
        for name, declared in kind.declarations().items()
    ]

    def start(context: Any) -> list[Node]:
        given = context.launch_configurations
        _refuse_unknown([argument.name for argument in arguments])
        parameters = {"assessment": changed(_parsed(Person, given))} if Person in kinds else {}
        settings = _parsed(GraphSettings, given)
        return [_action(process, settings.mode == RECORDING) for process in plan(settings, parameters)]

    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _refuse_unknown(known: list[str]) -> None:
    """`ros2 launch` ignores a misspelt argument. Under another package's launch file, the arguments may be its own."""
    for name, typed, _ in (word.partition(":=") for word in sys.argv if "gait_pd" in sys.argv):
        if typed and name not in known:
            raise InputError(f"unknown launch argument {name!r}; choose from {', '.join(known)}")


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parsed(kind: type[S], texts: Mapping[str, str]) -> S:
    values: dict[str, Any] = {}
    for name, declared in kind.declarations().items():
        values[name] = text = texts[name]
        if isinstance(declared.default, bool):
            values[name] = {"true": True, "false": False}.get(text.lower(), text)
        elif not isinstance(declared.default, str):
            try:
                values[name] = type(declared.default)(text)
            except ValueError:
                raise InputError(f"{name} is {text!r}; it must be a number") from None
    return kind(**values)


def _action(process: Process, recording: bool) -> Node:
    def on_exit(event: Any, context: Any) -> Any:
        """A recording needs every node to its end, and no restart would cure a bad parameter."""
        if context.is_shutdown or not ((recording and not process.respawn) or event.returncode == BAD_INPUT):
            return None
        if event.returncode:  # only an exception makes the launch itself fail
            raise InputError(f"{process.name} has failed; the cause is above")
        return Shutdown(reason=f"{process.name} has ended")

    return Node(
        package="gait_pd",
        executable=EXECUTABLE,
        exec_name=process.name,
        arguments=list(process.arguments),
        additional_env=dict(process.environment),
        output="screen",
        respawn=process.respawn,
        respawn_delay=1.0,
        on_exit=on_exit,
    )
