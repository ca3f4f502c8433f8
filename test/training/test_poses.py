from dataclasses import fields, replace

import numpy as np
import pytest

from gait_pd.items.camera import Odometry
from gait_pd.items.frame import Silhouette
from gait_pd.pipeline import Config
from gait_pd.pose.settings import PoseSettings
from gait_pd.simulator import simulate
from gait_pd.sources.recording import Inputs, Recording
from gait_pd.training import poses


@pytest.fixture
def film(monkeypatch, tmp_path):
    """A video's items as the pose stage would leave them, a function that asks for them, and a count of its runs."""
    items = list(simulate(passes=1, pass_length_m=2).items())
    items[0] = replace(items[0], translation=None, rotation_xyzw=None)
    items[5:5] = [Odometry(2**60 + 1, 1.0, 2.0, 0.5), Silhouette(7, "lateral", np.eye(8, dtype=np.uint8))]
    runs = []
    monkeypatch.setattr(poses, "read_inputs", lambda _: Recording(items.__iter__, 1, (), True, notes=["cut short"]))
    monkeypatch.setattr(poses, "with_poses", lambda recording, config: runs.append(config) or recording)
    (tmp_path / "walk.mp4").write_bytes(b"first")
    return (
        items,
        lambda config=None: poses.posed(Inputs(tmp_path / "walk.mp4"), config or Config(), tmp_path / "c"),
        runs,
    )


def test_poses_are_found_once_and_come_back_exactly(film, tmp_path):
    items, posed, runs = film
    posed()
    again, notes = posed()
    assert (len(runs), notes) == (1, ["cut short"])
    for found, item in zip(again, items, strict=True):
        for name in (field.name for field in fields(item)):
            assert type(getattr(found, name)) is type(getattr(item, name))
            np.testing.assert_array_equal(getattr(found, name), getattr(item, name))
    assert [path.stat().st_mode & 0o077 for path in (tmp_path / "c").iterdir()] == [0]


def test_a_damaged_entry_another_video_or_another_back_end_is_found_afresh(film, tmp_path):
    _, posed, runs = film
    posed()
    next((tmp_path / "c").iterdir()).write_bytes(b"PK\x03\x04")
    posed()
    (tmp_path / "walk.mp4").write_bytes(b"other")
    posed()
    posed(Config(pose=PoseSettings(backend="yolo")))
    assert len(runs) == 4
