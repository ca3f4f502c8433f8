from dataclasses import fields, is_dataclass

import numpy as np
import pytest

pytest.importorskip("gait_pd.msg")

from rclpy.serialization import deserialize_message, serialize_message

from gait_pd import msg, pipeline
from gait_pd.errors import InputError
from gait_pd.items import keypoints, person, results, walk
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.simulator import simulate

ITEMS = {k for module in (keypoints, person, results, walk) for k in vars(module).values() if is_dataclass(k)}
ONLY_IN_MESSAGES = {"flow", "cadence_spm", "speed_mps", "pseudonym", "protocol"}


@pytest.mark.parametrize("kind", sorted(ITEMS - {person.Settings}, key=str), ids=lambda kind: kind.__name__)
def test_a_message_has_its_items_fields(kind):
    names = {"header" if field.name == "stamp_ns" else field.name for field in fields(kind)}
    assert set(getattr(msg, kind.__name__).get_fields_and_field_types()) - ONLY_IN_MESSAGES == names


def test_constants_agree():
    for name in ("NOBODY", "MISSING", "OBSERVED", "RECOVERED"):
        assert getattr(msg.Keypoints, name) == getattr(keypoints, name)


def plain(value):
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def test_items_cross_the_wire_unchanged():
    items, config, walker = list(simulate().items()), pipeline.Config(), person.Person(height_m=1.7, sex="f")
    segments = list(pipeline.segments(items, config, walker))
    assert any(segment.steps and segment.cycles for segment in segments)
    items[-1].stamp_ns = -1
    for item in (items[-1], *segments, *pipeline.assessments(items[:-1], config, walker)):
        message = to_message(item)
        back = from_message(type(item), deserialize_message(serialize_message(message), type(message)))
        np.testing.assert_equal(plain(back), plain(item))


def test_a_step_message_states_its_cadence_and_speed():
    message = to_message(walk.Step(0, 0, "left", 0, 0.1, 0.5, 0.5, step_length_m=0.6))
    assert (message.cadence_spm, message.speed_mps) == (120, 1.2)


def test_another_skeleton_is_refused():
    with pytest.raises(InputError, match="51 numbers"):
        from_message(keypoints.Keypoints, msg.Keypoints(points=[0.0] * 51, state=[1] * 17))
