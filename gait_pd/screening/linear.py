"""A logistic model of a walk's features, for one measuring device, that does without the features it is not given."""

from dataclasses import dataclass

import numpy as np

MAX_SD = 4.0  # no one feature counts for more than this many standard deviations


@dataclass(frozen=True, eq=False)
class Linear:
    """Features are standardised as `(feature - centre) / scale`; the other fields are in those units."""

    centre: np.ndarray  # midway between this device's patients and controls; NaN for a feature that it cannot use
    scale: np.ndarray
    covariance: np.ndarray
    weights: np.ndarray
    intercept: np.ndarray
    offset_variance: np.ndarray  # of a device that training did not see, the doubt about `centre`; else zero
    novel_beyond: np.ndarray  # the distance that is a novelty of 1

    def judge(self, features: np.ndarray, errors: np.ndarray) -> tuple[float, np.ndarray, float]:
        """One walk's logit, each feature's part in it, and its novelty; NaN if it has none of the features."""
        scores, gain, spread = self._observe(features, errors)
        known = np.isfinite(scores)
        parts = np.zeros(len(scores))
        if not known.any():
            return np.nan, parts, np.nan
        parts[known] = (self.weights @ gain) * scores[known].clip(-MAX_SD, MAX_SD)
        distance = np.sqrt(scores[known] @ np.linalg.solve(spread, scores[known]) / known.sum())
        return float(parts.sum() + self.intercept), parts, float(distance / self.novel_beyond)

    def complete(self, features: np.ndarray) -> np.ndarray:
        """One walk's standard scores, with each missing one at its expectation given the others."""
        scores, gain, _ = self._observe(features, np.zeros(len(features)))
        return gain @ scores[np.isfinite(scores)].clip(-MAX_SD, MAX_SD)

    def _observe(self, features: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The scores, the matrix that takes the known ones to the expected true ones, and their covariance.

        A device seen in training has its errors in `covariance` already. Any other device's features are
        trusted less, by their own standard errors and by how far the known devices differ.
        """
        scores = (features - self.centre) / self.scale
        known = np.isfinite(scores)
        noise = self.offset_variance + (errors / self.scale) ** 2 * self.offset_variance.any()
        spread = self.covariance[np.ix_(known, known)] + np.diag(noise[known])
        return scores, np.linalg.solve(spread, self.covariance[known]).T, spread
