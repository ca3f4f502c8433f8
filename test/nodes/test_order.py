import numpy as np
import pytest

from gait_pd.items.keypoints import FRONTAL, LATERAL, Keypoints
from gait_pd.nodes.order import MAX_HELD, End, InOrder, ViewMerger

MS = 10**6


def ordered(stamps_ms):
    order = InOrder()
    return [item for stamp in stamps_ms for item in order.push(stamp * MS, stamp)], order.late


def test_late_and_repeated_stamps_are_dropped():
    assert ordered([0, 66, 33, 66, 100]) == ([0, 66, 100], 2)


def test_one_stale_stamp_is_no_jump():
    assert ordered([5000, 10, 5033]) == ([5000, 5033], 1)


def test_a_loop_ends_the_stream_and_loses_nothing():
    assert ordered([5000, 10, 43, 76]) == ([5000, End(), 10, 43, 76], 0)


def frames(view, count, start_ms=0):
    return [Keypoints((start_ms + 33 * i) * MS, view, 0, 1, 1, None, None) for i in range(count)]


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_arrival_changes_nothing(seed):
    lanes = {
        view: [*frames(view, 50, start), End(), *frames(view, 20, start), End()]
        for view, start in ((LATERAL, 0), (FRONTAL, 10))
    }
    expected = [item for pair in zip(*lanes.values(), strict=True) for item in (pair[:1] if pair[0] == End() else pair)]
    merger, merged = ViewMerger(60, expect_frontal=True), []
    for view in np.random.default_rng(seed).permutation([LATERAL, FRONTAL] * 72):
        merged += merger.push(view, lanes[view].pop(0))
    assert merged == expected


def test_the_lateral_view_goes_on_alone_and_the_frontal_one_can_come_back():
    merger, lateral = ViewMerger(1, expect_frontal=True), frames(LATERAL, 41)
    released = [merger.push(LATERAL, frame) for frame in lateral[:40]]
    assert not any(released[:30]) and [frame for part in released for frame in part] == lateral[:40]
    assert not merger.expect_frontal
    (back,) = frames(FRONTAL, 1, 33 * 40 - 1)
    assert merger.push(FRONTAL, back) + merger.push(LATERAL, lateral[40]) == [back]


def test_a_frontal_fault_does_not_end_the_stream():
    merger, (frame,) = ViewMerger(60, expect_frontal=True), frames(LATERAL, 1)
    assert merger.push(LATERAL, frame) + merger.push(FRONTAL, End("unplugged")) == [frame]


def test_a_frontal_view_alone_is_held_in_bounded_memory():
    merger = ViewMerger(60, expect_frontal=True)
    for frame in frames(FRONTAL, 2 * MAX_HELD):
        merger.push(FRONTAL, frame)
    assert len(merger.push(LATERAL, End()) + merger.give_up_on_frontal()) == MAX_HELD + 1
