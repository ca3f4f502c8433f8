"""How each kind of model is trained: one module for each in `gait_pd.screening.kinds`, of the same name."""

from importlib import import_module
from types import ModuleType

from gait_pd.screening.kinds import find_kind


def find_recipe(name: str) -> ModuleType:
    find_kind(name)
    return import_module(f"{__name__}.{name}")
