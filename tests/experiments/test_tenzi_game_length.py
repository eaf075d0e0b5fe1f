from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import icepool
import numpy as np
import pytest

from dicelab.experiments import create_experiment

STRATEGIES = ("keep", "switch", "declared")


def get_game_distribution(dice_count, strategy, side_count=6):
    return create_experiment("tenzi-game", dice_count, side_count, strategy).get_distribution()


@pytest.mark.parametrize(
    ("strategy", "five_dice_mean", "ten_dice_mean", "standard_deviation", "median", "mode"),
    [
        ("keep", 49387907 / 4396392, 15.348482385928, 6.75937, 14, 12),
        ("switch", 191283 / 17248, 15.294399075549, 6.74627, 14, 12),
        ("declared", 13.023661507555, 16.564848861259, 6.83413, 15, 13),
    ],
)
def test_known_values(strategy, five_dice_mean, ten_dice_mean, standard_deviation, median, mode):
    assert float(get_game_distribution(5, strategy).mean) == pytest.approx(five_dice_mean, rel=1e-13)
    distribution = get_game_distribution(10, strategy)
    assert float(distribution.mean) == pytest.approx(ten_dice_mean, rel=1e-13)
    assert distribution.standard_deviation == pytest.approx(standard_deviation, abs=5e-6)
    assert distribution.support[np.searchsorted(distribution.probabilities.cumsum(), 0.5)] == median
    assert distribution.mode == mode


def enumerate_probabilities(dice_count, side_count, strategy, roll_count):
    """Yield the probability of finishing on each roll, by enumeration. The target is face 0."""

    @cache
    def get_transitions(kept_count):
        weights = Counter()
        for new_faces in product(range(side_count), repeat=dice_count - kept_count):
            groups = Counter((0,) * kept_count + new_faces)
            can_choose_target = strategy == "switch" or (strategy == "keep" and not kept_count)
            weights[max(groups.values()) if can_choose_target else groups[0]] += 1
        return {next_state: Fraction(count, weights.total()) for next_state, count in weights.items()}

    states = {0: Fraction(1)}
    for _ in range(roll_count):
        previous_states, states = states, Counter()
        for kept_count, probability in previous_states.items():
            states.update(
                {next_state: probability * step for next_state, step in get_transitions(kept_count).items()}
            )
        yield float(states.pop(dice_count, 0))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("dice_count", "side_count"), [(2, 2), (2, 30), (3, 7), (5, 4), (7, 3), (9, 2)])
def test_equals_brute_force(dice_count, side_count, strategy):
    expected = list(enumerate_probabilities(dice_count, side_count, strategy, 40))
    assert get_game_distribution(dice_count, strategy, side_count).probabilities[:40] == pytest.approx(
        expected, rel=1e-12, abs=0
    )


@pytest.mark.parametrize(("dice_count", "side_count"), [(10, 6), (25, 4), (8, 20)])
def test_keep_equals_icepool(dice_count, side_count):
    miss = icepool.d(side_count) != 1
    remaining = dice_count - icepool.d(side_count).pool(dice_count).largest_count()
    cumulative = []
    for _ in range(12):
        cumulative.append(float(remaining.probability(0)))
        remaining = remaining.map(lambda count: count @ miss if count else 0)
    assert get_game_distribution(dice_count, "keep", side_count).probabilities.cumsum()[:12] == pytest.approx(
        cumulative, rel=1e-12, abs=0
    )


@pytest.mark.parametrize(("dice_count", "side_count"), [(1, 6), (1, 100), (200, 2), (200, 100)])
def test_declared_is_the_slowest_of_independent_dice(dice_count, side_count):
    roll_count = np.arange(20_000)
    with np.errstate(divide="ignore"):
        survival = -np.expm1(dice_count * np.log1p(-((1 - 1 / side_count) ** roll_count)))
    distribution = get_game_distribution(dice_count, "declared", side_count)
    assert float(distribution.mean) == pytest.approx(survival.sum(), rel=1e-12)
    assert (
        survival[distribution.listed_outcomes[-1]] < 1e-12 <= survival[distribution.listed_outcomes[-1] - 1]
    )


@pytest.mark.parametrize("strategy", ["keep", "switch"])
def test_one_die_finishes_in_one_roll(strategy):
    distribution = get_game_distribution(1, strategy)
    assert (list(distribution.listed_outcomes), distribution.mean, distribution.variance) == ([1], 1, 0)


def test_later_target_choice_shortens_the_mean_game():
    switch, keep, declared = (
        get_game_distribution(200, strategy, 100) for strategy in ("switch", "keep", "declared")
    )
    assert switch.mean < keep.mean < declared.mean
