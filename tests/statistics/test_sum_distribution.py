import numpy as np
import pytest

from dicelab.experiments import create_experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.statistics.sum_distribution import compute_sum_distribution


def compute_sums(text, trial_count):
    exact = ExpressionExperiment.from_text(text).get_distribution()
    return exact, compute_sum_distribution(exact.support, exact.probabilities, trial_count)


@pytest.mark.parametrize("text", ["2d6", "min(3d6)", "product(2d6)", "10 * d4 - 35", "d6 = 6", "0 * d6 + 3"])
@pytest.mark.parametrize("trial_count", [1, 2, 7, 36])
def test_sums_equal_the_integer_calculation(text, trial_count):
    _, sums = compute_sums(text, trial_count)
    expected, _ = compute_sums(f"repeat({trial_count}, {text})", 1)
    probabilities = dict(zip(expected.support, expected.probabilities, strict=True))
    assert sums.probabilities == pytest.approx(
        [probabilities.get(total, 0) for total in sums.totals], abs=1e-9
    )
    assert sums.probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize("text", ["2d6", "until(3d6 = 18)", "d6^10 + d6", "1000000 * (5d6 = 30) - d6"])
@pytest.mark.parametrize("trial_count", [1, 10_000])
def test_wide_and_skewed_sums_keep_their_moments(text, trial_count):
    exact, sums = compute_sums(text, trial_count)
    mean = sums.totals @ sums.probabilities
    assert mean == pytest.approx(trial_count * exact.mean, rel=1e-5)
    variance = (sums.totals - mean) ** 2 @ sums.probabilities
    assert variance == pytest.approx(trial_count * exact.variance, rel=1e-3)


def test_forty_dice_match_the_reference_value():
    die = create_experiment("sum", 1).get_distribution()
    sums = compute_sum_distribution(die.support, die.probabilities, 40)
    assert sums.probabilities[np.searchsorted(sums.totals, 140)] == pytest.approx(0.0367883, abs=1e-7)
