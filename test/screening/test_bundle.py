import json
import shutil

import numpy as np
import pytest

from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.screening.bundle import SHIPPED, load_bundle, shipped_names
from gait_pd.screening.classifier import ClassifierStage
from gait_pd.screening.settings import DEFAULT_MODELS, ClassifierSettings


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "cmsa_net", tmp_path / "ours")


def edit(folder, **changes):
    (folder / "bundle.json").write_text(json.dumps(json.loads((folder / "bundle.json").read_text()) | changes))


@pytest.mark.parametrize("name", shipped_names())
def test_every_shipped_bundle_loads_has_a_card_and_names_no_folder(name):
    bundle = load_bundle(name)
    assert not (bundle.simulated and name in DEFAULT_MODELS)
    assert (bundle.folder / "card.md").read_text().startswith("# ")
    assert not any(b"site-packages" in path.read_bytes() for path in bundle.folder.iterdir())


def test_the_version_follows_the_contents(folder):
    assert (load_bundle(folder).name, load_bundle(folder).version) == ("ours", load_bundle("cmsa_net").version)
    edit(folder, tasks=[{"name": "parkinson", "slope": 2.0}])
    assert load_bundle(folder).version != load_bundle("cmsa_net").version


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: edit(folder, format_version=2), "format version 2"),
        (lambda folder: edit(folder, kind="..settings"), "the kind of model is"),
        (lambda folder: edit(folder, options={"views": "top"}), "views is 'top'"),
        (lambda folder: edit(folder, options=["views"]), "cannot load"),
        (lambda folder: edit(folder, tasks=[]), "no calibrated task"),
        (lambda folder: (folder / "bundle.json").write_text("{"), "cannot load"),
        (lambda folder: (folder / "bundle.json").unlink(), "neither a folder"),
        (lambda folder: (folder / "network.onnx").write_bytes(b"junk"), "network.onnx"),
        (lambda folder: (folder / "network.onnx").unlink(), "network.onnx"),
        (lambda folder: np.savez(folder / "arrays.npz", novelty_mean=np.array([print])), "allow_pickle"),
    ],
)
def test_a_bad_bundle_fails_at_start_up(folder, damage, cause):
    damage(folder)
    with pytest.raises(InputError, match=cause):
        ClassifierStage(ClassifierSettings(models=str(folder)), Person())
