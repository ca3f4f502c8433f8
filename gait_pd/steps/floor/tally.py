"""Running means over a walk, in constant memory."""

import numpy as np


class Tally:
    def __init__(self) -> None:
        self._sums: dict[str, tuple[float, float]] = {}

    def add(self, name: str, values: np.ndarray, weights: np.ndarray) -> None:
        """Count the values that are not NaN."""
        products = values * weights
        known = np.isfinite(products)
        total, weight = self._sums.get(name, (0.0, 0.0))
        self._sums[name] = total + float(products[known].sum()), weight + float(np.where(known, weights, 0).sum())

    def weight(self, name: str) -> float:
        return self._sums.get(name, (0.0, 0.0))[1]

    def mean(self, name: str, prior: float = 0.0, prior_weight: float = 0.0) -> float:
        """NaN if there is neither a value nor a weight on the prior."""
        total, weight = self._sums.get(name, (0.0, 0.0))
        return (total + prior * prior_weight) / (weight + prior_weight) if weight + prior_weight > 0 else np.nan
