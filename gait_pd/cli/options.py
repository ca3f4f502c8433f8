"""The options that several commands share."""

import json
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from importlib.util import find_spec
from pathlib import Path

from gait_pd.errors import InputError
from gait_pd.items.person import Person, height_in_metres
from gait_pd.parameters import S
from gait_pd.pipeline import Config
from gait_pd.sources.points import FRAME_RATES_HZ

_PERSON = {
    "--height": "height_m",
    "--age": "age_y",
    "--sex": "sex",
    "--weight": "weight_kg",
    "--shoe-size": "shoe_size_eu",
    "--aid": "walking_aid",
    "--medication": "medication",
    "--fell-last-year": "fell_last_year",
    "--froze-last-month": "froze_last_month",
}


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--fps", type=_frame_rate, default=0.0, help="frame rate, for files without times")
    parser.add_argument("--image-size", type=_size, metavar="WxH", help="for keypoint files that do not state it")
    parser.add_argument("--topic", default="", help="the bag's lateral topic, if there is a choice")


def add_set_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NODE.NAME=VALUE",
        help="change a parameter, such as pose.backend=yolo; docs/reference.md lists them",
    )


def add_person_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the walker (all optional)")
    for option, name in _PERSON.items():
        declared = Person.declarations()[name]
        text = declared.description.partition(";")[0].lower().replace("parkinson", "Parkinson")
        if declared.choices:
            group.add_argument(option, dest=name, type=str.lower, choices=declared.choices[1:], help=text)
        else:
            unit = {"m": "METRES", "": "SIZE"}.get(declared.unit, declared.unit.upper())
            group.add_argument(option, dest=name, type=_height if unit == "METRES" else float, metavar=unit, help=text)


def person_of(args: Namespace) -> Person:
    given = {name: value for name in _PERSON.values() if (value := getattr(args, name)) is not None}
    if zero := next((name for name, value in given.items() if value == 0), None):
        raise InputError(f"{zero} is 0; leave the option out if it is unknown")
    return Person(**given)


def config_of(changes: Iterable[str]) -> Config:
    """The default settings with each NODE.NAME=VALUE applied."""
    config, nodes = Config(), [f.name for f in fields(Config)]
    for change in changes:
        match = re.fullmatch(r"(\w+)\.(\w+)=(.*)", change)
        if not match or match[1] not in nodes:
            raise InputError(f"--set {change}: write NODE.NAME=VALUE, where NODE is one of {', '.join(nodes)}")
        node, name, value = match.groups()
        config = replace(config, **{node: changed(getattr(config, node), name, value)})
    return config


def changed(settings: S, name: str, text: str) -> S:
    """The settings with one value replaced by what was typed."""
    try:
        value = text if isinstance(getattr(settings, name, ""), str) else json.loads(text.lower())
    except ValueError:
        raise InputError(f"--set {name}={text}: the value must be a number, true or false") from None
    return settings.updated({name: value})


def needs_ros(command: str) -> None:
    if not (find_spec("rclpy") and find_spec("gait_pd.msg")):
        raise InputError(f"this install has no ROS 2, which {command} needs; gait-pd analyze works without it")


def check_not_input(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    sources = [path for path in inputs if path and path.exists()]
    for output in outputs:
        if output.exists() and any(output.samefile(source) for source in sources):
            raise InputError(f"{output} is an input, and would be overwritten; choose another place for the output")


def _height(text: str) -> float:
    match = re.fullmatch(r"\s*(\d+(?:[.,]\d*)?)\s*(c?m)?\s*", text.lower())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a height in metres or centimetres")
    value = float(match[1].replace(",", "."))
    return {"m": value, "cm": value / 100}.get(match[2], height_in_metres(value))


def _frame_rate(text: str) -> float:
    low, high = FRAME_RATES_HZ
    if not re.fullmatch(r"\d+(\.\d*)?", text) or not low <= float(text) <= high:
        raise ArgumentTypeError(f"{text!r} is not a frame rate from {low} to {high}")
    return float(text)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d{1,3})[xX,]([1-9]\d{1,3})", text)
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a size such as 1920x1080")
    return int(match[1]), int(match[2])
