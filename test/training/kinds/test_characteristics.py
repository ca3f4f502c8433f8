import numpy as np
import pytest

pytest.importorskip("sklearn")

from gait_pd.cli.main import main
from gait_pd.errors import InputError
from gait_pd.items.person import Person
from gait_pd.pipeline import Config, assessments
from gait_pd.screening.bundle import load_bundle
from gait_pd.screening.features import MEASURES
from gait_pd.screening.kinds.characteristics import Options
from gait_pd.screening.settings import ClassifierSettings
from gait_pd.simulator import PARKINSONIAN, simulate
from gait_pd.training.cohort import load_dataset
from gait_pd.training.comparison import classifiers, compare, rankers
from gait_pd.training.fitting import fit
from gait_pd.training.metrics import auc
from gait_pd.training.public_tables import write_walks

KIND, OPTIONS = "characteristics", Options("footfalls")
TIMES = [name.endswith("_s") for name in MEASURES]


def walks(seed, device, swing_offset_s=0.0, count=40):
    """Patients take shorter steps with a briefer and more variable swing; asymmetry tells nothing."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        ill = number % 2
        yield {
            "subject": f"{device}{number}",
            "device": device,
            "diagnosis": "parkinson" if ill else "healthy",
            "height_m": 1.7,
            "step_length_m": rng.normal(0.68 - 0.2 * ill, 0.06),
            "step_time_s": 0.55,
            "swing_time_s": rng.normal(0.4 - 0.02 * ill, 0.015) + swing_offset_s,
            "swing_time_variability_s": rng.lognormal(-4.3 + 0.6 * ill, 0.25),
            "step_time_asymmetry_s": rng.lognormal(-4.5, 0.6),
        }


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    def load(*rows):
        return load_dataset(write_walks(tmp_path_factory.mktemp("table") / "cohort.csv", rows), KIND, OPTIONS)

    return load


@pytest.fixture(scope="module")
def model(table):
    return fit(KIND, OPTIONS, table(*walks(0, "insole", 0.04), *walks(1, "mat", -0.04)))


def without(inputs, *words):
    hidden = [any(word in name for word in words) for name in MEASURES]
    return inputs | {"values": np.where(hidden, np.nan, inputs["values"])}


@pytest.mark.parametrize(
    ("device", "offset_s"), [("insole", 0.04), ("mat", -0.04), ("camera", 0.04), ("camera", -0.04)]
)
def test_a_device_s_offset_is_not_taken_for_disease(model, table, device, offset_s):
    data = table(*walks(2, device, offset_s))
    assert np.mean((model.predict(data.inputs)["parkinson"] > 0.5) == data.labels["parkinson"]) >= 0.9


def test_it_does_without_measures_and_is_less_sure_for_it(model, table):
    data = table(*walks(3, "camera"))
    full, fewer = (model.predict(one)["parkinson"] for one in (data.inputs, without(data.inputs, "length")))
    assert auc(data.labels["parkinson"], fewer) > 0.85
    assert abs(fewer - 0.5).mean() < abs(full - 0.5).mean()
    assert np.isnan(model.predict(without(data.inputs, "_"))["parkinson"]).all()


def test_an_uncertain_measure_counts_for_less(model, table):
    inputs = without(table(*walks(3, "camera")).inputs, "swing", "asymmetry")
    vague = inputs | {"uncertainties": np.full_like(inputs["values"], 0.3)}
    assert (
        abs(model.predict(vague)["parkinson"] - 0.5).mean() < abs(model.predict(inputs)["parkinson"] - 0.5).mean() / 2
    )


def test_it_names_its_drivers_and_knows_a_strange_walk(model, table):
    usual = next(walks(4, "camera"))
    data = table(usual | {"step_length_m": 0.3}, usual | {"subject": "odd", "swing_time_variability_s": 0.5})
    found = model.predict(data.inputs)
    assert found["drivers"][0][0] == "short steps"
    assert found["novelty"][1] > 1 > np.median(model.predict(table(*walks(5, "camera")).inputs)["novelty"])


@pytest.mark.parametrize("name", ["characteristics", "signs"])
def test_slowness_alone_does_not_move_a_shipped_model(table, name):
    inputs, bundle = table(*walks(6, "camera")).inputs, load_bundle(name)
    slowed = inputs | {"values": np.where(TIMES, 1.5, 1) * inputs["values"]}
    assert bundle.predict(slowed)["parkinson"] == pytest.approx(bundle.predict(inputs)["parkinson"])


def test_a_bundle_trained_on_a_table_reaches_the_verdict(tmp_path):
    cohort, out = write_walks(tmp_path / "cohort.csv", walks(7, "mat")), tmp_path / "mine"
    words = ["train", str(cohort), "--model", KIND, "--set", "features=step_length", "--folds", "0", "--simulated"]
    assert main([*words, "--out", str(out)]) == 0
    config = Config(classifier=ClassifierSettings(str(out)))
    (walk,) = assessments(simulate(PARKINSONIAN, passes=1).keypoints(), config, Person())
    found = walk.screening
    assert (found.label, found.drivers, found.simulated) == ("parkinsonian", ("short steps",), True)


def test_an_unknown_feature_is_refused_by_name():
    with pytest.raises(InputError, match="'stride'"):
        Options("signs, stride")


def test_the_comparison_eliminates_inside_the_folds(table):
    chosen = {
        name: classifiers(0)[name] for name in ("Naive Bayes", "SVM, radial kernel", "Vote of LDA, Bayes and SVM")
    }
    data = table(*(walk | {"step_time_s": np.nan} for walk in walks(8, "mat")))
    figures, kept = compare(data, chosen, {"svm": rankers(0)["RFE, SVM"]}, folds=3)
    assert all(accuracy > 0.85 and area > 0.85 for ways in figures.values() for accuracy, area in ways.values())
    assert kept["svm"]["step_length_m"] == 3 > kept["svm"]["step_time_asymmetry_s"]
