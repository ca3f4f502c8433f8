"""Testing a trained bundle on another cohort."""

import sys

import numpy as np
from tqdm import trange

from gait_pd.errors import InputError
from gait_pd.screening.bundle import Bundle
from gait_pd.screening.history import Arrays
from gait_pd.training.card import SIMULATED
from gait_pd.training.dataset import Dataset, take
from gait_pd.training.evaluation import Figures, evaluate
from gait_pd.training.kinds import find_recipe

_BATCH = 16


def assess_bundle(bundle: Bundle, data: Dataset, prevalence: float) -> tuple[Dataset, Arrays, Figures]:
    """The part of `data` that was tested, its predictions and their figures.

    Anyone with a recording that the bundle was trained on is left out.
    """
    seen = np.unique(data.info["subject"][np.isin(data.text("digest"), list(bundle.trained_on))])
    data = data[~np.isin(data.info["subject"], seen)]
    if not len(data):
        raise InputError(f"{bundle.name} was trained on all of these people; cross-validate with --model {bundle.kind}")
    if len(seen):
        print(f"left out {len(seen)} people that {bundle.name} was trained on", file=sys.stderr)
    starts = trange(0, len(data), _BATCH, desc="Predicting", unit="batch", leave=False, disable=None)
    parts = [bundle.predict(take(data.inputs, slice(start, start + _BATCH))) for start in starts]
    names = [*(task.name for task in bundle.tasks), "novelty"]
    predictions = {name: np.concatenate([part[name] for part in parts]) for name in names}
    tasks = evaluate(data, predictions, find_recipe(bundle.kind).tasks(bundle.options), prevalence)
    if not tasks:
        raise InputError(f"the cohort has no label for what {bundle.name} predicts: {', '.join(names[:-1])}")
    protocol = f"The bundle {bundle.version}, as trained. {SIMULATED * bundle.simulated}".strip()
    return data, predictions, {"protocol": protocol, "skipped": data.skipped, "tasks": tasks}
