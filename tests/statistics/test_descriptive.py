import statistics
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab.statistics.descriptive import SampleStatistics

SUMS = range(2, 13)


def compute_statistics(outcomes):
    return SampleStatistics.from_counts(SUMS, np.bincount(np.array(outcomes, int), minlength=13)[2:])


def test_three_rolls():
    sample = compute_statistics([4, 6, 12])
    assert (sample.trial_count, sample.mean, sample.variance) == (3, Fraction(22, 3), Fraction(52, 3))
    assert (sample.minimum, sample.maximum, sample.get_deviation(4)) == (4, 12, Fraction(-10, 3))
    assert sample.margin_of_error == pytest.approx(2 * (52 / 9) ** 0.5)


def test_the_ideal_36_rolls_have_variance_6():
    sample = compute_statistics([a + b for a in range(1, 7) for b in range(1, 7)])
    assert (sample.mean, sample.variance) == (7, 6)


def test_statistics_are_none_for_too_few_trials():
    empty, single = compute_statistics([]), compute_statistics([5])
    assert empty.trial_count == 0
    assert {empty.mean, empty.minimum, empty.maximum, empty.sum_of_deviations, empty.variance} == {None}
    assert single.mean == 5
    assert {
        single.variance,
        single.standard_deviation,
        single.margin_of_error,
        single.interval_contains(Fraction(5)),
    } == {None}


@given(st.lists(st.sampled_from(SUMS), min_size=2))
def test_agrees_with_the_standard_library(outcomes):
    sample, fractions = compute_statistics(outcomes), list(map(Fraction, outcomes))
    assert (sample.mean, sample.variance) == (statistics.mean(fractions), statistics.variance(fractions))
    assert sample.sum_of_deviations == sum(map(sample.get_deviation, outcomes)) == 0
    assert sample.sum_of_squared_deviations == sum(sample.get_deviation(outcome) ** 2 for outcome in outcomes)
    assert sample.standard_deviation == pytest.approx(statistics.stdev(outcomes))


def test_the_interval_includes_its_ends():
    sample = compute_statistics([6, 8])  # 7 ± 2
    assert [sample.interval_contains(Fraction(value)) for value in ("4.999", "5", "9", "9.001")] == [
        False,
        True,
        True,
        False,
    ]


def test_nothing_overflows_at_the_limits():
    sample = SampleStatistics.from_counts(range(19_999, 20_001), np.array([5 * 10**11] * 2))
    assert (sample.mean, sample.variance) == (Fraction(39_999, 2), Fraction(10**12, 4 * (10**12 - 1)))
