from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab.errors import InputError
from dicelab.statistics.binomial import Binomial
from dicelab.statistics.event import EventCount
from dicelab.statistics.tolerance import (
    AbsoluteTolerance,
    RelativeTolerance,
    StandardDeviationTolerance,
    parse_threshold,
)

SEVEN_PROBABILITY = Fraction(1, 6)


@pytest.mark.parametrize(
    ("criterion", "trial_count", "accepted_counts"),
    [
        (AbsoluteTolerance(Fraction(3)), 36, range(4, 9)),
        (RelativeTolerance(Fraction("0.1")), 180, range(28, 33)),  # as floats, 0.1 × 30 is a little over 3
        (StandardDeviationTolerance(Fraction(2)), 180, range(21, 40)),  # one standard deviation is exactly 5
        (AbsoluteTolerance(Fraction(0)), 36, range(0)),
        (AbsoluteTolerance(Fraction(1)), 6 * 10**11, range(10**11, 10**11 + 1)),
    ],
)
def test_a_count_on_the_boundary_fails(criterion, trial_count, accepted_counts):
    assert criterion.get_accepted_counts(Binomial(trial_count, SEVEN_PROBABILITY)) == accepted_counts


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 60), st.integers(1, 35), st.integers(0, 80))
def test_agrees_with_enumeration(trial_count, weight, tenths):
    probability, threshold = Fraction(weight, 36), Fraction(tenths, 10)
    distribution, mean = Binomial(trial_count, probability), trial_count * probability
    for criterion, is_accepted in [
        (AbsoluteTolerance(threshold), lambda k: abs(k - mean) < threshold),
        (RelativeTolerance(threshold), lambda k: abs(k - mean) < threshold * mean),
        (
            StandardDeviationTolerance(threshold),
            lambda k: (k - mean) ** 2 < threshold**2 * mean * (1 - probability),
        ),
    ]:
        counts = range(trial_count + 1)
        assert [criterion.accepts_count(EventCount(k, distribution)) for k in counts] == [
            is_accepted(k) for k in counts
        ]
        rejection_rate = sum(
            comb(trial_count, k) * probability**k * (1 - probability) ** (trial_count - k)
            for k in counts
            if not is_accepted(k)
        )
        assert criterion.get_false_positive_rate(distribution) == pytest.approx(
            float(rejection_rate), rel=1e-9, abs=0
        )


def test_only_the_standard_deviation_criterion_has_a_stable_rate():
    large_sample = Binomial(10**12, SEVEN_PROBABILITY)
    assert AbsoluteTolerance(Fraction(5)).get_false_positive_rate(
        Binomial(36, SEVEN_PROBABILITY)
    ) == pytest.approx(1 - 0.959945, abs=1e-6)
    assert AbsoluteTolerance(Fraction(5)).get_false_positive_rate(large_sample) > 0.9999
    assert 0 < RelativeTolerance(Fraction(1, 4)).get_false_positive_rate(large_sample) < 1e-300
    assert StandardDeviationTolerance(Fraction(2)).get_false_positive_rate(large_sample) == pytest.approx(
        0.0455, abs=1e-5
    )


def test_thresholds_are_parsed_exactly():
    assert [parse_threshold(text) for text in ("3", " .1", "1/3")] == [3, Fraction(1, 10), Fraction(1, 3)]


@pytest.mark.parametrize("text", ["", "0", "-1", "0,2,5", "1/0", "1e999999999", "nan"])
def test_invalid_thresholds_are_rejected(text):
    with pytest.raises(InputError):
        parse_threshold(text)
