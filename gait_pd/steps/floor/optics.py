"""From pixels to rays. An optical frame has x to the right, y down and z ahead."""

import numpy as np

from gait_pd.items.camera import Camera

# An unknown lens is taken to span 70 degrees along the image's longer side, as phones and webcams roughly do.
USUAL_FOCAL = 0.71


def rays(pixels: np.ndarray, size: tuple[int, int], lens: Camera | None) -> np.ndarray:
    """Directions (..., 3) in the optical frame, with z = 1. NaN where the lens model does not reach."""
    if lens is None:
        x, y = ((pixels[..., axis].astype(float) - size[axis] / 2) / (USUAL_FOCAL * max(size)) for axis in (0, 1))
    else:
        (fx, skew, cx), (_, fy, cy), _ = lens.matrix
        y = (pixels[..., 1].astype(float) - cy) / fy
        x = (pixels[..., 0].astype(float) - cx - skew * y) / fx
        if lens.distortion_model == "equidistant" or lens.distortion.any():
            point = _undistorted(x + 1j * y, lens)
            x, y = point.real, point.imag
    return np.stack([x, y, 1 + 0 * x * y], axis=-1)


def rotation(xyzw: np.ndarray) -> np.ndarray:
    """The matrix of a quaternion. SciPy's takes longer to import than a walk takes to analyse."""
    x, y, z, w = xyzw / np.linalg.norm(xyzw)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def looking_down(pitch_rad: float) -> np.ndarray:
    """The rotation of a camera that looks along +y, and down by `pitch_rad`."""
    cos, sin = np.cos(pitch_rad), np.sin(pitch_rad)
    return np.array([[1, 0, 0], [0, -sin, cos], [0, -cos, -sin]])


def _undistorted(seen: np.ndarray, lens: Camera) -> np.ndarray:
    """Invert OpenCV's lens models by iteration, on points held as x + iy."""
    fisheye = lens.distortion_model == "equidistant"
    k1, k2, p1, p2, k3, k4, k5, k6 = np.r_[lens.distortion, np.zeros(8)][:8]
    point = seen
    with np.errstate(all="ignore"):
        for _ in range(50):
            r2 = point.real**2 + point.imag**2
            if fisheye:  # its four coefficients are all radial, and act on the angle
                better = seen / (1 + r2 * (k1 + r2 * (k2 + r2 * (p1 + r2 * p2))))
            else:
                radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
                better = (seen - 2 * r2 * complex(p2, p1) - complex(p2, -p1) * point**2) / radial
            change, point = np.abs(better - point), better
            if not (change > 1e-5).any():
                break
        if fisheye:
            angle = np.abs(point).clip(min=1e-9)
            point = np.where(angle < 1.4, point * np.tan(angle) / angle, np.nan)
    return np.where(change < 1e-3, point, complex(np.nan, np.nan))
