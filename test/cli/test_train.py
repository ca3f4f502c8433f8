import csv
import json
import shutil
import sys

import pytest
from cohorts import add_stride_kind, write_cohort

from gait_pd.cli.main import main

pytest.importorskip("sklearn")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write_cohort(tmp_path_factory.mktemp("cohort"))


@pytest.fixture
def cohort(original, tmp_path, monkeypatch):
    add_stride_kind(monkeypatch)
    monkeypatch.chdir(shutil.copytree(original.parent, tmp_path / "cohort"))
    return tmp_path / "cohort" / "cohort.csv"


def gait_pd(line):
    return main(line.split())


def test_a_cohort_with_bad_files_gives_a_bundle_and_a_report(cohort, capsys):
    folder = cohort.parent
    (folder / "broken.npz").write_bytes(b"not an archive")
    shutil.copy("0.npz", "copy.npz")
    rows = "a,PD,broken.npz\nb,PD,absent.mp4\nc,PD,copy.npz\nd,,1.npz\n"
    cohort.write_text(cohort.read_text().replace("P2,", "=P2,") + rows)
    options = "--model stride --jobs 1 --folds 3 --set gain=30 --about <b>ours</b>"
    assert gait_pd(f"train cohort.csv --out model --report report {options}") == 0
    out, err = capsys.readouterr()
    assert all(f"skipped {what}" in err for what in ("broken.npz", "absent.mp4", "copy.npz", "1 rows without"))
    assert "3 labelled rows gave no sample" in out and "Baseline: speed alone" in out

    manifest = json.loads((folder / "model" / "bundle.json").read_text())
    assert manifest["options"] == {"gain": 30}
    assert manifest["figures"]["tasks"]["parkinson"]["person"]["auc"][0] == manifest["tasks"][0]["sensitivity"] == 1
    card = (folder / "model" / "card.md").read_text()
    assert "\\<b\\>ours" in card and "p11" not in card + json.dumps(manifest)
    predictions = list(csv.DictReader((folder / "report" / "predictions.csv").read_text().splitlines()))
    assert len({(row["subject"], row["fold"]) for row in predictions}) == 12
    assert "'=p2" in {row["subject"] for row in predictions}
    assert (folder / "report" / "parkinson.png").read_bytes().startswith(b"\x89PNG")


def test_a_bundle_is_tested_only_on_people_that_it_did_not_see(cohort, capsys):
    (cohort.parent / "half.csv").write_text("\n".join(cohort.read_text().splitlines()[:7]))
    assert gait_pd("train half.csv --model stride --out model --folds 0") == 0
    assert gait_pd("evaluate cohort.csv --bundle model --json") == 0
    assert json.loads(capsys.readouterr().out)["tasks"]["parkinson"]["person"]["count"] == 6
    assert gait_pd("evaluate half.csv --bundle model") == 2
    assert "trained on all of these people" in capsys.readouterr().err


def test_cmsa_net_trains_exports_and_says_that_it_is_simulated(cohort, capsys):
    pytest.importorskip("torch")
    assert gait_pd("train cohort.csv --out model --folds 0 --simulated --set epochs=2 --set members=1") == 0
    capsys.readouterr()
    for walk, parkinsonian in (("0.npz", False), ("1.npz", True)):
        assert gait_pd(f"analyze {walk} --json --set classifier.models=model") == 0
        result = json.loads(capsys.readouterr().out)
        assert (result["findings"][0]["probability"] > 0.5) == parkinsonian
        assert result["findings"][0]["simulated"] and result["screening"]["simulated"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train cohort.csv --out .", "is not a bundle"),
        ("train cohort.csv --out model --model resnet", "choose from"),
        ("train cohort.csv --out model --set views=top", "views is 'top'"),
        ("train cohort.csv --out model --set depth=3", "unknown parameter"),
        ("evaluate cohort.csv --folds 1", "at least 2"),
        ("evaluate cohort.csv --prevalence 2", "prevalence is 2"),
        ("evaluate cohort.csv --bundle cmsa_net --set views=dual", "cannot be changed"),
        ("evaluate absent.csv --model stride", "absent.csv"),
        ("evaluate few.csv --model stride", "too few people"),
        ("evaluate predictions.csv --model stride --out .", "would be overwritten"),
    ],
)
def test_a_refusal_is_one_line(cohort, capsys, line, cause):
    for name in ("few.csv", "predictions.csv"):
        (cohort.parent / name).write_text("\n".join(cohort.read_text().splitlines()[:5]))
    assert gait_pd(line) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


def test_without_torch_the_extra_is_named(cohort, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "gait_pd.training.kinds.cmsa_net", raising=False)
    assert gait_pd("train cohort.csv --out model") == 2
    assert "needs torch" in capsys.readouterr().err
