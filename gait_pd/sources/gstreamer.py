"""GStreamer pipelines, run by the system's own gst-launch-1.0 so that its plug-ins, such as a Jetson's, all work."""

import os
import re
import select
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import av

from gait_pd.errors import InputError

_LAUNCH = "gst-launch-1.0"
# Matroska carries each frame's size and time through the pipe. `identity` plays a file at its own rate.
_TAIL = "! videoconvert ! video/x-raw,format=I420 ! identity sync=true ! matroskamux streamable=true ! fdsink"
_SECRET = re.compile(r"[\w-]*(?:location|uri|user|pw|pass|key|token)[\w-]*=(.+)")


def is_pipeline(source: str) -> bool:
    """Whether `source` starts with a GStreamer source element, such as `v4l2src`, and is no file's name."""
    return bool(re.match(r"\s*\w+(src|bin3?)[\s!]", source)) and "!" in source and not os.path.exists(source)


def check_installed() -> None:
    if not shutil.which(_LAUNCH):
        raise InputError(
            f"a GStreamer pipeline needs {_LAUNCH}: install gstreamer1.0-tools and gstreamer1.0-plugins-good"
        )


class Pipe:
    """A pipe's reading end, which ends when the writer falls silent."""

    def __init__(self, descriptor: int, timeout_s: float) -> None:
        self._descriptor, self._timeout_s = descriptor, timeout_s

    def read(self, size: int) -> bytes:
        ready = select.select([self._descriptor], [], [], self._timeout_s)[0]
        return os.read(self._descriptor, size) if ready else b""


@contextmanager
def matroska(pipeline: str, timeout_s: float) -> Iterator[Pipe]:
    """Run a pipeline that ends in raw video, or in an `appsink`. If it fails, the error is GStreamer's own."""
    try:
        words = shlex.split(re.sub(r"!\s*appsink\b[^!]*$", "", pipeline))
    except ValueError:
        raise InputError("a quotation mark is not closed") from None
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        command = [_LAUNCH, "--quiet", "--no-fault", *words, *_TAIL.split()]
        reading, writing = os.pipe()  # not standard output, on which some plug-ins print
        with open(reading, "rb"), open(writing, "wb") as end:
            process = subprocess.Popen([*command, f"fd={writing}"], stdout=log, stderr=log, pass_fds=[writing])
            end.close()
            try:
                yield Pipe(reading, timeout_s)
            except (av.FFmpegError, InputError):
                log.seek(0)
                if complaint := re.search(r"(?:ERROR|erroneous pipeline): (?:from element \S+ )?(.*)", log.read()):
                    raise InputError(_without_secrets(complaint[1], words)) from None
                raise
            finally:
                process.kill()
                process.wait()


def _without_secrets(text: str, words: list[str]) -> str:
    for secret in filter(None, map(_SECRET.fullmatch, words)):
        text = text.replace(secret[1], "...")
    return re.sub(r"\w+://\S+", "...", text)
