"""gait-pd doctor"""

import platform
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from gait_pd import __version__, pipeline
from gait_pd.cli.main import one_line
from gait_pd.cli.options import add_set_option, config_of
from gait_pd.errors import InputError
from gait_pd.items.keypoints import LATERAL
from gait_pd.items.person import Person
from gait_pd.pipeline import Config
from gait_pd.simulator import HEALTHY, simulate

_LIBRARIES = "numpy", "scipy", "onnxruntime", "av", "cv2", "matplotlib", "rosbags", "filterpy", "flask", "waitress"


class _Absent(Exception):
    """Something optional is not there."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("cameras", nargs="*", metavar="CAMERA", help="sources to try; default: every /dev/video*")
    add_set_option(parser)


def run(args: Namespace) -> int:
    config = config_of(args.set)
    checks: list[tuple[str, Callable[[], str]]] = [
        ("Install", _install),
        ("ROS 2", _ros),
        ("Pose", partial(_pose, config)),
        ("Accelerator", _accelerator),
        ("Pipeline", partial(_pipeline, config)),
        *(("Camera", partial(_camera, source)) for source in args.cameras),
    ]
    if not args.cameras:
        checks.append(("Cameras", _usb_cameras))
    failed = False
    for name, check in checks:
        try:
            mark, text = "ok", check()
        except _Absent as absent:
            mark, text = "--", str(absent)
        except Exception as error:  # a broken install can fail in any way, and the other checks still tell something
            mark, text, failed = "FAIL", one_line(error), True
        print(f"{mark:5}{name:13}{text}", flush=True)
    return int(failed)


def _install() -> str:
    for name in _LIBRARIES:
        try:
            import_module(name)
        except ImportError as error:
            raise InputError(f"{name} cannot be imported ({error}); install requirements.txt") from None
    return f"gait_pd {__version__}, Python {platform.python_version()}, {platform.system()} {platform.machine()}"


def _ros() -> str:
    if not find_spec("rclpy"):
        raise _Absent("rclpy is not installed: analyze works, and graph, serve and the launch files do not")
    try:
        from gait_pd.nodes.selftest import check
    except ImportError as error:
        raise InputError(f"the messages are not built for this ROS ({error}); reinstall, or run colcon build") from None
    return check() + ("" if shutil.which("ros2") else "; there is no ros2 command, so use gait-pd graph and serve")


def _pose(config: Config) -> str:
    from gait_pd.pose.stage import check

    return check(config.pose)


def _accelerator() -> str:
    import onnxruntime

    if gpu := [
        name for name in ("Tensorrt", "CUDA") if f"{name}ExecutionProvider" in onnxruntime.get_available_providers()
    ]:
        return f"onnxruntime offers {' and '.join(gpu)}; the line above says what is in use"
    if shutil.which("nvidia-smi") or Path("/etc/nv_tegra_release").exists():
        raise _Absent(
            "there is an NVIDIA GPU, but this onnxruntime cannot use it: install onnxruntime-gpu in its place"
        )
    raise _Absent("none found, so the networks run on the CPU")


def _pipeline(config: Config) -> str:
    walk, *_ = pipeline.assessments(simulate().keypoints(LATERAL), config, Person(height_m=HEALTHY.height_m))
    cadence = walk.measure("cadence_spm").value
    if not abs(cadence / HEALTHY.cadence_spm - 1) < 0.05:
        raise InputError(f"a simulated walk of {HEALTHY.cadence_spm:g} steps a minute was measured as {cadence:.0f}")
    models = ", ".join(sorted({f"{finding.model}@{finding.version}" for finding in walk.findings}))
    return f"a simulated walk is measured correctly; models: {models or 'none'}"


def _camera(source: str) -> str:
    from gait_pd.sources.live import probe

    return probe(source)


def _usb_cameras() -> str:
    working, problems = [], []
    for device in sorted(Path("/dev").glob("video*")):
        try:
            working.append(_camera(str(device)))
        except InputError as error:  # most cameras have a second device that gives no pictures
            problems.append(str(error))
    if problems and not working:
        raise InputError(problems[0])
    if not working:
        raise _Absent("no /dev/video* device; name any other source to try it")
    return "; ".join(working)
