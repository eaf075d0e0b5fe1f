"""Pearson's chi-square test of a whole histogram."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
lazy from scipy import special

from dicelab.probability.arrays import CountArray, FloatArray
from dicelab.statistics.chi_square_tail import compute_upper_tail
from dicelab.statistics.p_value import clamp_p_value

MIN_EXPECTED_COUNT = 5
_MIN_BIN_TOTAL = MIN_EXPECTED_COUNT - 1e-9  # 36 × 5/36 must count as 5, however it was rounded


class ChiSquareBin(NamedTuple):
    """Adjacent outcomes that are counted together."""

    outcomes: Sequence[int]
    observed: int
    expected: float
    contribution: float


@dataclass(frozen=True, eq=False)
class ChiSquareTest:
    """Bin `i` holds the outcomes `support[edges[i] : edges[i + 1]]`."""

    support: Sequence[int]
    edges: CountArray
    observed: CountArray
    expected: FloatArray

    @cached_property
    def contributions(self) -> FloatArray:
        return (self.observed - self.expected) ** 2 / self.expected

    @cached_property
    def statistic(self) -> float:
        return float(self.contributions.sum())

    @property
    def degrees_of_freedom(self) -> int:
        return self.observed.size - 1

    @cached_property
    def p_value(self) -> float:
        """The textbook p-value, from the χ² distribution."""
        return clamp_p_value(special.chdtrc(self.degrees_of_freedom, self.statistic))

    @cached_property
    def calibrated_p_value(self) -> float:
        """The p-value that verdicts use, which stays valid at small expected counts."""
        return float(compute_upper_tail(self.statistic, self.expected))

    def get_bin(self, index: int) -> ChiSquareBin:
        outcomes = self.support[self.edges[index] : self.edges[index + 1]]
        observed, expected = int(self.observed[index]), float(self.expected[index])
        return ChiSquareBin(outcomes, observed, expected, float(self.contributions[index]))

    @property
    def bins(self) -> list[ChiSquareBin]:
        return [self.get_bin(index) for index in range(self.observed.size)]


def run_chi_square_test(
    support: Sequence[int], counts: CountArray, probabilities: FloatArray
) -> ChiSquareTest | None:
    """Test `counts` against `probabilities`. Return None if there are too few trials for two bins."""
    expected = probabilities * int(counts.sum())
    starts = get_bin_starts(expected)
    if starts.size < 2:
        return None
    edges = np.append(starts, len(support))
    return ChiSquareTest(support, edges, np.add.reduceat(counts, starts), np.add.reduceat(expected, starts))


def get_bin_starts(expected: FloatArray) -> CountArray:
    """Return the first index of each bin, merging neighbors until they reach `MIN_EXPECTED_COUNT`.

    Bins are closed from both ends inwards, each end with its own cumulative sum, so that a thin tail is
    binned as finely as possible and is not lost to rounding.
    """
    size = expected.size
    cumulative_totals = [
        np.append(0.0, side_expected).cumsum().data for side_expected in (expected, expected[::-1])
    ]
    consumed_counts = [0, 0]
    starts = [0]
    while True:
        side_index = int(cumulative_totals[1][consumed_counts[1]] < cumulative_totals[0][consumed_counts[0]])
        cumulative_total = cumulative_totals[side_index]
        boundary = bisect_left(
            cumulative_total,
            cumulative_total[consumed_counts[side_index]] + _MIN_BIN_TOTAL,
            consumed_counts[side_index],
        )
        other_total, other_boundary = cumulative_totals[1 - side_index], consumed_counts[1 - side_index]
        if boundary > size or other_total[size - boundary] - other_total[other_boundary] < _MIN_BIN_TOTAL:
            return np.sort(starts)
        consumed_counts[side_index] = boundary
        starts.append(size - boundary if side_index else boundary)
