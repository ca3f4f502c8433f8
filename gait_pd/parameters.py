"""Parameter declarations, from which validation, ROS parameters and the reference page derive."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from gait_pd.errors import InputError

T = TypeVar("T", bool, int, float, str)
S = TypeVar("S", bound="Settings")


@dataclass(frozen=True)
class Declaration:
    """One parameter. Its type is that of its default, which is valid even outside `limits`, to mean "not set"."""

    default: bool | int | float | str
    description: str
    unit: str = ""
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    def check(self, name: str, value: Any) -> None:
        kind = type(self.default)
        allowed = (int, float) if kind is float else kind
        if not isinstance(value, allowed) or isinstance(value, bool) != (kind is bool):
            wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
            raise InputError(f"{name} is {value!r}; it must be {wanted}")
        if value == self.default:
            return
        if self.choices and value not in self.choices:
            raise InputError(f"{name} is {value!r}; choose from {', '.join(filter(None, self.choices))}")
        if self.limits and not self.limits[0] <= float(value) <= self.limits[1]:  # type: ignore[arg-type]
            low, high = self.limits
            raise InputError(f"{name} is {value!r}; it must be from {low:g} to {high:g} {self.unit}".rstrip())


def parameter(
    default: T,
    description: str,
    unit: str = "",
    limits: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> T:
    """Declare a field of a `Settings` dataclass."""
    return field(default=default, metadata={"declaration": Declaration(default, description, unit, limits, choices)})


@dataclass(frozen=True)
class Settings:
    """Base of frozen dataclasses whose fields are all made by `parameter`. A bad value fails by name."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            declaration.check(name, getattr(self, name))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {f.name: f.metadata["declaration"] for f in fields(cls)}

    def updated(self: S, values: Mapping[str, Any]) -> S:
        """A copy with `values` in place. An unknown name is an error."""
        known = self.declarations()
        for name in values:
            if name not in known:
                raise InputError(f"unknown parameter {name!r}; choose from {', '.join(known)}")
        return replace(self, **values)
