from itertools import product

import numpy as np
import pytest
from scipy import stats

from dicelab.experiments import create_experiment
from dicelab.statistics.chi_square import run_chi_square_test
from dicelab.statistics.chi_square_tail import compute_lower_tail, compute_upper_tail
from tests.statistics.false_positive_study import compute_calibrated_p_values, estimate_class_rates

SMALL_CASES = [(5, 5), (7, 7, 7), (5, 5, 140), (6, 9, 15, 30), (5, 5, 5, 5, 5), (6, 9, 6, 9, 6)]


def enumerate_statistics(expected):
    """Return X² and the multinomial probability of every possible sample."""
    trial_count = round(expected.sum())
    leading = np.array(list(product(range(trial_count + 1), repeat=expected.size - 2)), int, ndmin=2)
    leading = leading[leading.sum(1) <= trial_count]
    samples = np.concatenate(
        [
            np.c_[leading, np.full(len(leading), count), trial_count - count - leading.sum(1)]
            for count in range(trial_count + 1)
        ]
    )
    samples = samples[samples[:, -1] >= 0]
    probabilities = stats.multinomial.pmf(samples, trial_count, expected / trial_count)
    return ((samples - expected) ** 2 / expected).sum(1), probabilities


@pytest.mark.parametrize("expected", SMALL_CASES, ids=str)
def test_exact_false_positive_rates_do_not_exceed_the_level(expected):
    expected = np.array(expected, float)
    statistics, probabilities = enumerate_statistics(expected)
    p_values = compute_upper_tail(statistics, expected)
    for level in 0.05, 5e-3, 1e-4, 1e-5, 1e-6:
        assert probabilities[p_values < level].sum() <= 1.05 * level
    values, inverse = np.unique(statistics.round(9), return_inverse=True)
    is_too_close = [compute_lower_tail(value, expected) < 0.01 for value in values[:200]]
    assert np.bincount(inverse, probabilities)[:200][is_too_close].sum() <= 0.01


@pytest.mark.parametrize("expected", SMALL_CASES[1:], ids=str)
def test_upper_tail_is_at_most_three_times_the_exact_one(expected):
    expected = np.array(expected, float)
    statistics, probabilities = enumerate_statistics(expected)
    for statistic in 10.1, 15.1, 20.1:
        exact = probabilities[statistics >= statistic].sum()
        assert 0.9 * exact < compute_upper_tail(statistic, expected) < 3 * exact


def test_fourteen_minimums_above_one_in_200_trials():
    experiment = create_experiment("min", 20)
    counts = np.array([186, 14, 0, 0, 0, 0])
    test = run_chi_square_test(experiment.support, counts, experiment.get_distribution().probabilities)
    assert test.p_value == pytest.approx(9.8e-5, rel=0.01)
    assert test.calibrated_p_value == pytest.approx(8.6e-4, rel=0.01)


@pytest.mark.parametrize("expected", [(5, 5), (5, 10**12 - 5), (10,) * 6, (5,) * 2000, (1e11,) * 10], ids=len)
def test_upper_tail_is_positive_and_decreasing_and_never_below_the_textbook_value(expected):
    textbook = np.geomspace(0.09, 1e-300, 500)
    p_values = compute_upper_tail(stats.chi2.isf(textbook, len(expected) - 1), np.array(expected, float))
    assert (p_values >= textbook * 0.999).all()
    assert (np.diff(p_values) <= 0).all()
    assert p_values[-1] < 1e-20


@pytest.mark.parametrize("trial_count", [5, 36, 500])
def test_batch_p_values_equal_single_ones(trial_count):
    experiment = create_experiment("sum")
    probabilities = experiment.get_distribution().probabilities
    loaded = experiment.get_distribution((5, 5, 5, 5, 5, 8)).probabilities
    samples = np.random.default_rng(1).multinomial(trial_count, loaded, 100)
    tests = [run_chi_square_test(experiment.support, counts, probabilities) for counts in samples]
    expected = [test.calibrated_p_value if test else 1 for test in tests]
    assert compute_calibrated_p_values(samples, probabilities) == pytest.approx(expected)


def test_142_rolls_detect_a_doubled_face_four_times_in_five():
    samples = np.random.default_rng(2).multinomial(142, np.array([1, 1, 1, 1, 1, 2]) / 7, 50_000)
    assert (compute_calibrated_p_values(samples, np.full(6, 1 / 6)) < 0.05).mean() == pytest.approx(
        0.8, abs=0.01
    )


@pytest.mark.parametrize(
    ("arguments", "trial_count"),
    [(("min", 20), 200), (("sum",), 200), (("tenzi",), 36), (("tenzi-game",), 100), (("max",), 20)],
)
def test_at_most_three_fair_classes_in_200_have_a_flagged_team(arguments, trial_count):
    rates = estimate_class_rates(create_experiment(*arguments), trial_count, np.array([2, 12, 100]), 500_000)
    assert rates.max() <= 0.015
    assert rates[0, 0] > 0.002
