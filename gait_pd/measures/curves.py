"""Hip and knee curves, pooled over a walk's cycles in constant memory."""

from collections.abc import Iterable

import numpy as np

from gait_pd.items.results import Curve
from gait_pd.items.walk import Cycle


class CurvePool:
    def __init__(self) -> None:
        self._sums: dict[tuple[str, str], np.ndarray] = {}  # of the powers 0, 1 and 2 of the angle, at each phase

    def add(self, cycles: Iterable[Cycle]) -> None:
        for cycle in cycles:
            for joint, angle_deg in (("hip", cycle.hip_deg), ("knee", cycle.knee_deg)):
                if len(angle_deg) and np.isfinite(angle_deg).all():
                    powers = angle_deg.astype(float) ** np.arange(3)[:, None]
                    self._sums[joint, cycle.side] = self._sums.get((joint, cycle.side), 0) + powers

    def curves(self) -> tuple[Curve, ...]:
        """Hips before knees, and left before right. One cycle has a deviation of 0."""
        curves = []
        for (joint, side), (counts, total, squares) in sorted(self._sums.items()):
            count = int(counts[0])
            sd_deg = np.sqrt(np.maximum(squares - total**2 / count, 0) / max(count - 1, 1))
            curves.append(Curve(joint, side, count, tuple((total / count).tolist()), tuple(sd_deg.tolist())))
        return tuple(curves)
