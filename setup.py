"""The pip build. Where the ROS wheels exist, it generates the messages with the CMakeLists.txt that colcon uses."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
ROSIDL = find_spec("rosidl_adapter")
# rosidl opens type support by bare file name, which finds a library inside a package only once it is loaded.
LOAD_TYPE_SUPPORT = """\
import ctypes as _ctypes
import pathlib as _pathlib

for _kind in ("fastrtps", "introspection"):
    _ctypes.CDLL(str(_pathlib.Path(__file__).parents[1] / f"libgait_pd__rosidl_typesupport_{_kind}_c.so"))
"""


class BuildMessages(build_ext):
    """Put the generated modules and their libraries inside the package; in the source tree if it is editable."""

    def run(self) -> None:
        package = (ROOT if self.editable_mode or self.inplace else Path(self.build_lib)) / "gait_pd"
        with TemporaryDirectory() as scratch:
            installed = cmake_install(Path(scratch))
            (generated,) = installed.glob("**/*-packages/gait_pd")
            for library in [*installed.glob("lib/*.so"), *generated.glob("*.so")]:
                (package / library.name).unlink(missing_ok=True)  # a running node keeps the file that it mapped
                shutil.copy(library, package)
            for kind in ("msg", "action"):
                shutil.rmtree(package / kind, ignore_errors=True)
                shutil.copytree(generated / kind, package / kind, ignore=shutil.ignore_patterns("*.c", "__pycache__"))
                module = package / kind / "__init__.py"
                module.write_text(LOAD_TYPE_SUPPORT + module.read_text())

    def get_outputs(self) -> list[str]:
        return []

    def get_output_mapping(self) -> dict[str, str]:
        return {}


class WithShare(Distribution):
    # An editable install asks by this name whether to install data_files, without which `ros2 launch` finds nothing.
    has_data = Distribution.has_data_files


def cmake_install(scratch: Path) -> Path:
    ros = Path(ROSIDL.origin).parents[4]  # in an isolated build this is not sys.prefix
    variables = {
        "BUILD_TESTING": "OFF",
        "CMAKE_BUILD_TYPE": "MinSizeRel",
        "CMAKE_INSTALL_PREFIX": scratch / "install",
        "CMAKE_INSTALL_RPATH": "$ORIGIN",
        "CMAKE_PREFIX_PATH": ros,
        "Python3_EXECUTABLE": sys.executable,
    }
    configure = ["-S", ROOT, "-B", scratch, "-GNinja", *(f"-D{name}={value}" for name, value in variables.items())]
    for arguments in (configure, ["--build", scratch, "--target", "install"]):
        subprocess.run(["cmake", *arguments], env={**os.environ, "AMENT_PREFIX_PATH": str(ros)}, check=True)
    return scratch / "install"


def files(folder: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).glob("*") if path.is_file())


setup(
    distclass=WithShare,
    ext_modules=[Extension("gait_pd.messages", [])] if ROSIDL else [],
    cmdclass={"build_ext": BuildMessages} if ROSIDL else {},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/gait_pd"]),
        ("share/gait_pd", ["package.xml"]),
        ("lib/gait_pd", files("scripts")),
        *((f"share/gait_pd/{folder}", files(folder)) for folder in ("launch", "config", "msg", "action")),
    ],
)
