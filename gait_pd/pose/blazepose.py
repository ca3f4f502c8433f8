"""Google's BlazePose, run from its weights without MediaPipe.

Departures from MediaPipe's pipeline:

- No point is smoothed, because smoothing delays heel strikes.
- The mask's branch, half of the network's cost, runs only when a silhouette is wanted.
- Confidence is mostly the heat map's peak. MediaPipe's visibility is low for the far leg of a side
  view, which is placed well; the peak falls only when the network cannot find the joint.
- The heat maps refine the points without thresholds, which make points jump, and they part the feet
  when the network cannot tell left from right.
"""

import math
from pathlib import Path

import cv2
import numpy as np

from gait_pd import assets
from gait_pd.items.frame import Frame
from gait_pd.pose import heat_maps
from gait_pd.pose.backend import Pose
from gait_pd.pose.crop import Crop
from gait_pd.pose.heat_maps import sigmoid
from gait_pd.pose.settings import PoseSettings
from gait_pd.runtime import Network
from gait_pd.skeleton import BLAZEPOSE, JOINTS

_DETECTOR_PX, _LANDMARKS_PX = 224, 256
_CENTRE, _TOP = 33, 34  # two extra points: between the hips, and above the head on a circle around the body
_CROP_PER_RADIUS = 2.4  # feet are steadiest at 2.35 to 2.5; at 2.2 the crop shrinks past them
_DETECTOR = {"boxes": "Identity", "scores": "Identity_1"}
_LANDMARKS = {"points": "Identity", "presence": "Identity_1", "heat": "Identity_3"}
_WITH_MASK = {**_LANDMARKS, "mask": "Identity_2"}
# The centre of each of the detector's boxes, as (cells on a side, boxes in a cell).
_ANCHORS = np.concatenate(
    [
        (np.mgrid[:n, :n][::-1].reshape(2, -1).T.repeat(boxes, axis=0) + 0.5) / n
        for n, boxes in ((28, 2), (14, 2), (7, 6))
    ]
)


class BlazePose:
    def __init__(self, settings: PoseSettings) -> None:
        folder, self._reduced = settings.weights, settings.reduced_precision
        self._detector = Network(_exported(assets.POSE_DETECTOR, _DETECTOR, folder), self._reduced)
        self.network = Network(_exported(assets.POSE_LANDMARKS, _LANDMARKS, folder), self._reduced)
        self._with_mask_path = _exported(assets.POSE_LANDMARKS, _WITH_MASK, folder)
        self._with_mask: Network | None = None
        self._chosen(settings.silhouette)
        self.device = self.network.device

    def detect(self, frame: Frame, region: Crop) -> list[Crop]:
        found = self._detector(image=region.cut(frame, _DETECTOR_PX)[None] / np.float32(127.5) - 1)
        scores = sigmoid(found["scores"].ravel())
        likely = np.flatnonzero(scores > 0.3)
        likely = likely[np.argsort(-scores[likely])]
        # Each row: the face's centre and size, then the two points that place the body.
        boxes = found["boxes"][0, likely, :8].reshape(-1, 4, 2) / _DETECTOR_PX
        faces, bodies = boxes[:, 0] + _ANCHORS[likely], boxes[:, 2:] + _ANCHORS[likely, None]
        crops, left = [], np.ones(len(likely), bool)
        for best in range(len(likely)):
            if left[best]:
                same = left & (np.abs(faces - faces[best]).max(axis=1) <= abs(boxes[best, 1, 0]) / 2)
                crops.append(_around(*region.to_image(np.average(bodies[same], axis=0, weights=scores[likely][same]))))
                left &= ~same
        return crops

    def estimate(self, frame: Frame, crop: Crop, silhouette: bool) -> Pose | None:
        picture = crop.cut(frame, _LANDMARKS_PX, cv2.BORDER_REPLICATE)
        found = self._chosen(silhouette)(image=picture[None] / np.float32(255))
        if not found["presence"].item() > 0.5:
            return None
        rows = found["points"].reshape(-1, 5)
        count = len(BLAZEPOSE)
        refined, peak = heat_maps.refined(rows[: _TOP + 1, :2] / _LANDMARKS_PX, found["heat"][0])
        points = np.full((len(JOINTS), 3), (np.nan, np.nan, 0.0))
        points[:count, :2] = crop.to_image(refined[:count])
        points[:count, 2] = 0.75 * peak[:count] + 0.25 * sigmoid(rows[:count, 3])
        body = _around(*crop.to_image(refined[[_CENTRE, _TOP]]))
        return Pose(points, body, crop, picture, found["mask"][0, 0] if silhouette else None)

    def _chosen(self, silhouette: bool) -> Network:
        if not silhouette:
            return self.network
        self._with_mask = self._with_mask or Network(self._with_mask_path, self._reduced)
        return self._with_mask


def _exported(asset: assets.Asset, outputs: dict[str, str], folder: str) -> Path:
    source = assets.fetch(asset, folder)

    def convert(path: Path) -> None:
        from gait_pd.pose import tflite_to_onnx  # slow to import, and needed once

        path.write_bytes(tflite_to_onnx.convert(source, outputs))

    return assets.derived(f"{source.stem}-{asset.sha256[:8]}-{'-'.join(outputs)}.onnx", convert)


def _around(centre: np.ndarray, top: np.ndarray) -> Crop:
    (x, y), (across, down) = centre.tolist(), (top - centre).tolist()
    return Crop(x, y, max(_CROP_PER_RADIUS * math.hypot(across, down), 1.0), math.atan2(across, -down))
