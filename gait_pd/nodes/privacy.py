"""Keeps a process's ROS traffic on this host, unless distribution is asked for.

ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST does not: a host that names this one as a static peer still receives.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from gait_pd.errors import InputError

DISTRIBUTED = "GAIT_PD_DISTRIBUTED"
PROFILE = Path(__file__).with_name("this_host_only.xml")
_PROFILE_VARIABLES = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
# Each of these makes ROS or Fast DDS add transports or peers to those of the profile.
_OVERRIDES = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS2_EASY_MODE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_ENVIRONMENT_FILE",
)
# All of a shared-memory segment is resident, so only those who send images get a large one.
_IMAGE_SEGMENT, _SMALL_SEGMENT = str(64 << 20), str(4 << 20)


@contextmanager
def confined(publishes_images: bool = False) -> Iterator[None]:
    """The environment in which to initialise rclpy and make the process's first node, which is when DDS reads it."""
    own = next(filter(None, map(os.environ.get, _PROFILE_VARIABLES)), "")
    changes: dict[str, str | None] = {}
    if os.environ.get(DISTRIBUTED) == "1":
        text = PROFILE.with_name("distributed.xml").read_text()
    else:
        _check_middleware()
        if own and Path(own) != PROFILE:
            print(f"gait_pd: {own} is ignored without distributed:=true", file=sys.stderr)
        own, text = "", PROFILE.read_text()
        changes = {**dict.fromkeys(_OVERRIDES), "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT"}
    with NamedTemporaryFile("w", suffix=".xml") as profile:
        profile.write(text if publishes_images else text.replace(_IMAGE_SEGMENT, _SMALL_SEGMENT))
        profile.flush()
        changes.update(dict.fromkeys(_PROFILE_VARIABLES, own or profile.name))
        before = {name: os.environ.get(name) for name in changes}
        _set_environment(changes)
        try:
            yield
        finally:
            _set_environment(before)


def _check_middleware() -> None:
    from rclpy.utilities import get_rmw_implementation_identifier

    if "fastrtps" not in (middleware := get_rmw_implementation_identifier()):
        raise InputError(
            f"gait_pd cannot keep {middleware} on this host: set RMW_IMPLEMENTATION=rmw_fastrtps_cpp, "
            f"or confine it yourself and pass distributed:=true (or set {DISTRIBUTED}=1)"
        )


def _set_environment(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
