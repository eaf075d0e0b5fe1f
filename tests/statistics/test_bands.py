import numpy as np
import pytest
from scipy import stats

from dicelab.experiments import create_experiment
from dicelab.statistics.bands import compute_count_band, compute_mean_band

PROBABILITIES = np.concatenate(
    [10.0 ** -np.arange(1, 20, 0.25), np.random.default_rng(0).random(200), 1 - 10.0 ** -np.arange(1, 9)]
)


@pytest.mark.parametrize("trial_count", [1, 2, 5, 36, 100, 1_000, 39_999])
def test_the_band_is_the_middle_95_percent_of_the_binomial(trial_count):
    low, high = compute_count_band(trial_count, PROBABILITIES)
    assert np.array_equal(low, stats.binom.ppf(0.025, trial_count, PROBABILITIES))
    assert np.array_equal(high, stats.binom.ppf(0.975, trial_count, PROBABILITIES))


@pytest.mark.parametrize("trial_count", [10**5, 10**7, 10**9, 10**12])
def test_wide_band_error_is_at_most_one_count(trial_count):
    tolerance = np.sqrt(trial_count * PROBABILITIES * (1 - PROBABILITIES)) >= 100
    for level, quantiles in zip((0.025, 0.975), compute_count_band(trial_count, PROBABILITIES), strict=True):
        assert (stats.binom.cdf(quantiles + tolerance, trial_count, PROBABILITIES) >= level).all()
        assert (stats.binom.cdf(quantiles - tolerance - 1, trial_count, PROBABILITIES) < level).all()


def test_sevens_in_36_rolls():
    assert np.ravel(compute_count_band(36, np.array([1 / 6]))).tolist() == [2, 11]


@pytest.mark.parametrize("trial_count", [0, 1, 36, 10**12])
def test_band_has_zero_width_for_probability_zero_or_one(trial_count):
    low, high = compute_count_band(trial_count, np.array([0.0, 5e-324, 1.0]))
    assert low.tolist() == high.tolist() == [0, 0, trial_count]


def test_mean_band_spans_two_standard_errors():
    low, high = compute_mean_band(create_experiment("min").get_distribution(), np.array([1.0, 100_000.0]))
    assert (low + high) / 2 == pytest.approx(49 / 24)
    assert (high - low) / 2 == pytest.approx([2 * (2261 / 1728) ** 0.5, 0.0072], abs=5e-5)
