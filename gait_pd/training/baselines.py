"""Linear models on what a gait model must beat: speed, age, and the way a recording was made."""

from collections.abc import Sequence
from math import nan

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gait_pd.items.keypoints import Clip
from gait_pd.skeleton import pair
from gait_pd.training.dataset import Dataset, even_weights
from gait_pd.training.folds import Fold
from gait_pd.training.tasks import Task

_PARTS = {"shoulder": pair("shoulder"), "wrist": pair("wrist"), "hip": pair("hip"), "ankle": pair("ankle")}
_RECORDING = "frame_rate_hz", "image_height", "top", "bottom", "middle", *(f"{part}_confidence" for part in _PARTS)
BASELINES = {"speed": ("speed", "speed_mps"), "age": ("age_y",), "recording": _RECORDING}


def recording_features(clip: Clip) -> dict[str, float]:
    """The frame rate, the framing and the pose network's confidence, none of which is gait."""
    points = clip.points[clip.state.any(axis=1)]
    if len(points) < 2:
        return dict.fromkeys(_RECORDING, nan)
    x, y = points[..., 0] / clip.image_width, points[..., 1] / clip.image_height
    values = (
        1 / np.median(np.diff(clip.time_s)),
        clip.image_height,
        np.median(np.nanmin(y, axis=1)),
        np.median(np.nanmax(y, axis=1)),
        np.nanmedian(x),
        *(np.nan_to_num(points[:, joints, 2]).mean() for joints in _PARTS.values()),
    )
    return {name: round(float(value), 3) for name, value in zip(_RECORDING, values, strict=True)}


def baseline(data: Dataset, task: Task, columns: Sequence[str], folds: Sequence[Fold]) -> np.ndarray:
    """Out-of-fold predictions from `columns` alone, a model for each unit; NaN where none of them is known."""
    features = np.transpose([data.number(column) for column in columns])
    labels, units, result = data.labels[task.name], data.text("unit"), np.full(len(data), nan)
    for unit in set(units):
        usable = np.isfinite(features).any(axis=1) & np.isfinite(labels) & (units == unit)
        for train, test in ((train[usable[train]], test[usable[test]]) for train, test in folds):
            if not len(test) or len(set(labels[train])) < 2:
                continue
            last = Ridge() if task.graded else LogisticRegression()
            model = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), last)
            subjects = data.info["subject"][train]
            weights = len(set(subjects)) * even_weights(subjects, labels[train] * (not task.graded))
            model.fit(features[train], labels[train], **{f"{model.steps[-1][0]}__sample_weight": weights})
            result[test] = model.predict(features[test]) if task.graded else model.predict_proba(features[test])[:, 1]
    return result
