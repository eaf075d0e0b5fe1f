"""Exact distributions against published values, brute force and icepool."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import icepool
import numpy as np
import pytest

from dicelab.experiments import create_experiment

HEAVY_SIX = (1, 1, 1, 1, 1, 3)
EVALUATORS = {"sum": sum, "min": min, "max": max, "tenzi": lambda faces: max(Counter(faces).values())}


def get_probabilities(distribution):
    return {
        outcome: Fraction(weight, distribution.total_weight)
        for outcome, weight in zip(distribution.support, distribution.weights, strict=True)
        if weight
    }


@pytest.mark.parametrize(
    ("key", "dice_count", "weights", "minimum", "outcome_weights", "mean", "variance"),
    [
        ("sum", 2, (), 2, "1 2 3 4 5 6 5 4 3 2 1", "7", "35/6"),
        ("sum", 2, HEAVY_SIX, 2, "1 2 3 4 5 10 9 8 7 6 9", "33/4", "215/32"),
        ("min", 3, (), 1, "91 61 37 19 7 1", "49/24", "2261/1728"),
        ("max", 3, (), 1, "1 7 19 37 61 91", "119/24", "2261/1728"),
        ("tenzi", 3, (), 1, "120 90 6", "53/36", "395/1296"),
    ],
)
def test_known_distributions(key, dice_count, weights, minimum, outcome_weights, mean, variance):
    distribution = create_experiment(key, dice_count).get_distribution(weights)
    assert distribution.support[0] == minimum
    assert distribution.weights == tuple(map(int, outcome_weights.split()))
    assert (distribution.mean, distribution.variance) == (Fraction(mean), Fraction(variance))


def test_known_sums():
    two_dice, forty_dice = (
        create_experiment("sum").get_distribution(),
        create_experiment("sum", 40).get_distribution(),
    )
    assert two_dice.get_probability(range(5, 10)) == Fraction(2, 3)
    assert two_dice.get_probability([7]) ** 10 == Fraction(1, 60_466_176)
    assert float(forty_dice.get_probability([140])) == pytest.approx(0.0367883, abs=5e-8)
    assert float(forty_dice.get_probability([40])) == pytest.approx(7.4808e-32, rel=1e-5, abs=0)


def test_known_minimums():
    oeis_a001553 = [21, 91, 441, 2275, 12201]
    assert [create_experiment("min", k).get_distribution().mean * 6**k for k in range(1, 6)] == oeis_a001553
    assert create_experiment("min", 2, 20).get_distribution().mean == Fraction(287, 40)
    assert create_experiment("min").get_distribution(HEAVY_SIX).mean == Fraction(1287, 512)


def test_known_first_rolls():
    oeis_a019575 = (720, 28800, 14700, 2250, 180, 6)
    assert create_experiment("tenzi", 6).get_distribution().weights == oeis_a019575
    ten_dice = create_experiment("tenzi").get_distribution()
    assert ten_dice.support == range(2, 11)
    assert ten_dice.weights == (4082400, 32004000, 18774000, 4721220, 787500, 90000, 6750, 300, 6)
    assert ten_dice.mean == Fraction(17357555, 5038848)
    assert float(create_experiment("tenzi", 100).get_distribution().mean) == 21.996994222792793


def enumerate_probabilities(key, dice_count, weights):
    outcome_weights = Counter()
    for faces in product(range(1, len(weights) + 1), repeat=dice_count):
        outcome_weights[EVALUATORS[key](faces)] += prod(weights[face - 1] for face in faces)
    return {
        outcome: Fraction(count, outcome_weights.total())
        for outcome, count in outcome_weights.items()
        if count
    }


SMALL_POOLS = [(1, 2), (1, 7), (2, 2), (2, 100), (3, 7), (4, 6), (5, 4), (7, 3), (11, 2)]


@pytest.mark.parametrize("key", EVALUATORS)
@pytest.mark.parametrize(("dice_count", "side_count"), SMALL_POOLS)
def test_fair_dice_equal_brute_force(key, dice_count, side_count):
    distribution = create_experiment(key, dice_count, side_count).get_distribution()
    assert get_probabilities(distribution) == enumerate_probabilities(key, dice_count, (1,) * side_count)
    assert distribution.total_weight == side_count**dice_count
    assert distribution.nonzero_range == distribution.support


@pytest.mark.parametrize("key", ["sum", "min", "max"])
@pytest.mark.parametrize("dice_count", [1, 2, 5])
@pytest.mark.parametrize(
    "weights", [(3, 1), (0, 0, 1), (0, 2, 0, 7, 0), (1, 0, 0), (2, 2, 2), (999_998, 1, 1)]
)
def test_loaded_dice_equal_brute_force(key, dice_count, weights):
    assert get_probabilities(
        create_experiment(key, dice_count, len(weights)).get_distribution(weights)
    ) == enumerate_probabilities(key, dice_count, weights)


@pytest.mark.parametrize("key", EVALUATORS)
@pytest.mark.parametrize(("dice_count", "side_count"), SMALL_POOLS)
def test_evaluate_faces_matches_scalar_evaluation(key, dice_count, side_count):
    rolls = list(product(range(1, side_count + 1), repeat=dice_count))
    outcomes = create_experiment(key, dice_count, side_count).evaluate_faces(np.array(rolls, np.uint8).T)
    assert outcomes.tolist() == list(map(EVALUATORS[key], rolls))


@pytest.mark.parametrize(("key", "outcome"), [("sum", 20_000), ("min", 100), ("max", 100), ("tenzi", 200)])
def test_evaluate_faces_does_not_overflow_at_the_limits(key, outcome):
    assert create_experiment(key, 200, 100).create_trial([100] * 200).outcome == outcome


ICEPOOL_EVALUATORS = {
    "sum": lambda pool: pool.sum(),
    "min": lambda pool: pool.lowest(1).sum(),
    "max": lambda pool: pool.highest(1).sum(),
    "tenzi": lambda pool: pool.largest_count(),
}


@pytest.mark.parametrize(
    ("key", "dice_count", "weights"),
    [
        (key, dice_count, (1,) * side_count)
        for key in EVALUATORS
        for dice_count, side_count in [(30, 6), (12, 20), (6, 100), (200, 2)]
    ]
    + [(key, 15, (5, 0, 2, 1, 9, 4, 4)) for key in ("sum", "min", "max")],
)
def test_larger_pools_equal_icepool(key, dice_count, weights):
    oracle = ICEPOOL_EVALUATORS[key](icepool.Die(dict(enumerate(weights, 1))).pool(dice_count))
    distribution = create_experiment(key, dice_count, len(weights)).get_distribution(weights)
    assert get_probabilities(distribution) == {
        outcome: oracle.probability(outcome) for outcome in oracle if oracle[outcome]
    }
    assert (distribution.mean, distribution.variance) == (oracle.mean(), oracle.variance())


def test_the_largest_sum_has_the_moments_of_its_dice():
    distribution = create_experiment("sum", 200, 100).get_distribution()
    assert distribution.total_weight == 100**200
    assert distribution.weights == distribution.weights[::-1]
    assert (distribution.mean, distribution.variance) == (
        200 * Fraction(101, 2),
        200 * Fraction(100**2 - 1, 12),
    )
