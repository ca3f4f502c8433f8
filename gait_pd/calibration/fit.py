"""Adjust the cameras and the sheets together, so that every sheet is a square of its size on one floor."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from gait_pd.calibration.board import CORNERS
from gait_pd.errors import InputError
from gait_pd.items.camera import Camera
from gait_pd.steps.floor.optics import USUAL_FOCAL, rays

MIN_SHEETS, MIN_SHARED = 4, 2
MAX_RESIDUAL_PX = 0.6  # root mean square, in an image 1920 pixels wide
MAX_DOUBT = 0.015  # the relative standard deviation of a length on the floor
MIN_NOISE_PX = 0.12
_DISTORTION_SD = np.array([0.1, 0.03])  # of an unknown lens's k1 and k2
_OPTICAL = Rotation.from_quat([-0.5, 0.5, -0.5, 0.5])  # in a frame with x ahead and z up
_SQUARE = CORNERS @ [1, 1j]
# A camera's parameters: x, y, z, yaw, pitch, roll, and for an unknown lens the focal length's logarithm, k1 and k2.
_X, _Y, _Z, _YAW, _PITCH, _ROLL, _FOCAL, _K1, _K2 = range(9)


@dataclass(frozen=True, eq=False)
class Sightings:
    """What one camera saw: the corners of each sheet, under a name that is the same in the other view."""

    view: str
    size: tuple[int, int]
    lens: Camera | None
    sheets: Mapping[Hashable, np.ndarray]


@dataclass(frozen=True, eq=False)
class Calibration:
    camera: Camera
    sheets: int
    residual_px: float
    doubt: float


def calibrate(views: Sequence[Sightings], side_m: float, first_at: Sequence[float] = (0, 0, 0)) -> list[Calibration]:
    """`first_at` is the first camera's x, y and yaw in radians, which set the floor's frame."""
    for seen in views:
        if len(seen.sheets) < MIN_SHEETS:
            raise InputError(
                f"the {seen.view} view shows {len(seen.sheets)} sheets, and {MIN_SHEETS} are needed:"
                " lay more of them near that camera, or print them larger"
            )
    cameras: list[np.ndarray] = []
    places: dict[Hashable, np.ndarray] = {}
    for seen in views:
        camera = _first_guess(seen, side_m)
        camera[[_X, _Y, _YAW]] = first_at
        (camera,), own, _ = _adjust([seen], [camera], _places(seen, camera), side_m)
        if places:
            camera = _joined(camera, own, places)
        cameras.append(camera)
        places = _places(seen, camera) | places
    cameras, places, deviations = _adjust(views, cameras, places, side_m)
    return [_checked(*parts, places, side_m) for parts in zip(views, cameras, deviations, strict=True)]


def _camera(seen: Sightings, values: np.ndarray) -> Camera:
    focal, (width, height) = np.exp(values[_FOCAL]), seen.size
    matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
    lens = seen.lens or Camera(seen.view, width, height, matrix, "plumb_bob", np.r_[values[_K1:], 0, 0, 0])
    rotation = Rotation.from_euler("ZYX", values[_YAW:_FOCAL]) * _OPTICAL
    return replace(lens, view=seen.view, translation=values[:_YAW].copy(), rotation_xyzw=rotation.as_quat())


def _rays(seen: Sightings, camera: Camera) -> np.ndarray:
    return rays(np.array(list(seen.sheets.values())), seen.size, camera)


def _first_guess(seen: Sightings, side_m: float) -> np.ndarray:
    """From each sheet's own pose, taking of its two solutions the one with the floor below the camera."""
    values = np.zeros(9)
    values[_FOCAL] = np.log(USUAL_FOCAL * max(seen.size))
    square, ups, centres = np.c_[CORNERS * side_m, np.zeros(4)], [], []
    for corners in _rays(seen, _camera(seen, values))[..., :2]:
        if not np.isfinite(corners).all():
            raise InputError(f"the {seen.view} lens file does not reach the edge of the picture: calibrate it again")
        _, turns, shifts, _ = cv2.solvePnPGeneric(square, corners.copy(), np.eye(3), None, flags=cv2.SOLVEPNP_IPPE)
        ups.append(min((cv2.Rodrigues(turn)[0][:, 2] for turn in turns), key=lambda up: up[1]))
        centres.append(shifts[0].ravel())
    up = np.median(ups, axis=0)
    values[[_Z, _PITCH, _ROLL]] = -np.median(centres @ up), np.arcsin(-up[2]), np.arctan2(-up[0], -up[1])
    return values


def _places(seen: Sightings, values: np.ndarray) -> dict[Hashable, np.ndarray]:
    """Each sheet's x, y and yaw, where its rays meet the floor."""
    camera = _camera(seen, values)
    ray = _rays(seen, camera) @ Rotation.from_quat(camera.rotation_xyzw).as_matrix().T
    corners = complex(*values[:2]) + (ray @ [1, 1j, 0]) * values[_Z] / -ray[..., 2].clip(max=-0.02)
    centres, yaws = corners.mean(axis=1), np.angle(corners @ _SQUARE.conj())
    return dict(zip(seen.sheets, np.c_[centres.real, centres.imag, yaws], strict=True))


def _joined(values: np.ndarray, own: Mapping[Hashable, np.ndarray], known: Mapping[Hashable, np.ndarray]) -> np.ndarray:
    """Move a camera so that its sheets lie on those already placed."""
    if len(shared := [name for name in own if name in known]) < MIN_SHARED:
        raise InputError(f"{len(shared)} sheets are seen by both cameras, and {MIN_SHARED} are needed")
    mine, theirs = (np.array([places[name] for name in shared]) for places in (own, known))
    turn = np.angle(np.exp(1j * (theirs - mine)[:, 2]).sum())
    place = np.mean(theirs @ [1, 1j, 0] + np.exp(1j * turn) * (complex(*values[:2]) - mine @ [1, 1j, 0]))
    return np.r_[place.real, place.imag, values[_Z], values[_YAW] + turn, values[_PITCH:]]


def _residuals(seen: Sightings, values: np.ndarray, places: np.ndarray, side_m: float) -> np.ndarray:
    """In pixels, for (sheets, 3) places in the order of `seen.sheets`."""
    camera = _camera(seen, values)
    corners = (places @ [1, 1j, 0])[:, None] + np.exp(1j * places[:, 2:]) * side_m * _SQUARE
    floor = np.stack([corners.real, corners.imag, 0 * corners.real], axis=-1)
    optical = (floor - values[:_YAW]) @ Rotation.from_quat(camera.rotation_xyzw).as_matrix()
    errors = (optical / optical[..., 2:] - _rays(seen, camera))[..., :2] * camera.matrix[0, 0]
    return np.nan_to_num(errors, nan=100).ravel()


def _adjust(
    views: Sequence[Sightings], cameras: Sequence[np.ndarray], places: Mapping[Hashable, np.ndarray], side_m: float
) -> tuple[list[np.ndarray], dict[Hashable, np.ndarray], np.ndarray]:
    """The best cameras and places, and the standard deviation of each camera's parameters."""
    start, names, count = np.r_[np.ravel(cameras), np.ravel(list(places.values()))], list(places), 9 * len(views)
    rows = [[names.index(name) for name in seen.sheets] for seen in views]
    free = np.ones(len(start), bool)
    free[[_X, _Y, _YAW]] = False
    for index, seen in enumerate(views):
        free[9 * index + _FOCAL : 9 * index + 9] = seen.lens is None

    def unpack(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        whole = start.copy()
        whole[free] = values
        return whole[:count].reshape(-1, 9), whole[count:].reshape(-1, 3)

    def residuals(values: np.ndarray) -> np.ndarray:
        now, sheets = unpack(values)
        fits = [_residuals(seen, one, sheets[row], side_m) for seen, one, row in zip(views, now, rows, strict=True)]
        return np.concatenate([*fits, (MIN_NOISE_PX * now[:, _K1:] / _DISTORTION_SD).ravel()])

    fit = least_squares(residuals, start[free], method="lm", x_scale="jac", max_nfev=100 * free.sum())
    variance = max(2 * fit.cost / max(len(fit.fun) - free.sum(), 1), MIN_NOISE_PX**2)
    deviations = np.zeros(len(start))
    deviations[free] = np.sqrt(
        variance * np.abs(np.diag(np.linalg.inv(fit.jac.T @ fit.jac + 1e-9 * np.eye(free.sum()))))
    )
    best, sheets = unpack(fit.x)
    return list(best), dict(zip(names, sheets, strict=True)), deviations[:count].reshape(-1, 9)


def _checked(
    seen: Sightings, values: np.ndarray, deviations: np.ndarray, places: Mapping[Hashable, np.ndarray], side_m: float
) -> Calibration:
    sheets = np.array([places[name] for name in seen.sheets])
    residual_px = float(np.sqrt(np.mean(_residuals(seen, values, sheets, side_m) ** 2)))
    if not residual_px <= MAX_RESIDUAL_PX * max(1, max(seen.size) / 1920) or values[_Z] < 0.05:
        raise InputError(
            f"the {seen.view} view fits poorly ({residual_px:.1f} pixels): see that the sheets lie flat on one floor,"
            " that neither they nor the cameras moved between the pictures, and that any lens file is this camera's"
        )
    # A doubt in pitch moves the horizon, which matters most at the farthest sheet.
    leverage = np.hypot(*(sheets[:, :2] - values[:2]).T).max() / values[_Z]
    parts = deviations[_PITCH] * leverage, deviations[_ROLL] * leverage / 2, deviations[_YAW], deviations[_FOCAL] / 3
    doubt = float(np.linalg.norm(parts))
    if not doubt <= MAX_DOUBT:
        raise InputError(
            f"the {seen.view} view leaves lengths uncertain by {doubt:.1%}, where {MAX_DOUBT:.1%} is allowed:"
            " spread the sheets wider and deeper, add pictures with the sheets moved, or give a lens file"
        )
    return Calibration(_camera(seen, values), len(sheets), residual_px, doubt)
