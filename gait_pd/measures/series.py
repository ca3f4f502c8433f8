"""A quantity over a walk's steps, and its mean, variability and asymmetry with the measurement noise taken out.

An uncertainty is the half-width of a 95% interval for what a perfect instrument would read on the same steps.
"""

from dataclasses import dataclass

import numpy as np

from gait_pd.items.results import Measure

Z95 = 1.96
STEPS_FOR_MEAN, STEPS_A_SIDE_FOR_ASYMMETRY, STEPS_FOR_VARIABILITY = 2, 2, 30
_NOISE_DOUBT = 0.5  # how well a walk's noise variance is known, as a share
_GAIN_DOUBT = 0.05  # how fully a step's departure from the usual is registered, as a share


@dataclass(frozen=True, eq=False)
class Series:
    """One value for each usable step, NaN where it is unknown. Errors are standard deviations."""

    values: np.ndarray
    left: np.ndarray  # which steps are the left foot's
    noise: np.ndarray  # differs from step to step
    offset: float = 0.0  # shared by all steps
    side_offset: float = 0.0  # of the difference between the sides
    relative: float = 0.0  # shared by all steps, as a share of the value
    withheld: str = ""  # why the set-up cannot show it

    def mean(self, name: str) -> Measure:
        values, noise = self._known()
        if len(values) < STEPS_FOR_MEAN:
            return self._too_few(name, STEPS_FOR_MEAN, len(values))
        value = float(values.mean())
        variance = np.mean(noise**2) / len(values) + self.offset**2 + (self.relative * value) ** 2
        return Measure(name, value, Z95 * float(np.sqrt(variance)))

    def variability(self, name: str) -> Measure:
        """The root of the mean of the left and right variances, less that of the noise."""
        (left, _), (right, _), (values, noise) = self._known(self.left), self._known(~self.left), self._known()
        if len(self.values) < STEPS_FOR_VARIABILITY:
            return self._too_few(name, STEPS_FOR_VARIABILITY, len(self.values))
        if min(len(left), len(right)) < STEPS_FOR_VARIABILITY // 4:  # a pass's end lacks a stance or a width
            return self._too_few(name, STEPS_FOR_VARIABILITY, len(values))
        seen, added = (left.var(ddof=1) + right.var(ddof=1)) / 2, max(np.mean(noise**2), 1e-12)
        # Where noise dominates, plain subtraction gives a confident 0. So weigh every spread that fits what was seen.
        spreads = np.linspace(0, 1.3, 1301) * np.sqrt(max(seen, added))
        doubt = 1.5 * (4 * spreads**2 * added + 2 * np.mean(noise**4)) / len(values) + (_NOISE_DOUBT * added) ** 2
        doubt += (2e-3 * spreads[-1] ** 2) ** 2
        fits = np.exp(-0.5 * (seen - added - spreads**2) ** 2 / doubt) / np.sqrt(doubt)
        value = float(spreads[np.searchsorted(fits.cumsum(), fits.sum() / 2)])
        nearest = np.argsort(abs(spreads - value))
        reach = abs(spreads[nearest[np.searchsorted(fits[nearest].cumsum(), 0.95 * fits.sum())]] - value)
        return Measure(name, value, float(np.hypot(reach, Z95 * np.hypot(self.relative, _GAIN_DOUBT) * value)))

    def asymmetry(self, name: str) -> Measure:
        """The absolute difference of the left and right means. Its square is freed of the noise's variance."""
        sides = self._known(self.left), self._known(~self.left)
        if (fewest := min(len(values) for values, _ in sides)) < STEPS_A_SIDE_FOR_ASYMMETRY:
            return self._too_few(name, STEPS_A_SIDE_FOR_ASYMMETRY, fewest, " of each foot")
        seen = abs(sides[0][0].mean() - sides[1][0].mean())
        added = sum(np.mean(noise**2) / len(noise) for _, noise in sides)
        value = float(np.sqrt(max(seen**2 - added, 0)))
        return Measure(name, value, Z95 * float(np.sqrt(added + self.side_offset**2 + (self.relative * value) ** 2)))

    def _known(self, among: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray]:
        rows = np.isfinite(self.values) & among
        return self.values[rows], np.nan_to_num(self.noise[rows])

    def _too_few(self, name: str, needed: int, found: int, whose: str = "") -> Measure:
        if len(self.values) and not np.isfinite(self.values).any() and self.withheld:
            return Measure(name, reason=self.withheld)
        return Measure(name, reason=f"needs {needed} steady steps{whose}, and has {found}")
