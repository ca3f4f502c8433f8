import json
from dataclasses import replace
from math import isnan

import pytest

from gait_pd.items.person import Person
from gait_pd.items.results import Assessment, Classification, Measure
from gait_pd.items.walk import Step
from gait_pd.pipeline import Config, assessments
from gait_pd.screening.bundle import load_bundle
from gait_pd.screening.rules import CLEARED, FLAGGED, INCONCLUSIVE, RULES, shipped_rules
from gait_pd.screening.settings import DEFAULT_MODELS, AssessmentSettings
from gait_pd.screening.verdict import UNLIKE, screen
from gait_pd.simulator import HEALTHY, RUNNER, SHUFFLING, simulate
from gait_pd.skeleton import COCO
from gait_pd.sources.recording import read_recording

STEP = Step(0, 0, "left", 0, 0.1, 0.5, 0.5)
LENGTH = Measure("step_length_statures", 0.3)


def finding(source, probability, **more):
    return Classification(0, 0, source, "1", "parkinson", "walk", 0, 1, probability, source=source, **more)


def defaults(probability, **more):
    return [finding(name, probability, **more) for name in DEFAULT_MODELS]


def verdict(findings, status="ok", steps=(STEP,) * 6, measures=(LENGTH,), **person):
    walk = Assessment(0, 0, 0, status, Person(**person), steps, measures=measures, findings=tuple(findings))
    return screen(walk, AssessmentSettings())


def test_the_rules_were_fitted_to_the_bundles_that_ship():
    versions = {name: load_bundle(name).version for name in DEFAULT_MODELS}
    assert json.loads(RULES.read_text())["fitted_to"] == versions, "run python -m gait_pd.training.defaults"
    assert not any(load_bundle(name).simulated for name in DEFAULT_MODELS)


def test_the_default_models_speak_as_one():
    assert [verdict(defaults(p)).label for p in (0.01, 0.5, 0.97)] == [CLEARED, INCONCLUSIVE, FLAGGED]
    flag, rule = verdict(defaults(0.97, drivers=("short steps",))), shipped_rules()[0]
    assert (flag.sensitivity, flag.specificity) == (rule.sensitivity, rule.specificity)
    assert (flag.drivers, flag.models) == (("short steps",), tuple(f"{name}@1" for name in DEFAULT_MODELS))


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"status": "nobody"}, "nobody"),
        ({"status": "running"}, "ran"),
        ({"status": "frontal_view"}, "side"),
        ({"steps": (STEP,) * 3 + (replace(STEP, excluded="turning"),) * 5}, "has 3"),
        ({"steps": (replace(STEP, recovered_share=0.5),) * 6}, "hidden"),
        ({"measures": ()}, "length"),
        ({"measures": (LENGTH, Measure("arm_carry_deg", 35.0))}, "hands"),
        ({"measures": (LENGTH, Measure("step_velocity_statures_ps", 1.8))}, "frame rate"),
        ({"walking_aid": "frame"}, "frame"),
        ({"age_y": 9}, "adults"),
    ],
)
def test_it_abstains_with_a_reason_and_no_number(change, word):
    found = verdict(defaults(0.97), **change)
    assert found.label == INCONCLUSIVE and word in found.reason and isnan(found.probability)


def test_a_few_clips_that_agree_are_not_certainty():
    few, many = (verdict([replace(finding("./mine", 0.0, samples=votes), unit="clip")]) for votes in (2, 18))
    assert (few.label, few.probability) == (INCONCLUSIVE, pytest.approx(0.25))
    assert (many.label, many.probability) == (CLEARED, pytest.approx(0.05))


def test_it_abstains_on_a_walk_unlike_the_training_data_and_without_models():
    assert verdict(defaults(0.97, novelty=1.5)).reason == verdict([finding("./mine", 0.9, novelty=2)]).reason == UNLIKE
    assert "no model" in verdict([]).reason


def test_age_and_sex_move_nothing():
    assert verdict(defaults(0.6), age_y=95, sex="m") == verdict(defaults(0.6), age_y=30, sex="f")


def test_the_footfalls_can_keep_a_walk_from_being_cleared():
    def label(probability, *measures):
        findings = [*defaults(0.002)[:2], finding("characteristics", probability)]
        return verdict(findings, measures=(LENGTH, *measures)).label

    long_walk = Measure("step_time_variability_s", 0.03)
    assert [label(0.7), label(0.9)] == [label(0.4, long_walk), label(0.7, long_walk)] == [CLEARED, INCONCLUSIVE]


def test_a_user_s_bundle_speaks_by_its_own_calibration():
    assert [verdict([finding("./signs", p)]).label for p in (0.15, 0.7, 0.85)] == [CLEARED, INCONCLUSIVE, FLAGGED]
    flag = verdict([finding("./mine", 0.9, sensitivity=0.6, specificity=0.95)], walking_aid="stick")
    assert (flag.label, flag.sensitivity, flag.specificity) == (FLAGGED, 0.6, 0.95)


def test_beside_the_defaults_it_must_not_be_contradicted():
    assert verdict([*defaults(0.01), finding("./mine", 0.95)]).reason == "the models disagree"
    both = verdict([*defaults(0.97), finding("./mine", 0.6)])
    assert both.label == FLAGGED and len(both.models) == 4 and isnan(both.sensitivity)


def test_a_simulated_model_says_so_and_never_outvotes_a_real_one():
    toy = finding("./toy", 0.99, simulated=True)
    assert verdict([toy]).simulated and verdict([toy], status="running").simulated
    assert verdict([*defaults(0.01), toy]) == verdict(defaults(0.01))


SLOW = replace(HEALTHY, cadence_spm=90, step_length_m=0.54, double_support_share=0.32, arm_swing_deg=(20, 20))


@pytest.mark.parametrize(
    ("walker", "labels"),
    [
        (HEALTHY, {CLEARED}),
        (SLOW, {CLEARED, INCONCLUSIVE}),
        (replace(HEALTHY, arm_swing_deg=(0, 0)), {CLEARED, INCONCLUSIVE}),
        (replace(SHUFFLING, step_length_m=0.22), {FLAGGED, INCONCLUSIVE}),
        (RUNNER, {INCONCLUSIVE}),
    ],
)
def test_frame_rate_and_skeleton_leave_the_label(walker, labels):
    for fps, joints in ((60, {}), (15, {"joints": COCO})):
        (walk,) = assessments(simulate(walker, passes=1, fps=fps).keypoints(**joints), Config(), Person())
        assert walk.screening.label in labels


def test_motion_capture_of_people_whom_no_default_model_learnt_from(data):
    for path in sorted((data / "walks").glob("*/lateral.npz"))[-6:]:
        walk = max(assessments(read_recording(path), Config(), Person()), key=lambda walk: len(walk.steps))
        assert (walk.screening.label == FLAGGED) == ("_pd_" in path.parent.name), path.parent.name
