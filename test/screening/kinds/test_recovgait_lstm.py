from dataclasses import replace

import numpy as np
from occlusions import hidden, walk

from gait_pd.items.keypoints import Clip
from gait_pd.items.person import Person
from gait_pd.pipeline import Config, assessments
from gait_pd.recovery.gaps import PARTS
from gait_pd.screening.kinds.recovgait_lstm import Options, pose_of
from gait_pd.screening.settings import ClassifierSettings
from gait_pd.simulator import PARKINSONIAN
from gait_pd.skeleton import MIRROR


def test_a_pose_does_not_depend_on_direction_size_or_place():
    clip = Clip.of(walk(), 0)
    other = replace(clip, points=clip.points[:, MIRROR] * [-0.5, 0.5, 1] + [1500, 40, 0])
    pose = pose_of(clip, 3.0, 1, Options())
    assert pose.shape == (50, 12, 2)
    np.testing.assert_allclose(pose_of(other, 3.0, -1, Options()), pose, atol=1e-4)


def test_hidden_points_are_zeros():
    pose = pose_of(Clip.of(hidden(walk(), slice(71, 100), PARTS["legs"]), 0), 3.0, 1, Options(head=True))
    assert not pose[30:, 13:].any()
    assert pose[:29, 13:].all()


def test_the_shipped_bundle_runs_in_the_pipeline():
    config = Config(classifier=ClassifierSettings(models="recovgait_lstm"))
    (result,) = assessments(walk(PARKINSONIAN), config, Person())
    (finding,) = result.findings
    assert finding.model == "recovgait_lstm"
    assert 0 < finding.probability < 1
