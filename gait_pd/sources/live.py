"""Live cameras: USB devices, network streams and GStreamer pipelines, stamped on the caller's clock."""

import re
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from typing import Any

import av

from gait_pd.errors import InputError
from gait_pd.items.frame import Frame
from gait_pd.sources import gstreamer
from gait_pd.sources.decoded import FrameMaker

_DEVICE = re.compile(r"\d+|/dev/(video|v4l/).*")
_URL = re.compile(r"(rtsps?|https?)://", re.IGNORECASE)
_TIMEOUT_S, _RETRY_S = 5.0, 0.5
_PROMPT = {"analyzeduration": "100000", "fpsprobesize": "0"}  # FFmpeg would study a stream for seconds
_MAX_LAG_NS = 2 * 10**9
_MAX_DRIFT = 1e-3  # how much slower a camera's clock may run than ours


def is_live(source: str) -> bool:
    """Whether `source` names a camera, as opposed to a file."""
    return bool(_DEVICE.fullmatch(source) or _URL.match(source) or gstreamer.is_pipeline(source))


def probe(source: str) -> str:
    """Take one frame from a camera, and say what came."""
    camera = LiveCamera(source, "", time.time_ns)
    with closing(camera.connection()) as frames:
        frame = next(frames)
    return f"{camera.name} gives {frame.width}x{frame.height}"


class LiveCamera:
    """Iterating gives frames until `close`, and reconnects whenever the camera is lost.

    `problem` says why no frames come. Neither it nor `name` ever holds a password. `width`, `height`
    and `fps` are asked of a USB device; 0 leaves the choice to it.
    """

    def __init__(
        self, source: str, view: str, clock: Callable[[], int], width: int = 0, height: int = 0, fps: float = 0.0
    ) -> None:
        if not is_live(source):
            raise InputError("a camera is /dev/videoN, an rtsp:// or http:// address, or a GStreamer pipeline")
        if gstreamer.is_pipeline(source):
            gstreamer.check_installed()
        self._source = f"/dev/video{source}" if source.isdigit() else source
        self._view, self._clock = view, clock
        self._mode = {"video_size": f"{width}x{height}"} if width and height else {}
        self._mode.update({"framerate": f"{fps:g}"} if fps else {})
        self._closed = threading.Event()
        self.name = _public_name(self._source)
        self.problem = f"{self.name}: connecting"

    def __iter__(self) -> Iterator[Frame]:
        while not self._closed.is_set():
            try:
                with closing(self.connection()) as frames:
                    for frame in frames:
                        if self._closed.is_set():
                            return
                        self.problem = ""
                        yield frame
            except InputError as error:
                self.problem = str(error)
            self._closed.wait(_RETRY_S)

    def close(self) -> None:
        """End the iteration, from any thread."""
        self._closed.set()

    def connection(self) -> Generator[Frame, None, None]:
        """The frames of one connection, which always ends in an InputError that says why."""
        try:
            with self._opened() as container:
                yield from self._frames(container)
                raise InputError("the stream ended")
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        except (av.FFmpegError, OSError) as error:  # in full, these quote the address with its password
            cause = "it does not answer" if isinstance(error, av.ExitError) else error.strerror
            raise InputError(f"{self.name}: {cause}") from None

    def _frames(self, container: Any) -> Iterator[Frame]:
        if not container.streams.video or container.streams.video[0].codec_context is None:
            raise InputError("it gives no video that can be decoded")
        stream = container.streams.video[0]
        stream.codec_context.thread_count = 1  # each further thread would hold a frame back
        timed = container.format.name != "mpjpeg"  # whose times FFmpeg makes up
        stamps, make = Stamps(), None
        for packet in container.demux(stream):
            arrival_ns = self._clock()
            try:
                pictures = packet.decode()
            except av.InvalidDataError:
                continue
            for picture in pictures:
                make = make or FrameMaker(picture, stream.sample_aspect_ratio, self._view, "its image")
                own_ns = (
                    round(picture.pts * stream.time_base * 10**9) if timed and picture.pts is not None else arrival_ns
                )
                if (stamp_ns := stamps(own_ns, arrival_ns)) is not None:
                    yield make(picture, stamp_ns)

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        if gstreamer.is_pipeline(self._source):
            with (
                gstreamer.matroska(self._source, _TIMEOUT_S) as pipe,
                av.open(pipe, format="matroska", options=_PROMPT) as container,
            ):
                yield container
        elif _URL.match(self._source):
            with av.open(
                self._source, options={**_PROMPT, "rtsp_flags": "prefer_tcp"}, timeout=_TIMEOUT_S
            ) as container:
                yield container
        else:
            with self._device() as container:
                yield container

    def _device(self) -> Any:
        try:  # USB 2 cannot carry 1080p at 30 fps uncompressed
            return av.open(self._source, format="v4l2", options={**self._mode, "input_format": "mjpeg"})
        except av.FFmpegError:
            return av.open(self._source, format="v4l2", options=self._mode)


class Stamps:
    """Puts a camera's own times on our clock.

    Arrival times jitter by tens of milliseconds, and the camera's times have an unknown origin. The
    frame that arrived soonest after its own time gives the offset, and the camera gives the intervals.
    """

    def __init__(self) -> None:
        self._offset_ns = 0
        self._own_ns: int | None = None

    def __call__(self, own_ns: int, arrival_ns: int) -> int | None:
        """The frame's stamp, or None for a frame of a backlog, whose time cannot be known."""
        interval_ns = None if self._own_ns is None else own_ns - self._own_ns
        self._own_ns, before_ns, lag_ns = own_ns, self._offset_ns, arrival_ns - own_ns
        if interval_ns is None or interval_ns < 0:
            self._offset_ns = lag_ns
            return None
        if lag_ns - before_ns > _MAX_LAG_NS:
            raise InputError("its frames come more than 2 s late")
        self._offset_ns = min(before_ns + round(interval_ns * _MAX_DRIFT), lag_ns)
        return own_ns + self._offset_ns if before_ns - self._offset_ns < 0.3 * interval_ns else None


def _public_name(source: str) -> str:
    """Cameras take passwords before the host, in the path and in the query, so only the host is shown."""
    if gstreamer.is_pipeline(source):
        return f"GStreamer's {source.split()[0]}"
    if scheme := _URL.match(source):
        host = re.fullmatch(r"(?:[^/?#]*@)?([\w.\-\[\]:]+)(?:[/?][^@]*)?", source[scheme.end() :])
        return scheme[0] + (host[1] if host else "...")
    return source
