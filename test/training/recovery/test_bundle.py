import numpy as np
import pytest

pytest.importorskip("torch")

from occlusions import LEGS, hidden, misses, recovered, walk

from gait_pd.errors import InputError
from gait_pd.items.keypoints import RECOVERED, Clip
from gait_pd.recovery.gaps import PARTS
from gait_pd.simulator import PARKINSONIAN
from gait_pd.sources.keypoint_file import write_keypoint_file
from gait_pd.training.recovery.bundle import Options, train
from gait_pd.training.recovery.examples import Walk, occluded_batch


def test_a_trained_folder_loads_into_the_stage_and_a_bad_file_is_skipped(tmp_path, capsys):
    true = walk()
    write_keypoint_file(tmp_path / "a.npz", true)
    (tmp_path / "b.npz").write_text("broken")
    (tmp_path / "cohort.csv").write_text("subject,lateral\na,a.npz\nb,b.npz\n")
    train(tmp_path / "cohort.csv", tmp_path / "model", Options(steps=4))
    assert "skipped b.npz" in capsys.readouterr().err
    for method in "network", "gated":
        result = recovered(hidden(true, slice(60, 70), LEGS), method=method, model=str(tmp_path / "model"))
        assert (result.state[60:70, LEGS] == RECOVERED).all()
        assert misses(result, true)[60:70, PARTS["legs"]].mean() < 0.3
    with pytest.raises(InputError, match="is not a recovery model"):
        train(tmp_path / "cohort.csv", tmp_path, Options(steps=4))


def test_examples_are_seeded_and_do_not_show_the_answers():
    walks = [Walk.of(Clip.of(walk(PARKINSONIAN), 0))]
    batch, again = (occluded_batch(walks, 16, np.random.default_rng(1)) for _ in range(2))
    assert all(np.array_equal(batch[name], again[name]) for name in batch)
    asked, shown = batch["weight"] == 1, batch["body"][..., 2] == 1
    distances = np.linalg.norm(batch["body"][..., :2] - batch["truth"], axis=-1)
    assert not (asked & shown).any()
    assert distances[shown].max() < 1e-6 < 0.02 < distances[asked].mean()
