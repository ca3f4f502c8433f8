import numpy as np
import pytest

from gait_pd.items.person import Person
from gait_pd.pipeline import Config, segments
from gait_pd.screening.classifier import ClassifierStage, model_names
from gait_pd.screening.settings import DEFAULT_MODELS, ClassifierSettings
from gait_pd.simulator import simulate


@pytest.fixture(scope="module")
def walk():
    return list(segments(simulate().keypoints(start_ns=10**18, track_id=4), Config(), Person()))


def classify(stage, walk):
    return [out for segment in walk for out in stage.push(segment)] + stage.flush()


def test_each_cycle_is_classified_once_at_an_image_s_stamp(walk):
    stage = ClassifierStage(ClassifierSettings(models="cmsa_net"), Person())
    found = [one for out in classify(stage, walk) for one in out.classifications]
    cycles = [cycle for segment in walk for cycle in segment.cycles]
    assert [(one.start_s, one.end_s) for one in found] == [(cycle.start_s, cycle.end_s) for cycle in cycles] != []
    stamps = {10**18 + round(time_s * 1e9) for segment in walk for time_s in segment.lateral.time_s}
    assert all(one.stamp_ns in stamps and (one.track_id, one.source) == (4, "cmsa_net") for one in found)
    assert np.isfinite([(one.probability, one.novelty, one.sensitivity) for one in found]).all()
    again = [one.probability for out in classify(stage, walk) for one in out.classifications]
    assert again == [one.probability for one in found]
    assert not stage.needs_silhouettes


def test_without_models_segments_pass_through(walk):
    found = classify(ClassifierStage(ClassifierSettings(models="none"), Person()), walk)
    assert [(out.segment, out.classifications) for out in found] == [(segment, ()) for segment in walk]


def test_default_stands_for_the_shipped_choice():
    assert model_names("default, ./mine,default,") == [*DEFAULT_MODELS, "./mine"]
