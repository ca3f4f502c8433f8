"""What moves in the picture, found on a thumbnail for a fraction of a network's cost."""

import math

import cv2
import numpy as np

from gait_pd.items.frame import Frame

_THUMBNAIL_PX = 192
_INTERVAL_S = 0.09
_CHANGE = 10  # grey levels; sensor noise is far smaller once averaged into a thumbnail
_CAMERA_SHARE = 0.25  # when this much of the picture changes, the camera has moved


class Motion:
    """Compares a few frames a second with their recent average."""

    def __init__(self) -> None:
        self.boxes = np.empty((0, 4))  # centre x, centre y, width and height in pixels, the largest first
        self.camera_px = 0.0  # how far the background has moved to the right in all
        self.camera_moves = False
        self._time_s = -math.inf
        self._background: np.ndarray = np.empty(0)
        self._previous: np.ndarray = np.empty(0)

    def update(self, frame: Frame, time_s: float) -> None:
        if time_s - self._time_s < _INTERVAL_S:
            return
        self._time_s = time_s
        shorter, longer = sorted((frame.width, frame.height))
        stride = max(min(round(longer / _THUMBNAIL_PX / 2), shorter // 16), 1)
        sampled = frame.brightness()[stride // 2 :: stride, stride // 2 :: stride].astype(np.float32)
        picture = cv2.blur(cv2.resize(sampled, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3))
        if self._background.shape != picture.shape:
            self._background, self._previous = picture.copy(), picture
        changed = self._changed(picture)
        self.camera_moves = bool(changed.mean() > _CAMERA_SHARE)
        if self.camera_moves:
            window = cv2.createHanningWindow(picture.shape[::-1], cv2.CV_32F)
            (across, down), _ = cv2.phaseCorrelate(self._previous * window, picture * window)
            self.camera_px += across * 2 * stride
            shift = np.array([[1, 0, across], [0, 1, down]])
            self._background = cv2.warpAffine(
                self._previous, shift, picture.shape[::-1], borderMode=cv2.BORDER_REPLICATE
            )
            changed = self._changed(picture)
        self._background += 0.3 * (picture - self._background)
        self._previous = picture
        # A body's moving edges lie apart, most of all up and down.
        joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((11, 5), np.uint8))
        blobs = cv2.connectedComponentsWithStats(joined)[2][1:]
        blobs = blobs[(blobs[:, 3] >= 6) & (blobs[:, 4] >= 12)]
        blobs = blobs[np.argsort(-blobs[:, 4], kind="stable")]
        self.boxes = np.column_stack([blobs[:, :2] + blobs[:, 2:4] / 2, blobs[:, 2:4]]) * 2 * stride

    def _changed(self, picture: np.ndarray) -> np.ndarray:
        change = picture - self._background
        ranked = np.sort(change[::4, ::4], axis=None)
        exposure = ranked[len(ranked) // 2]
        return (np.abs(change - exposure) > _CHANGE).view(np.uint8)
