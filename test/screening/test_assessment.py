from dataclasses import replace

import pytest

from gait_pd.document import to_document
from gait_pd.items.keypoints import NOBODY, Clip
from gait_pd.items.person import Person
from gait_pd.items.results import Classification, ClassifiedSegment
from gait_pd.items.walk import Quality, Scale, Segment, Step
from gait_pd.screening import assessment
from gait_pd.screening.assessment import LOST_END, LOST_START, AssessmentStage
from gait_pd.screening.settings import AssessmentSettings

OK = Quality("ok")


def piece(index, last=False, track=1, steps=4, quality=OK, origin_ns=0):
    strikes = [0.5 * (index * steps + n) for n in range(1, steps + 1)]
    found = tuple(Step(0, track, ("left", "right")[n % 2], t - 0.5, t - 0.4, t, 0.5) for n, t in enumerate(strikes))
    segment = Segment(index, origin_ns, track, index, last, quality, Scale(), steps=found)
    finding = Classification(0, track, "mine", "1", "parkinson", "cycle", index, index + 1, 0.05, source="./mine")
    return ClassifiedSegment(segment, (finding,))


def run(*pieces, stage=None):
    stage = stage or AssessmentStage(AssessmentSettings(), Person())
    return [walk for one in pieces for walk in stage.push(one)] + stage.flush()


def test_a_walk_is_pooled_when_it_ends():
    stage = AssessmentStage(AssessmentSettings(), Person(age_y=70))
    assert stage.push(piece(0)) == stage.push(piece(1)) == []
    assert stage.usable_steps == 8
    (walk,) = stage.push(piece(2, last=True))
    assert (len(walk.steps), walk.findings[0].samples, walk.person.age_y, stage.usable_steps) == (12, 3, 70, 0)
    assert walk.measure("cadence_spm").value == pytest.approx(120)
    assert walk.screening.label == "not_parkinsonian"
    assert stage.flush() == []


def test_splitting_the_stream_changes_no_measure():
    whole, parts = run(piece(0, last=True, steps=8)), run(piece(0), piece(1, last=True))
    assert to_document(whole[0])["measures"] == to_document(parts[0])["measures"]


@pytest.mark.parametrize(
    ("pieces", "reasons"),
    [
        ([piece(0), piece(2, last=True)], [LOST_END, LOST_START]),
        ([piece(0), piece(0, last=True)], [LOST_END, ""]),
        ([piece(1), piece(2, last=True)], [LOST_START]),
        ([piece(0), piece(1)], [LOST_END]),
        ([piece(0), piece(1, last=True, origin_ns=5)], [LOST_END, LOST_START]),
        ([piece(0, quality=replace(OK, broken="frames were lost")), piece(1, last=True)], ["frames were lost"]),
    ],
)
def test_a_broken_walk_keeps_its_measures_and_gets_no_verdict(pieces, reasons):
    walks = run(*pieces)
    assert [walk.quality.broken for walk in walks] == [walk.screening.reason for walk in walks] == reasons
    assert [walk.screening.label == "inconclusive" for walk in walks] == [bool(reason) for reason in reasons]
    assert all(walk.measure("step_time_s").value == pytest.approx(0.5) for walk in walks)


def test_two_people_are_never_pooled_even_across_an_empty_stretch():
    walks = run(piece(0, track=NOBODY, steps=0), piece(1), piece(2, track=NOBODY, steps=0), piece(3, True, track=2))
    assert [(walk.track_id, {step.track_id for step in walk.steps}) for walk in walks] == [(1, {1}), (2, {2})]


def test_a_node_can_break_only_the_walk_in_progress():
    stage = AssessmentStage(AssessmentSettings(), Person())
    stage.push(piece(0))
    stage.mark_broken("the pose node restarted")
    walks = run(piece(1, last=True), piece(0, last=True), stage=stage)
    assert [walk.screening.reason for walk in walks] == ["the pose node restarted", ""]


def test_an_endless_walk_is_handed_on_in_parts_and_no_frames_are_kept(monkeypatch):
    monkeypatch.setattr(assessment, "MAX_HELD", 10)
    stage, clip = AssessmentStage(AssessmentSettings(), Person()), Clip()
    pieces = [piece(index, last=index == 6) for index in range(7)]
    stage.push(replace(pieces[0], segment=replace(pieces[0].segment, lateral=clip)))
    assert stage._walk.latest.lateral is not clip
    walks = run(*pieces[1:], stage=stage)
    assert [(len(walk.steps), walk.quality.broken) for walk in walks] == [(8, ""), (8, ""), (8, ""), (4, "")]
