"""The kinds of model: one module each, which turns a walk into the model's inputs, live and in training alike.

docs/training.md lists what such a module, and its twin in `gait_pd.training.kinds`, provides.
"""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from gait_pd.errors import InputError


@cache
def kind_names() -> tuple[str, ...]:
    return tuple(sorted(module.name for module in pkgutil.iter_modules(__path__)))


def find_kind(name: str) -> ModuleType:
    if name not in kind_names():
        raise InputError(f"the kind of model is {name!r}; choose from {', '.join(kind_names())}")
    return import_module(f"{__name__}.{name}")


def needs_silhouettes(kind: str, options: object) -> bool:
    module = find_kind(kind)
    return hasattr(module, "needs_silhouettes") and module.needs_silhouettes(options)
