"""The default gap filler: a small network that sees the whole body on both sides of a gap.

The body is resampled to one rate, measured in statures from the pelvis and mirrored to walk rightwards.
The network corrects straight lines drawn across the gaps, so it starts from this person's own build.
"""

from dataclasses import dataclass

import numpy as np

from gait_pd.recovery.geometry import HIDDEN, as_complex, as_pairs, bridged, pairs, pelvis
from gait_pd.runtime import Network

BODY = pairs("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe")
OTHER_SIDE = np.arange(len(BODY)) ^ 1
RATE_HZ = 20
_SEEN_WITHIN_S = 0.105  # two frames further apart tell nothing of the time between them


@dataclass(frozen=True, eq=False)
class Coordinates:
    """The network's clock and coordinates for one stretch of a recording."""

    time_s: np.ndarray
    grid_s: np.ndarray
    origin: np.ndarray  # (frames, 1)
    scale: np.ndarray  # (frames, 1)
    leftwards: bool

    @classmethod
    def of(cls, time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray) -> "Coordinates":
        grid_s = time_s[0] + np.arange(int((time_s[-1] - time_s[0]) * RATE_HZ + 1e-6) + 2) / RATE_HZ
        path = np.interp(grid_s, time_s, pelvis(time_s, xy)[:, 0])
        path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4  # or the hips' jitter would shake every estimate
        origin = np.interp(time_s, grid_s, path).astype(np.complex64)[:, None]
        return cls(time_s, grid_s, origin, stature_px[:, None], bool(path[-1].real < path[0].real))

    def turned(self, body: np.ndarray) -> np.ndarray:
        return -body[:, OTHER_SIDE].conj() if self.leftwards else body

    def body(self, xy: np.ndarray) -> np.ndarray:
        """(grid, BODY): the body in these coordinates."""
        local = self.turned((xy[:, BODY] - self.origin) * (1 / self.scale))
        return _sampled(self.time_s, local, self.grid_s, _SEEN_WITHIN_S)

    def pixels(self, body: np.ndarray) -> np.ndarray:
        return self.origin + self.scale * self.turned(_sampled(self.grid_s, body, self.time_s, np.inf))


def network_inputs(axes: Coordinates, xy: np.ndarray) -> dict[str, np.ndarray]:
    """`body` (grid, BODY, 3): bridged x and y, and whether seen. `travel` (grid, 3): the pelvis's velocity, and 1."""
    body = axes.body(xy)
    guess = as_pairs(bridged(axes.grid_s, body))
    path = np.interp(axes.grid_s, axes.time_s, axes.origin[:, 0])
    scale = np.interp(axes.grid_s, axes.time_s, axes.scale[:, 0])
    velocity = as_pairs(np.gradient(path) * (RATE_HZ / scale)) * [-1 if axes.leftwards else 1, 1]
    return {
        "body": np.concatenate([np.nan_to_num(guess), np.isfinite(body)[..., None]], axis=-1, dtype=np.float32),
        "travel": np.concatenate([velocity.clip(-3, 3), np.ones((len(body), 1))], axis=-1, dtype=np.float32),
    }


def inpaint(network: Network, time_s: np.ndarray, xy: np.ndarray, stature_px: np.ndarray) -> np.ndarray:
    """Estimates of `BODY` in every frame; NaN if there is no trunk, or the frames are too far apart."""
    axes = Coordinates.of(time_s, xy, stature_px)
    if not np.isfinite(axes.origin * axes.scale).all() or np.median(np.diff(time_s)) > _SEEN_WITHIN_S:
        return np.full((len(xy), len(BODY)), HIDDEN)
    batch = {name: values[None] for name, values in network_inputs(axes, xy).items()}
    return axes.pixels(as_complex(network(**batch)["filled"][0]))


def _sampled(time_s: np.ndarray, values: np.ndarray, at_s: np.ndarray, max_step_s: float) -> np.ndarray:
    """Each row from the two frames around it. Unlike bridging, this keeps what is hidden hidden."""
    after = np.searchsorted(time_s, at_s - 1e-6).clip(1, len(time_s) - 1)
    step_s = time_s[after] - time_s[after - 1]
    share = np.where(step_s > max_step_s, np.nan, ((at_s - time_s[after - 1]) / step_s).clip(0, 1))
    return values[after - 1] + share[:, None].astype(np.float32) * (values[after] - values[after - 1])
