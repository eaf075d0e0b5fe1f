from fractions import Fraction

import numpy as np

from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support

SPARSE_DISTRIBUTION = Distribution(Support(range(3, 9)), (0, 1, 0, 6, 1, 0))


def test_moments():
    assert (
        SPARSE_DISTRIBUTION.total_weight,
        SPARSE_DISTRIBUTION.mean,
        SPARSE_DISTRIBUTION.variance,
        SPARSE_DISTRIBUTION.mode,
    ) == (
        8,
        Fraction(47, 8),
        Fraction(39, 64),
        6,
    )


def test_an_event_counts_each_result_once_and_ignores_impossible_ones():
    assert SPARSE_DISTRIBUTION.get_probability([4, 4, 7, 2, 99]) == Fraction(1, 4)
    assert SPARSE_DISTRIBUTION.get_probability([]) == 0


def test_ranges():
    assert SPARSE_DISTRIBUTION.listed_outcomes == range(3, 9)
    assert SPARSE_DISTRIBUTION.nonzero_range == SPARSE_DISTRIBUTION.get_central_range(0.1) == range(4, 8)
    assert SPARSE_DISTRIBUTION.get_central_range(0.2) == range(6, 7)


def test_weights_beyond_float_range():
    assert Distribution(Support(range(2)), (10**400, 3 * 10**400)).probabilities.tolist() == [0.25, 0.75]


def test_unbounded_distribution_keeps_probabilities_and_truncates_listed_outcomes():
    probabilities = 0.5 ** np.arange(1, 1075)
    unbounded = Distribution.from_floats(Support(range(1, 1075)), probabilities)
    assert np.array_equal(unbounded.probabilities, probabilities)
    assert (unbounded.is_unbounded, SPARSE_DISTRIBUTION.is_unbounded) == (True, False)
    assert unbounded.listed_outcomes == range(1, 41)
