"""Video files, as streams of frames stamped with their own presentation times."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import av

from gait_pd.errors import InputError
from gait_pd.items.frame import Frame
from gait_pd.items.keypoints import LATERAL
from gait_pd.sources.decoded import FrameMaker
from gait_pd.sources.images import check_size

MAX_HOURS = 4
# Containers that hold their own pictures. Playlists and the like would read other files, or the network.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,gif,ivf,nut,yuv4mpegpipe"
_FRAMES_AHEAD = 4
# Before version 19, PyAV refuses tags that are not UTF-8 unless told otherwise. Later it has no such option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
_SHORTFALL_S = 0.25  # an end this much before the declared one is a truncation


class Video:
    """A video file. Iterating decodes it a few frames ahead, on a second thread.

    Stamps count from the first frame shown. `frames` and `duration_s` are what the header leads
    one to expect, or 0. After iterating, `truncated` says in one line if a part could not be read.
    """

    def __init__(self, path: Path | str, view: str = LATERAL) -> None:
        self.path, self.view = Path(path), view
        self.truncated = ""
        with self._opened() as (container, stream):
            self.fps = float(stream.guessed_rate or stream.average_rate or 0)
            self.duration_s = _duration_s(container, stream)
            self._check_length(self.duration_s)
            self.frames = round(self.duration_s * float(stream.average_rate or self.fps))
            first = next(self._pictures(container, stream), None)
            if first is None:
                raise InputError(f"{self.path}: no frame of this video can be decoded")
            self._make = FrameMaker(first, stream.sample_aspect_ratio, view, str(self.path))
        self.width, self.height = self._make.width, self._make.height

    def __iter__(self) -> Iterator[Frame]:
        with closing(self._decode()) as frames, ThreadPoolExecutor(1, "decoder") as decoder:
            ahead = deque(decoder.submit(next, frames, None) for _ in range(_FRAMES_AHEAD))
            while (frame := ahead.popleft().result()) is not None:
                ahead.append(decoder.submit(next, frames, None))
                yield frame

    def _decode(self) -> Generator[Frame, None, None]:
        origin = None
        last_ns, period_ns = -1, round(1e9 / (self.fps or 30))
        with self._opened() as (container, stream):
            # AVI has no presentation times: its frames are shown at their decoding times.
            by_decoding = container.format.name == "avi"
            for picture in self._pictures(container, stream):
                ticks = picture.dts if by_decoding else picture.pts
                if ticks is None:
                    stamp_ns = last_ns + period_ns if last_ns >= 0 else 0
                else:
                    origin = ticks if origin is None else origin
                    stamp_ns = round((ticks - origin) * stream.time_base * 10**9)
                self._damaged |= stamp_ns < last_ns - 10**9
                if stamp_ns > last_ns:
                    self._check_length(stamp_ns / 1e9)
                    last_ns = stamp_ns
                    yield self._make(picture, stamp_ns)
        read_s = (last_ns + period_ns) / 1e9
        if max(read_s, self._end_s) < self.duration_s - _SHORTFALL_S or self._damaged:
            declared = f" of {self.duration_s:.1f} s" if self.duration_s > read_s + 0.05 else ""
            self.truncated = f"{self.path} is truncated or damaged: {read_s:.1f} s{declared} could be read"

    def _pictures(self, container: Any, stream: Any) -> Iterator[av.VideoFrame]:
        """Every picture that can be decoded, passing over damaged packets."""
        self._damaged, self._end_s = False, 0.0
        try:
            for packet in container.demux(stream, *container.streams.audio):
                if packet.pts is not None:
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._end_s = max(self._end_s, end_s - (container.start_time or 0) / av.time_base)
                if packet.stream is not stream:
                    continue
                self._damaged |= packet.is_corrupt
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self._damaged = True
        except av.FFmpegError:
            self._damaged = True

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
        try:
            container = av.open(f"file:{self.path}", container_options=options, **_ANY_TAGS)
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        except av.FFmpegError:
            raise InputError(f"{self.path} is not a video, or was cut off before its index was written") from None
        with container:
            stream: Any = container.streams.best("video")
            if stream is None or stream.codec_context is None:
                raise InputError(f"{self.path} holds no video that can be decoded")
            check_size(stream.width, stream.height, str(self.path))
            stream.codec_context.thread_count = 1  # more threads cost more CPU, and pose is the slower stage
            yield container, stream

    def _check_length(self, length_s: float) -> None:
        if length_s > MAX_HOURS * 3600:
            raise InputError(f"{self.path} lasts {length_s / 3600:.1f} hours or more; the limit is {MAX_HOURS}")


def _duration_s(container: Any, stream: Any) -> float:
    """The video track's declared length, or else the file's, which its sound may fill."""
    if container.format.name == "avi" and stream.frames:
        return float(stream.frames * stream.time_base)
    if stream.duration:
        return float(stream.duration * stream.time_base)
    return max((container.duration or 0) - (container.start_time or 0), 0) / av.time_base  # Matroska declares its end
