"""Items to messages and back. A message has its item's fields, with `stamp_ns` as `header.stamp`."""

import array
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from gait_pd import msg
from gait_pd.errors import InputError
from gait_pd.items.keypoints import Clip, Keypoints
from gait_pd.skeleton import JOINTS

T = TypeVar("T")
_TYPECODES = {"sequence<float>": "f", "sequence<double>": "d", "sequence<uint8>": "B"}
_SHAPES = {
    (Keypoints, "points"): (len(JOINTS), 3),
    (Keypoints, "state"): (len(JOINTS),),
    (Clip, "points"): (-1, len(JOINTS), 3),
    (Clip, "state"): (-1, len(JOINTS)),
}


def to_message(item: Any) -> Any:
    kind: Any = type(item)
    message = getattr(msg, kind.__name__)()
    for name, convert in _writers(kind):
        setattr(message, name, convert(getattr(item, name)))
    if hasattr(item, "stamp_ns"):
        set_stamp(message, item.stamp_ns)
    return message


def from_message(kind: type[T], message: Any) -> T:
    values = {name: convert(getattr(message, name)) for name, convert in _readers(cast(Any, kind))}
    if hasattr(message, "header"):
        values["stamp_ns"] = stamp_ns(message)
    return kind(**values)


def stamp_ns(message: Any) -> int:
    stamp = message.header.stamp
    return stamp.sec * 10**9 + stamp.nanosec


def set_stamp(message: Any, nanoseconds: int) -> Any:
    stamp = message.header.stamp
    stamp.sec, stamp.nanosec = divmod(int(nanoseconds), 10**9)
    return message


@cache
def _writers(kind: type) -> list[tuple[str, Callable[[Any], Any]]]:
    """For each field of the message that the item has, as a field or a property, what gives it its ROS type."""
    fields = getattr(msg, kind.__name__).get_fields_and_field_types()
    hints = get_type_hints(kind)
    return [(name, _writer(ros_type)) for name, ros_type in fields.items() if name in hints or hasattr(kind, name)]


def _writer(ros_type: str) -> Callable[[Any], Any]:
    if code := _TYPECODES.get(ros_type):  # rclpy takes an array.array without checking each number
        return lambda values: array.array(code, np.asarray(values, code).tobytes())
    if ros_type.startswith("sequence<"):
        each = _writer(ros_type[len("sequence<") : -1])
        return lambda values: [each(value) for value in values]
    plain: dict[str, Callable[[Any], Any]] = {"string": str, "boolean": bool, "double": float}
    return to_message if "/" in ros_type else plain.get(ros_type, int)


@cache
def _readers(kind: type) -> list[tuple[str, Callable[[Any], Any]]]:
    hints = get_type_hints(kind)
    return [(name, _reader(hint, kind, name)) for name, hint in hints.items() if name != "stamp_ns"]


def _reader(hint: Any, kind: type, name: str) -> Callable[[Any], Any]:
    if hint is np.ndarray:
        return lambda values: _shaped(values, _SHAPES.get((kind, name), (-1,)), name)
    if get_origin(hint) is tuple:
        each = _reader(get_args(hint)[0], kind, name)
        return lambda values: tuple(map(each, values))
    return (lambda value: from_message(hint, value)) if is_dataclass(hint) else (lambda value: value)  # type: ignore[arg-type]


def _shaped(values: array.array, shape: tuple[int, ...], name: str) -> np.ndarray:
    try:
        return np.array(values).reshape(shape)
    except ValueError:
        raise InputError(f"`{name}` holds {len(values)} numbers, which do not fit {len(JOINTS)} joints") from None
