import numpy as np
import pytest
from simulated_tug import simulate_sit_to_stands, simulate_tug

pytest.importorskip("sklearn")

from gait_pd.items.keypoints import Clip
from gait_pd.items.person import Person
from gait_pd.pipeline import Config, assessments
from gait_pd.screening.kinds import find_kind
from gait_pd.screening.settings import ClassifierSettings
from gait_pd.sources.keypoint_file import write_keypoint_file
from gait_pd.training.cohort import load_dataset
from gait_pd.training.episodes import only_episode
from gait_pd.training.fitting import cross_validate


def findings(model):
    config = Config(classifier=ClassifierSettings(models=model))
    (assessment,) = assessments(simulate_tug()[0].keypoints(), config, Person())
    return {finding.task: finding for finding in assessment.findings}


def test_the_duration_of_a_cut_turn_does_not_follow_its_margins():
    clip = Clip.of(list(simulate_tug()[0].keypoints()), 0)
    turns = [only_episode(clip.between(7.5 - margin_s, 10 + margin_s), "turn")[1] for margin_s in (0.2, 1.0)]
    assert np.ptp([turn.end_s - turn.start_s for turn in turns]) < 0.1


def test_slow_rises_are_learnt_from_whole_recordings_and_from_cut_ones(tmp_path):
    rows = ["subject,recording,activity,medication,updrs_3_9"]
    for number in range(8):
        slow, cut = number % 2, number < 4
        simulation = simulate_sit_to_stands(2, rise_s=1.5 + 1.5 * slow + 0.03 * number, seed=number)
        write_keypoint_file(tmp_path / f"{number}.npz", simulation.keypoints())
        rows.append(f"{number},{number}.npz,{'sit_to_stand' * cut},{'off' if slow else 'on'},{2 * slow}")
    (tmp_path / "cohort.csv").write_text("\n".join(rows))
    options = find_kind("episode_kinematics").Options(penalty=1.0)
    data = load_dataset(tmp_path / "cohort.csv", "episode_kinematics", options)
    assert len(data) == 4 * 1 + 4 * 2
    predictions = cross_validate("episode_kinematics", options, data, folds=4)
    np.testing.assert_array_equal(predictions["medication_off"] > 0.5, data.labels["medication_off"])
    np.testing.assert_allclose(predictions["severity"], data.labels["severity"], atol=0.5)


@pytest.mark.parametrize("model", ["ms_tatnet", "episode_kinematics"])
def test_the_shipped_models_answer_for_a_walks_episodes(model):
    found = findings(model)
    assert {task: finding.samples for task, finding in found.items()} == {
        "parkinson": 3,
        "medication_off": 3,
        "pushes_up": 1,
        "severity": 1,
    }
    assert 0 < found["medication_off"].probability < 1


def test_the_shipped_movinet_streams_a_walks_clips():
    found = findings("movinet_skeleton")["parkinson"]
    assert (found.unit, found.simulated) == ("clip", False)
    assert found.probability == 0  # the share of clips that vote yes for a healthy walker
