"""Keeps a process's ROS traffic on this host, unless distribution is asked for.

ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST does not: a host that names this one as a static peer still receives.
"""

import os
import sys
from collections.abc import Iterator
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
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_IMAGE_SEGMENT, _SMALL_SEGMENT = str(64 << 20), str(4 << 20)


@contextmanager
def confined(publishes_images: bool = False) -> Iterator[None]:
    """The environment in which to initialise rclpy and make the process's first node, which is when DDS reads it."""
    if os.environ.get(DISTRIBUTED) == "1":
        yield
        return
    from rclpy.utilities import get_rmw_implementation_identifier

    if "fastrtps" not in (middleware := get_rmw_implementation_identifier()):
        raise InputError(
            f"gait_pd cannot keep {middleware} on this host: set RMW_IMPLEMENTATION=rmw_fastrtps_cpp, "
            f"or confine it yourself and pass distributed:=true (or set {DISTRIBUTED}=1)"
        )
    if own := os.environ.get(_PROFILE_VARIABLES[0]):
        print(f"gait_pd: {own} is ignored without distributed:=true", file=sys.stderr)
    before = {name: os.environ.pop(name, None) for name in (*_OVERRIDES, *_PROFILE_VARIABLES, _RANGE)}
    text = PROFILE.read_text()
    with NamedTemporaryFile("w", suffix=".xml") as profile:
        profile.write(
            text if publishes_images else text.replace(_IMAGE_SEGMENT, _SMALL_SEGMENT)
        )  # all of it is resident
        profile.flush()
        os.environ.update({**dict.fromkeys(_PROFILE_VARIABLES, profile.name), _RANGE: "SYSTEM_DEFAULT"})
        try:
            yield
        finally:
            for name, value in before.items():
                os.environ.pop(name, None) if value is None else os.environ.update({name: value})
