"""MoViNet's input: 60 frames of walking at 30 fps, as silhouettes or as drawn skeletons.

The paper cuts the whole recording into clips. Here they are cut from unbroken runs of steps, resampled from the
stamps and mirrored to face right, so that standing, turning, the frame rate and the direction do not reach the
network. The skeleton has no head or feet, one colour and no gaps, so neither do the pose back end and its confidence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.items.keypoints import Clip
from gait_pd.items.walk import FRONTAL_VIEW, ON_THE_SPOT, RUNNING, TURNING, Step
from gait_pd.parameters import Settings, parameter
from gait_pd.screening.bundle import Bundle
from gait_pd.screening.history import Arrays, History, Sample
from gait_pd.skeleton import pair
from gait_pd.steps.signal import resample

FRAMES, RATE_HZ = 60, 30.0
CHUNK = 10  # frames that the exported network takes at a time
_CLIP_S = FRAMES / RATE_HZ
_MAX_GAP_S = 0.25  # between a frame and the nearest silhouette
_NOT_WALKING = TURNING, RUNNING, ON_THE_SPOT, FRONTAL_VIEW
_LIMBS = np.array([pair(part) for part in ("wrist", "elbow", "shoulder", "hip", "knee", "ankle")])


@dataclass(frozen=True)
class Options(Settings):
    images: str = parameter("silhouette", "What the network sees.", choices=("silhouette", "skeleton"))
    size: int = parameter(48, "Width and height of the images.", "px", (16, 256))
    stride: int = parameter(FRAMES, "Frames from the start of one clip to that of the next.", limits=(5, 600))
    head_units: int = parameter(2048, "Hidden units of each task's head.", limits=(8, 4096))
    epochs: int = parameter(10, "Rounds of training, each followed by a check on held-out people.", limits=(1, 1000))
    epoch_size: int = parameter(0, "Clips drawn in a round; 0 for as many as there are.", limits=(0, 1_000_000))
    rate: float = parameter(1e-3, "The highest learning rate; the paper's is 5e-5.", limits=(1e-6, 0.1))


def needs_silhouettes(options: Options) -> bool:
    return options.images == "silhouette"


def samples(history: History, options: Options) -> list[Sample]:
    found = []
    for start_s, direction in _clips(history.steps, len(history.segment.steps), options.stride / RATE_HZ):
        at_s = start_s + np.arange(FRAMES) / RATE_HZ
        if needs_silhouettes(options):
            frames = silhouette_images(*history.silhouettes(), at_s, options.size)
        else:
            frames = skeleton_images(history.lateral, at_s, options.size)
        if frames is not None:
            found.append(Sample("clip", start_s, start_s + _CLIP_S, {"frames": frames[..., ::direction]}))
    return found


def predict(bundle: Bundle, inputs: Arrays) -> Arrays:
    """Stream each clip through the network, so that memory does not depend on its length."""
    answers = []
    for clip in inputs["frames"]:
        outputs = {"next_state": np.zeros((1, 2), np.float32)}
        for frames in np.split(clip[None], len(clip) // CHUNK, axis=1):
            outputs = bundle.network(frames=np.ascontiguousarray(frames), state=outputs["next_state"])
        del outputs["next_state"]
        answers.append(outputs)
    return {name: np.concatenate([answer[name] for answer in answers]) for name in answers[0]}


def silhouette_images(
    time_s: np.ndarray, masks: Sequence[np.ndarray], at_s: np.ndarray, size: int
) -> np.ndarray | None:
    """The masks nearest `at_s`, each scaled to the person's height and centred on them; None if there is a gap."""
    import cv2

    if not len(masks):
        return None
    nearest = np.abs(time_s - at_s[:, None]).argmin(axis=1)
    if np.abs(time_s[nearest] - at_s).max() > _MAX_GAP_S:
        return None
    frames = np.zeros((len(at_s), size, size), np.uint8)
    for frame, number in zip(frames, nearest, strict=True):
        rows, columns = np.nonzero(masks[number] > 127)
        if not len(rows):
            return None
        scale = 3.6 * size / (rows[-1] + 1 - rows[0])  # drawn four times too large, then averaged
        move = np.array([[scale, 0, 2 * size - scale * columns.mean()], [0, scale, 0.2 * size - scale * rows[0]]])
        large = cv2.warpAffine(masks[number], move, (4 * size, 4 * size))
        frame[:] = cv2.resize(large, (size, size), interpolation=cv2.INTER_AREA)
    return frames


def skeleton_images(clip: Clip, at_s: np.ndarray, size: int) -> np.ndarray | None:
    """Limbs and trunk at `at_s`, scaled by the legs and centred on the hips; None if the legs are not seen."""
    import cv2

    near = clip.between(at_s[0] - 1, at_s[-1])
    if len(near) < 2:
        return None
    joints = near.points[:, _LIMBS, :2]
    limbs = np.mean([resample(near.time_s, joints, at_s + lag_s) for lag_s in np.linspace(-0.05, 0.05, 7)], axis=0)
    leg = np.median(np.linalg.norm(np.diff(limbs[:, 3:], axis=1), axis=-1).sum(axis=1))
    if not leg > 0:
        return None
    places = (limbs - limbs[:, 3].mean(axis=1)[:, None, None]) / (2.1 * leg) * size + (size - 1) * np.array([0.5, 0.45])
    frames = np.zeros((len(at_s), 4 * size, 4 * size), np.uint8)
    for frame, both in zip(frames, (4 * places + 1.5).clip(-8 * size, 8 * size).transpose(0, 2, 1, 3), strict=True):
        lines = [np.round(16 * side[np.isfinite(side[:, 0])]).astype(np.int32) for side in both]
        cv2.polylines(frame, lines, False, [255], max(1, size // 10), shift=4)
    return np.array([cv2.resize(frame, (size, size), interpolation=cv2.INTER_AREA) for frame in frames])


def _clips(steps: Sequence[Step], new: int, stride_s: float) -> Iterator[tuple[float, int]]:
    """The start and the direction of each clip that one of the last `new` steps completes."""
    first = len(steps) - new
    while 0 < first < len(steps) and _continues(steps[first - 1], steps[first]):
        first -= 1
    for number, step in enumerate(steps[first:], first):
        if number == first or not _continues(steps[number - 1], step):
            start_s = step.start_s
        while _walks(step) and start_s + _CLIP_S <= step.heel_strike_s:
            if number >= len(steps) - new:
                yield start_s, step.direction
            start_s += stride_s


def _walks(step: Step) -> bool:
    return step.excluded not in _NOT_WALKING and step.direction != 0 and step.step_time_s < _CLIP_S


def _continues(before: Step, step: Step) -> bool:
    unbroken = before.direction == step.direction and step.start_s - before.heel_strike_s < 0.1
    return unbroken and _walks(before) and _walks(step)
