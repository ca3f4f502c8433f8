"""An assessment as a JSON document, and back."""

import math
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from gait_pd.errors import InputError
from gait_pd.items.results import Assessment

FORMAT_VERSION = 1
_hints = cache(get_type_hints)


def to_document(assessment: Assessment) -> dict[str, Any]:
    """Plain data for `json.dumps`. Unknown numbers and absent texts become null."""
    document = {"format_version": FORMAT_VERSION, "status": assessment.status, **_plain(assessment)}
    document["measures"] = {measure.pop("name"): measure for measure in document["measures"]}
    document["person"] = {name: value or None for name, value in document["person"].items()}
    return document


def from_document(document: dict[str, Any]) -> Assessment:
    if document.get("format_version") != FORMAT_VERSION:
        found = document.get("format_version")
        raise InputError(f"the assessment has format version {found}, and this gait_pd reads {FORMAT_VERSION}")
    measures = [{"name": name, **measure} for name, measure in document["measures"].items()]
    person = {name: value for name, value in document["person"].items() if value is not None}
    return _typed(Assessment, {**document, "measures": measures, "person": person})


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return round(float(value), 6) if math.isfinite(value) else None
    if isinstance(value, str):
        return value or None
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {f.name: _plain(getattr(value, f.name)) for f in fields(value)}
    return _plain(value.item()) if hasattr(value, "item") else value  # NumPy scalars


def _typed(kind: Any, value: Any) -> Any:
    if value is None:
        return math.nan if kind is float else ""
    if get_origin(kind) is tuple:
        return tuple(_typed(get_args(kind)[0], item) for item in value)
    if isinstance(value, dict):
        return kind(**{name: _typed(hint, value[name]) for name, hint in _hints(kind).items() if name in value})
    return value
