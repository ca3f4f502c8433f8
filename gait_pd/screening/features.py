"""The inputs of the characteristics models, derived from a walk's measures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gait_pd.errors import InputError
from gait_pd.measures.catalogue import CATALOGUE, CHARACTERISTICS

MEASURES = tuple(CATALOGUE)
_Z = 1.96


@dataclass(frozen=True)
class Feature:
    measure: str
    low: str  # what a low value is, in plain words
    high: str
    direction: int = 0  # 1 if Parkinson's raises it, -1 if it lowers it, 0 if that is not established
    per: str = ""  # the measure that it is divided by
    floor: float = 0.0  # if set, the feature is log(value + floor): spreads and asymmetries are skewed
    limits: tuple[float, float] = (-np.inf, np.inf)  # a value beyond them is no further evidence


def _uneven(measure: str, per: str, what: str) -> Feature:
    return Feature(measure, f"even left and right {what}", f"uneven left and right {what}", 1, per, 0.01)


def _variable(measure: str, per: str, what: str, direction: int = 1) -> Feature:
    return Feature(measure, f"steady {what}", f"variable {what}", direction, per, 0.002)


# None of these changes when a walk is played slower, so slowness alone cannot move a model that is built on them.
_OWN = {
    "step_length": Feature("step_length_statures", "short steps", "longer steps", -1),
    "swing_share": Feature("swing_time_s", "a brief swing phase", "a long swing phase", -1, "step_time_s"),
    "step_time_asymmetry": _uneven("step_time_asymmetry_s", "step_time_s", "step times"),
    "swing_asymmetry": _uneven("swing_time_asymmetry_s", "swing_time_s", "swing times"),
    "stance_asymmetry": _uneven("stance_time_asymmetry_s", "stance_time_s", "stance times"),
    "step_length_asymmetry": _uneven("step_length_asymmetry_m", "step_length_m", "step lengths"),
    "step_time_variability": _variable("step_time_variability_s", "step_time_s", "step times"),
    "swing_variability": _variable("swing_time_variability_s", "swing_time_s", "swing times"),
    "stance_variability": _variable("stance_time_variability_s", "stance_time_s", "stance times"),
    "step_length_variability": _variable("step_length_variability_m", "step_length_m", "step lengths"),
    "speed_variability": _variable("step_velocity_variability_mps", "step_velocity_mps", "speed", 0),
    "step_width": Feature("step_width_m", "narrow steps", "wide steps", per="step_length_m"),
    "step_width_variability": _variable("step_width_variability_m", "", "step widths", -1),
    "arm_swing": Feature("arm_swing_deg", "little arm swing", "free arm swing", -1, floor=2.0, limits=(3.0, 18.0)),
    "arm_swing_asymmetry": Feature("arm_swing_asymmetry_pct", "even arm swing", "uneven arm swing", 1),
    "trunk_lean": Feature("trunk_lean_deg", "an upright trunk", "a forward lean", 1),
    "knee_range": Feature("knee_range_deg", "little knee movement", "free knee movement"),
}
# Every measure also serves as it is, under its own name.
FEATURES = _OWN | {
    name: Feature(name, f"low {entry.label.lower()}", f"high {entry.label.lower()}")
    for name, entry in CATALOGUE.items()
}
GROUPS = {
    "footfalls": tuple(name for name, one in _OWN.items() if CATALOGUE[one.measure].domain != "signs"),
    "signs": ("step_length", "arm_swing", "knee_range"),
    "paper": tuple(entry.name for entry in CHARACTERISTICS),
}


def feature_names(text: str) -> list[str]:
    """The features in a list of features and groups, separated by commas."""
    words = [word.strip() for word in text.split(",")]
    if unknown := [word for word in words if word not in GROUPS and word not in FEATURES]:
        raise InputError(f"features has {unknown[0]!r}; choose from {', '.join([*GROUPS, *FEATURES])}")
    return list(dict.fromkeys(name for word in words for name in GROUPS.get(word, (word,))))


def derive(values: np.ndarray, uncertainties: np.ndarray, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """From (walks, MEASURES) arrays, the (walks, names) features and their standard errors; NaN where unknown."""
    features, errors = [], []
    for feature in (FEATURES[name] for name in names):
        column = MEASURES.index(feature.measure)
        per = values[:, MEASURES.index(feature.per)] if feature.per else np.ones(len(values))
        per = np.where(per > 0, per, np.nan)
        value, error = values[:, column] / per, np.nan_to_num(uncertainties[:, column] / per) / _Z
        value = value.clip(*feature.limits)
        if feature.floor:
            value = value.clip(0) + feature.floor
            value, error = np.log(value), np.log1p(error / value)
        features.append(value)
        errors.append(error)
    return np.transpose(features), np.transpose(errors)
