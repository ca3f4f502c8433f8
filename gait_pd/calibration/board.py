"""The printed board, and finding it in a picture.

A camera at chest height sees the floor at a grazing angle, where a chessboard's squares are a pixel or two tall and
one board spans too little of the view to fix the horizon. So the board is a set of loose sheets, each with one large
ArUco marker, which are spread over the whole walkway.
"""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

SHEETS = 12
SIDE_MM = 160  # of a marker's black square, on A4
CORNERS = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])  # in a marker's frame, z up, in sides
_PAGE_MM, _DOTS_PER_MM = (210, 297), 6
_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
_STRETCHES = (1, 1), (2, 4), (1.5, 6)  # of the picture's width and height; a squashed marker is found once stretched
_SEARCH_WIDTH = 1920
_FINE = 6  # samples a pixel, in drawing a marker as the camera would see it


def page(number: int) -> np.ndarray:
    """One A4 sheet, in grey levels."""
    width, height = (side * _DOTS_PER_MM for side in _PAGE_MM)
    side = SIDE_MM * _DOTS_PER_MM
    sheet, left, top = np.full((height, width), 255, np.uint8), (width - side) // 2, (height - side) // 2
    sheet[top : top + side, left : left + side] = cv2.aruco.generateImageMarker(_DICTIONARY, number, side)
    caption = f"gait-pd sheet {number + 1} of {SHEETS}. Lay it flat. Measure the black square's side."
    cv2.putText(sheet, caption, (left, height - 20 * _DOTS_PER_MM), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0,))
    return sheet


def write_board(path: Path) -> None:
    first, *rest = (Image.fromarray(page(number)).convert("1") for number in range(SHEETS))
    first.save(path, "PDF", save_all=True, append_images=rest, resolution=25.4 * _DOTS_PER_MM)


def find_sheets(grey: np.ndarray) -> dict[int, np.ndarray]:
    """The (4, 2) pixel corners of each sheet's marker, in the order of `CORNERS`."""
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate, settings.perspectiveRemovePixelPerCell = 0.01, 8
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax = 13, 53
    settings.adaptiveThreshWinSizeStep, settings.polygonalApproxAccuracyRate = 40, 0.05
    detector, found = cv2.aruco.ArucoDetector(_DICTIONARY, settings), {}
    for stretch in np.array(_STRETCHES) * min(1, _SEARCH_WIDTH / max(grey.shape)):
        resized = cv2.resize(grey, None, fx=stretch[0], fy=stretch[1], interpolation=cv2.INTER_CUBIC)
        outlines, numbers, _ = detector.detectMarkers(resized)
        for outline, number in zip(outlines, [] if numbers is None else map(int, numbers.ravel()), strict=True):
            if number < SHEETS and number not in found:
                corners = _refined(grey, number, (outline.reshape(4, 2) + 0.5) / stretch - 0.5)
                if corners is not None:
                    found[number] = corners
    return found


def _refined(grey: np.ndarray, number: int, corners: np.ndarray) -> np.ndarray | None:
    """Fit a drawing of the whole marker to the picture, by Gauss-Newton steps. None if it does not match.

    An outline alone shifts with blur and the tone curve, by enough to matter, so those are fitted too.
    """
    sheet = cv2.resize(page(number), None, fx=1 / 4, fy=1 / 4, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    side = SIDE_MM * _DOTS_PER_MM / 4
    low = np.floor(corners.min(axis=0) - 0.2 * np.ptp(corners, axis=0) - 4).astype(int).clip(min=0)
    high = np.ceil(corners.max(axis=0) + 0.2 * np.ptp(corners, axis=0) + 5).astype(int)
    seen, corners = grey[low[1] : high[1], low[0] : high[0]].astype(float), corners - low
    pixels = np.dstack(np.meshgrid(np.arange(seen.shape[1]), np.arange(seen.shape[0]))).astype(float)
    square = CORNERS * [side, -side] + (np.array(sheet.shape[::-1]) - 1) / 2
    contrast, curve = float(np.ptp(seen)), 0.0
    for _ in range(12):
        white, paper = _drawn(np.dstack([sheet, np.ones_like(sheet)]), square, corners, seen.shape)
        x, y = cv2.perspectiveTransform(pixels, _homography(corners, CORNERS)).transpose(2, 0, 1)
        near = np.maximum(np.abs(x), np.abs(y)) < 0.62
        slopes = [slope * (contrast + 2 * curve * white) for slope in np.gradient(white)[::-1]]
        shares = [(0.5 + 2 * across * x) * (0.5 + 2 * up * y) for across, up in CORNERS]
        looks = [np.ones_like(x), white, white**2, 1 - paper, *(np.gradient(slopes[1 - a], axis=a) for a in (0, 1))]
        terms = np.array([-slope * share for share in shares for slope in slopes] + looks)[:, near].T
        fit = np.linalg.lstsq(terms, seen[near], rcond=None)[0]
        corners, (contrast, curve) = corners + fit[:8].reshape(4, 2).clip(-1, 1), fit[9:11]
        if np.abs(fit[:8]).max() < 0.01:
            break
    matches = np.abs(fit[:8]).max() < 0.2 and np.std(seen[near] - terms @ fit) < 0.35 * np.std(seen[near])
    return corners + low if matches else None


def _drawn(image: np.ndarray, square: np.ndarray, corners: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The image's channels as a slightly soft camera would see them, with its `square` on `corners`."""
    fine = int(np.clip(800 // max(shape), 2, _FINE))
    homography = _homography(square, (corners + 0.5) * fine - 0.5)
    large = cv2.warpPerspective(image, homography, (shape[1] * fine, shape[0] * fine))
    small = cv2.resize(large, shape[::-1], interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), 0.7).transpose(2, 0, 1)


def _homography(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))
