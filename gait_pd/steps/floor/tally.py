"""Running means over a walk, in constant memory."""

import numpy as np

RECENT = 60


class Tally:
    def __init__(self) -> None:
        self._sums: dict[str, tuple[float, float]] = {}
        self._fits: dict[str, np.ndarray] = {}
        self._rows: dict[str, np.ndarray] = {}

    def add(self, name: str, values: np.ndarray, weights: np.ndarray) -> None:
        """Count the values that are not NaN."""
        products = values * weights
        known = np.isfinite(products)
        total, weight = self._sums.get(name, (0.0, 0.0))
        self._sums[name] = total + float(products[known].sum()), weight + float(np.where(known, weights, 0).sum())

    def fit(self, name: str, terms: np.ndarray, values: np.ndarray, priors: list[tuple[float, float]]) -> np.ndarray:
        """Add rows of unit variance to a linear regression, and give its coefficients.

        `terms` is (coefficients, rows), and `priors` has each coefficient's mean and standard deviation.
        """
        if name not in self._fits:
            means, sds = np.array(priors).T
            self._fits[name] = np.c_[np.diag(sds**-2), means / sds**2]
        rows = np.vstack([terms, values])
        rows = rows[:, np.isfinite(rows).all(axis=0)]
        self._fits[name] += rows[:-1] @ rows.T
        return np.linalg.solve(self._fits[name][:, :-1], self._fits[name][:, -1])

    def recent(self, name: str, rows: np.ndarray) -> np.ndarray:
        """The latest rows of the walk, ending with these. Each begins with its time; a later call revises them."""
        known = self._rows.get(name, rows[:0])
        self._rows[name] = np.vstack([known[known[:, 0] < rows[0, 0] - 0.1][-RECENT:], rows])
        return self._rows[name]

    def weight(self, name: str) -> float:
        return self._sums.get(name, (0.0, 0.0))[1]

    def mean(self, name: str, prior: float = 0.0, prior_weight: float = 0.0) -> float:
        """NaN if there is neither a value nor a weight on the prior."""
        total, weight = self._sums.get(name, (0.0, 0.0))
        return (total + prior * prior_weight) / (weight + prior_weight) if weight + prior_weight > 0 else np.nan
