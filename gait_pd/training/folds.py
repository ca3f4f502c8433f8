"""Splitting a cohort, so that nobody is both learnt from and tested on."""

import numpy as np

from gait_pd.errors import InputError
from gait_pd.training.dataset import Dataset, group_ids

Fold = tuple[np.ndarray, np.ndarray]


def default_split(data: Dataset) -> str:
    return "site" if len(set(data.text("site"))) > 1 else "person"


def split(data: Dataset, by: str = "person", count: int = 5, seed: int = 0) -> list[Fold]:
    """The training rows and the test rows of each fold.

    By "person", people are dealt in turn, so that each fold has its share of every diagnosis and label. By "site",
    each site is a fold, and anyone seen there is kept out of its training rows. "random" deals samples and so
    leaks people: it serves only to compare with papers that do so.
    """
    rng, people = np.random.default_rng(seed), group_ids(data.info["subject"])
    if by == "random":
        fold = rng.permutation(len(data)) % count
    elif by == "site":
        fold = group_ids(data.text("site"))
    else:
        order = np.lexsort((rng.random(people.max() + 1), _strata(data, people)))
        fold = (np.argsort(order) % count)[people]
    if fold.max() == 0:
        raise InputError(f"a split by {by} needs at least two of them, and the cohort has one")
    tests = [fold == number for number in range(fold.max() + 1)]
    unseen = [~test if by == "random" else ~np.isin(people, people[test]) for test in tests]
    return [(np.flatnonzero(train), np.flatnonzero(test)) for train, test in zip(unseen, tests, strict=True)]


def _strata(data: Dataset, people: np.ndarray) -> np.ndarray:
    """For each person, a number that sorts them by their highest labels, then by diagnosis."""
    columns = []
    for values in (*data.labels.values(), group_ids(data.text("diagnosis"))):
        highest = np.full(people.max() + 1, -np.inf)
        np.fmax.at(highest, people, values)
        columns.append(highest)
    return group_ids(*columns)
