"""Skeletons drawn over images, and a recording with its skeleton and its steps."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from gait_pd.errors import InputError
from gait_pd.items.keypoints import MISSING, RECOVERED, Keypoints
from gait_pd.items.walk import Step
from gait_pd.skeleton import BONES, JOINTS
from gait_pd.sources.video import Video

_COLOURS = {"left": (0, 114, 230), "right": (240, 130, 0)}  # RGB; blue and orange suit colour-blind eyes
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
_MAX_SIDE_PX = 1280
_TICK = Fraction(1, 90_000)
_CAPTION_S = 1.0


def draw_skeleton(rgb: np.ndarray, keypoints: Keypoints) -> None:
    """Draw in place, on an image of any scale. Recovered joints are hollow."""
    if not keypoints.state.any():
        return
    scaled = keypoints.points[:, :2] * (rgb.shape[1] / keypoints.image_width)
    shown = (keypoints.state != MISSING) & (np.abs(scaled) < 1e5).all(axis=1)
    places = np.where(shown[:, None], scaled, 0).astype(int).tolist()
    sides = [name.partition("_")[0] for name in JOINTS]
    width = max(max(rgb.shape) // 400, 1)
    for a, b in BONES:
        if shown[a] and shown[b]:
            colour = _COLOURS[sides[a]] if sides[a] == sides[b] else _WHITE
            cv2.line(rgb, places[a], places[b], colour, width, cv2.LINE_AA)
    for joint in sorted({joint for bone in BONES for joint in bone if shown[joint]}):
        fill = 1 if keypoints.state[joint] == RECOVERED else cv2.FILLED
        cv2.circle(rgb, places[joint], width + 1, _WHITE, fill, cv2.LINE_AA)


def write_overlay(video_path: Path, out_path: Path, keypoints: Iterable[Keypoints], steps: Sequence[Step]) -> None:
    """Write the video as MP4, with its own `keypoints` and a caption for each step as its heel strikes."""
    if out_path.exists() and out_path.samefile(video_path):
        raise InputError(f"{out_path} is the recording itself, and will not be overwritten")
    video = Video(video_path)
    scale = min(_MAX_SIDE_PX / max(video.width, video.height), 1)
    size = round(video.width * scale / 2) * 2, round(video.height * scale / 2) * 2
    steps = sorted(steps, key=lambda step: step.heel_strike_s)
    strikes_s = np.array([step.heel_strike_s for step in steps])
    poses = iter(keypoints)
    pose = next(poses, None)
    with av.open(f"file:{out_path}", "w", "mp4") as container:
        stream = container.add_stream("libx264", round(video.fps) or 30, options={"preset": "veryfast"})
        stream.codec_context.width, stream.codec_context.height = size
        stream.codec_context.time_base = _TICK
        for frame in video:
            rgb: np.ndarray = cv2.resize(frame.rgb(), size)
            while pose and pose.stamp_ns < frame.stamp_ns:
                pose = next(poses, None)
            if pose and pose.stamp_ns == frame.stamp_ns:
                draw_skeleton(rgb, pose)
            time_s = frame.stamp_ns / 1e9
            latest = int(np.searchsorted(strikes_s, time_s, "right")) - 1
            if latest >= 0 and time_s - strikes_s[latest] < _CAPTION_S:
                _caption(rgb, latest + 1, steps[latest])
            picture = av.VideoFrame.from_ndarray(rgb, "rgb24")
            picture.pts, picture.time_base = round(time_s / _TICK), _TICK
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


def _caption(rgb: np.ndarray, number: int, step: Step) -> None:
    values = [
        f"{value:.2f} {unit}"
        for value, unit in ((step.step_time_s, "s"), (step.step_length_m, "m"))
        if np.isfinite(value)
    ]
    text = f"Step {number}, {step.side}: " + (f"left out ({step.excluded})" if step.excluded else ", ".join(values))
    scale = rgb.shape[1] / 1100
    line = round(40 * scale)
    cv2.rectangle(rgb, (0, 0), (rgb.shape[1], line), _BLACK if step.excluded else _COLOURS[step.side], cv2.FILLED)
    cv2.putText(rgb, text, (line // 3, line * 3 // 4), cv2.FONT_HERSHEY_SIMPLEX, scale, _WHITE, 2, cv2.LINE_AA)
