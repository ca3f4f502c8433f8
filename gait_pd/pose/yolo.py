"""Ultralytics' YOLO11n-pose, exported once and then run on a tracked crop without torch."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from gait_pd import assets
from gait_pd.errors import InputError
from gait_pd.items.frame import Frame
from gait_pd.pose.backend import Pose
from gait_pd.pose.body import HIPS, skeleton_length
from gait_pd.pose.crop import Crop
from gait_pd.pose.settings import PoseSettings
from gait_pd.runtime import Network
from gait_pd.skeleton import COCO, INDEX, JOINTS

_PIXELS = 256
_OWN_EXPORT = "yolo-pose.onnx"
_COCO = [INDEX[name] for name in COCO]
_EXPORT = (
    f"import sys, ultralytics; ultralytics.YOLO(sys.argv[1]).export(format='onnx', imgsz={_PIXELS}, simplify=False)"
)


class Yolo:
    def __init__(self, settings: PoseSettings) -> None:
        path = _exported(settings.weights)
        try:
            self.network = Network(path, settings.reduced_precision)
            (output,) = self.network(images=np.zeros((1, 3, _PIXELS, _PIXELS), np.float32)).values()
        except Exception as error:  # ONNX Runtime's errors have no base class of their own
            raise InputError(f"{path} is not a YOLO-pose network exported with imgsz={_PIXELS}") from error
        if output.shape[1] != 5 + 3 * len(COCO):
            raise InputError(f"{path} does not give one class with COCO's 17 joints")
        self.device = self.network.device

    def detect(self, frame: Frame, region: Crop) -> list[Crop]:
        return [_around(points) for points in self._people(region.cut(frame, _PIXELS), region)]

    def estimate(self, frame: Frame, crop: Crop, silhouette: bool) -> Pose | None:
        picture = crop.cut(frame, _PIXELS)
        poses = [Pose(points, _around(points), crop, picture) for points in self._people(picture, crop)]
        return min(poses, key=lambda pose: pose.body.distance(crop) + abs(pose.body.growth(crop)), default=None)

    def _people(self, picture: np.ndarray, crop: Crop) -> list[np.ndarray]:
        """Each person's points, averaged over the boxes that found them, which is steadier than the best box's."""
        (output,) = self.network(images=cv2.dnn.blobFromImage(picture, 1 / 255)).values()
        rows = output[0, :, output[0, 4] > 0.25]
        rows = rows[np.argsort(-rows[:, 4])]
        people = []
        while len(rows):
            offset = np.abs(rows[:, :4] - rows[0, :4]).max(axis=1) / rows[0, 2:4].max()
            same = offset < 0.05
            joints = np.average(rows[same, 5:], axis=0, weights=rows[same, 4]).reshape(-1, 3)
            points = np.full((len(JOINTS), 3), (np.nan, np.nan, 0.0))
            points[_COCO] = np.column_stack([crop.to_image(joints[:, :2] / _PIXELS), joints[:, 2]])
            people.append(points)
            rows = rows[offset >= 0.1]
        return people


def _around(points: np.ndarray) -> Crop:
    x, y = points[HIPS, :2].mean(axis=0).tolist()
    return Crop(x, y, max(1.75 * skeleton_length(points), 1.0))


def _exported(folder: str) -> Path:
    """The user's own export, or else ours. A `.pt` file can run code, so only the one with the known hash is opened."""
    named = assets.named_folder(folder)
    if named and (named / _OWN_EXPORT).is_file():
        return named / _OWN_EXPORT

    def export(path: Path) -> None:
        if not importlib.util.find_spec("ultralytics"):
            raise InputError("the yolo back end needs ultralytics to export its network: install the yolo extra")
        weights = shutil.copy(assets.fetch(assets.YOLO_POSE, folder), path.with_suffix(".pt"))
        done = subprocess.run([sys.executable, "-c", _EXPORT, weights], cwd=path.parent, capture_output=True, text=True)
        if not path.is_file():
            raise InputError(f"ultralytics could not export {assets.YOLO_POSE.name}: {assets.last_line(done.stderr)}")

    return assets.derived(f"yolo11n-pose-{_PIXELS}.onnx", export)
