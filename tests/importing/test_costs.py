"""Costs are negative log-probabilities, so they are checked against probability distributions."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import dirichlet_multinomial, multinomial

from dicelab.experiments import create_experiment
from dicelab.importing import costs

ONE_DIE, SUMS = create_experiment("sum", 1), create_experiment("sum")
SUM_PROBABILITIES = np.array([6 - abs(total - 7) for total in range(2, 13)]) / 36


def get_total_probability(get_cost, values, length):
    return sum(np.exp(-get_cost(np.array(each, float))) for each in product(values, repeat=length))


@pytest.mark.parametrize("seed", range(5))
def test_counts_follow_a_dirichlet_multinomial_distribution(seed):
    counts = np.random.default_rng(seed).multinomial(50, SUM_PROBABILITIES)
    weights = 5 * SUM_PROBABILITIES / (SUM_PROBABILITIES @ SUM_PROBABILITIES)
    expected = -dirichlet_multinomial.logpmf(counts, weights, 50)
    assert costs.get_counts_cost(SUM_PROBABILITIES, counts * 1.0) == pytest.approx(expected)
    fair = -multinomial.logpmf(counts, 50, SUM_PROBABILITIES)
    assert costs.get_coincidence_cost(SUMS, np.arange(2.0, 13), counts * 1.0) == pytest.approx(fair)


def test_the_probabilities_of_all_results_add_up_to_one():
    total = get_total_probability(lambda numbers: costs.get_results_cost(SUMS, numbers), range(2, 13), 3)
    assert total == pytest.approx(1)


@pytest.mark.parametrize(
    "get_cost",
    [costs.get_index_cost, costs.get_unrelated_cost, lambda numbers: costs.get_keys_cost(SUMS, numbers)],
)
def test_no_other_explanation_is_much_too_probable(get_cost):
    """Otherwise it would beat the results on random rolls. Indexes and keys have two starts, each near 1."""
    assert 0.1 < get_total_probability(get_cost, range(15), 3) < 3


def test_heavily_loaded_dice_are_still_results():
    rolls = np.random.default_rng(1).choice(np.arange(1.0, 7), 500, p=[0.1] * 5 + [0.5])
    assert costs.get_results_cost(ONE_DIE, rolls) < costs.get_unrelated_cost(rolls) - costs.MARGIN


@pytest.mark.parametrize(
    ("counts", "expected"),
    [([8] * 6, True), ([8.33] * 6, True), ([9, 8, 8, 8, 8, 9], False), ([1, 0, 1, 0, 0, 1], False)],
)
def test_expected_counts_are_rounded_by_one_rule(counts, expected):
    assert costs.are_expected_counts(ONE_DIE, np.arange(1.0, 7), np.array(counts, float), [50]) == expected
