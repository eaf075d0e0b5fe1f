from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dicelab.statistics.binomial import Binomial

SEVEN_PROBABILITY = Fraction(1, 6)


def test_sevens_in_36_rolls():
    sevens = Binomial(36, SEVEN_PROBABILITY)
    assert 1 - sevens.get_probability_outside(range(6, 7)) == pytest.approx(0.175872, abs=1e-6)
    assert 1 - sevens.get_probability_outside(range(2, 11)) == pytest.approx(0.959945, abs=1e-6)
    assert [sevens.compute_p_value(count) for count in (6, 11, 2)] == pytest.approx(
        [1, 0.040055, 0.075608], abs=1e-6
    )


def test_tiny_p_value_keeps_its_magnitude():
    assert Binomial(100, SEVEN_PROBABILITY).compute_p_value(100) == pytest.approx(1.5306e-78, rel=1e-4, abs=0)


@pytest.mark.parametrize(
    "probability", [SEVEN_PROBABILITY, Fraction(1, 2), Fraction(35, 36), Fraction(1, 6**40)]
)
@pytest.mark.parametrize("trial_count", [1, 5, 35])
def test_sums_the_counts_that_are_no_likelier(trial_count, probability):
    probabilities = [
        comb(trial_count, k) * probability**k * (1 - probability) ** (trial_count - k)
        for k in range(trial_count + 1)
    ]
    for count, own_probability in enumerate(probabilities):
        expected = float(sum(other for other in probabilities if other <= own_probability))
        assert Binomial(trial_count, probability).compute_p_value(count) == pytest.approx(
            expected, rel=1e-9, abs=1e-300
        )


@settings(derandomize=True, deadline=None)
@given(
    trial_count=st.sampled_from([36, 999, 1001, 10**5, 10**9, 10**12]),
    weight=st.integers(1, 215),
    z_score=st.floats(-20, 20),
)
def test_agrees_with_scipy(trial_count, weight, z_score):
    distribution = Binomial(trial_count, Fraction(weight, 216))
    count = min(max(round(distribution.mean + z_score * distribution.variance**0.5), 0), trial_count)
    assert distribution.compute_p_value(count) == pytest.approx(
        stats.binomtest(count, trial_count, weight / 216).pvalue, rel=1e-5, abs=0
    )


@pytest.mark.parametrize("probability", [Fraction(1, 100**200), Fraction(0)])
def test_probabilities_below_float_range(probability):
    assert Binomial(10**12, probability).compute_p_value(0) == 1
    assert Binomial(10**12, 1 - probability).compute_p_value(10**12) == 1
    assert 0 < Binomial(10**12, probability).compute_p_value(1) < 1e-300
    assert 0 < Binomial(10**12, 1 - probability).compute_p_value(5) < 1e-300


def test_p_value_of_zero_trials_is_one():
    assert Binomial(0, SEVEN_PROBABILITY).compute_p_value(0) == 1
