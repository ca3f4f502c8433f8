import numpy as np

from gait_pd.items.frame import Silhouette
from gait_pd.items.keypoints import Clip
from gait_pd.items.person import Person
from gait_pd.items.walk import Quality, Scale, Segment
from gait_pd.screening.history import KEPT_S, History
from gait_pd.skeleton import JOINTS


def second(index, track_id=0, last=False):
    clip = Clip(10, 10, index + np.arange(10) / 10, np.zeros((10, len(JOINTS), 3)), np.ones((10, len(JOINTS))))
    return Segment(0, 0, track_id, index, last, Quality(), Scale(), clip)


def test_it_is_bounded_and_hides_silhouettes_that_came_early():
    history = History(Person())
    for index in range(200):
        history.add(Silhouette((index + 5) * 10**9, "lateral", np.full((2, 2), index + 5)))
        history.add(second(index))
    assert history.since_s == 198.9
    assert KEPT_S <= np.ptp(history.lateral.time_s) <= KEPT_S + 1.1
    time_s, masks = history.silhouettes()
    assert time_s.tolist() == [mask[0, 0] for mask in masks] == list(range(169, 200))


def test_two_walks_are_never_mixed_even_if_a_segment_was_lost():
    history = History(Person())
    for segment, frames in ((second(0), 10), (second(1), 20), (second(2, 1, last=True), 10), (second(3, 1), 10)):
        history.add(segment)
        assert len(history.lateral) == frames
