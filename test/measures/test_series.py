import numpy as np
import pytest

from gait_pd.measures.series import Series


def walks(spread, noise, difference=0.0, steps=40):
    """Many walks, each as measured and as it truly was."""
    rng, left = np.random.default_rng(0), np.arange(steps) % 2 == 0
    for _ in range(200):
        true = 0.5 + difference * left + rng.normal(0, spread, steps)
        yield Series(true + rng.normal(0, noise, steps), left, np.full(steps, noise)), (true[left], true[~left])


@pytest.mark.parametrize(("spread", "noise"), [(0.016, 0.005), (0.016, 0.014), (0.01, 0.012)])
def test_noise_does_not_inflate_variability(spread, noise):
    found = [(series.variability(""), np.sqrt(np.var(true, 1, ddof=1).mean())) for series, true in walks(spread, noise)]
    errors, uncertainties = np.transpose([(measure.value - true, measure.uncertainty) for measure, true in found])
    assert abs(errors.mean()) < 0.0015
    assert np.mean(abs(errors) <= uncertainties) > 0.93
    assert uncertainties.mean() < 4 * errors.std()


@pytest.mark.parametrize("difference", [0, 0.03])
def test_noise_hardly_inflates_asymmetry(difference):
    found = [(series.asymmetry(""), np.ptp(np.mean(true, 1))) for series, true in walks(0.016, 0.014, difference)]
    errors, uncertainties = np.transpose([(measure.value - true, measure.uncertainty) for measure, true in found])
    assert abs(errors.mean()) < 0.001
    assert np.mean(abs(errors) <= uncertainties) > 0.92


def test_a_limp_is_not_variability():
    series, _ = next(walks(0.005, 0, difference=0.1))
    assert series.variability("").value == pytest.approx(0.005, abs=0.0015)


def test_variability_needs_thirty_steps():
    assert next(walks(0.01, 0.005, steps=29))[0].variability("").reason == "needs 30 steady steps, and has 29"
    assert next(walks(0.01, 0.005, steps=30))[0].variability("").value > 0
