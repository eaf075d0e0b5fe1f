"""Exact discrete probability distributions."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

import numpy as np

from dicelab.probability.arrays import FloatArray
from dicelab.probability.support import Support

UNLISTED_TAIL = 1e-12
_FLOAT_SCALE = 2**1074  # every float is an integer multiple of 1 / _FLOAT_SCALE


class OutcomeComparison(NamedTuple):
    """P(A > B), P(A = B) and P(A < B)."""

    greater: Fraction
    equal: Fraction
    less: Fraction


@dataclass(frozen=True, eq=False)
class Distribution:
    """An integer weight for each outcome of `support`.

    If `is_approximate`, the weights are rounded. `is_unbounded` and `is_unbounded_below` mean that a
    negligible upper or lower tail is missing from `support`.
    """

    support: Support
    weights: tuple[int, ...]
    is_approximate: bool = False
    is_unbounded: bool = False
    is_unbounded_below: bool = False

    @classmethod
    def from_floats(cls, support: Support, probabilities: FloatArray) -> Distribution:
        """Return the distribution of a waiting time, whose upper tail `support` truncates."""
        ratios = map(float.as_integer_ratio, probabilities.tolist())
        return cls(
            support,
            tuple(numerator * (_FLOAT_SCALE // denominator) for numerator, denominator in ratios),
            is_approximate=True,
            is_unbounded=len(support) > 1,
        )

    @cached_property
    def cumulative_weights(self) -> tuple[int, ...]:
        return tuple(accumulate(self.weights))

    @property
    def total_weight(self) -> int:
        return self.cumulative_weights[-1]

    def get_probability(self, outcomes: Iterable[int]) -> Fraction:
        """Return the probability of the event `outcomes`."""
        indices = self.support.find_indices(outcomes).tolist()
        return Fraction(sum(self.weights[index] for index in indices), self.total_weight)

    def compare_with(self, other: Distribution) -> OutcomeComparison:
        """Compare an outcome A of this distribution with an independent outcome B of `other`."""
        cumulative_weights = np.array((0, *other.cumulative_weights), object)
        below, at_most = (
            cumulative_weights[other.support.outcomes.searchsorted(self.support.outcomes, side)].dot(
                np.array(self.weights, object)
            )
            for side in ("left", "right")
        )
        total = self.total_weight * other.total_weight
        return OutcomeComparison(
            *(Fraction(weight, total) for weight in (below, at_most - below, total - at_most))
        )

    @cached_property
    def probabilities(self) -> FloatArray:
        total = self.total_weight
        return np.array([weight / total for weight in self.weights])

    @cached_property
    def mean(self) -> Fraction:
        return self._compute_moment(1)

    @cached_property
    def variance(self) -> Fraction:
        return self._compute_moment(2) - self.mean**2

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    @property
    def mode(self) -> int:
        return self.support[int(self.probabilities.argmax())]

    @cached_property
    def nonzero_range(self) -> range:
        """The smallest range that contains all outcomes of nonzero weight."""
        indices = [index for index, weight in enumerate(self.weights) if weight]
        return self.support[indices[0] : indices[-1] + 1].span

    @cached_property
    def listed_outcomes(self) -> Support:
        """The outcomes that a table lists: all except an unbounded tail below `UNLISTED_TAIL`."""
        central_range, span = self.get_central_range(UNLISTED_TAIL), self.support.span
        start = central_range.start if self.is_unbounded_below else span.start
        return self.support.select_range(range(start, central_range.stop if self.is_unbounded else span.stop))

    def get_central_range(self, tail_probability: float) -> range:
        """Return the span of outcomes left after removing less than `tail_probability` from each end."""
        return self.support[get_central_slice(self.probabilities, tail_probability)].span

    def _compute_moment(self, order: int) -> Fraction:
        terms = (outcome**order * weight for outcome, weight in zip(self.support, self.weights, strict=True))
        return Fraction(sum(terms), self.total_weight)


def get_central_slice(probabilities: FloatArray, tail_probability: float) -> slice[int, int, None]:
    """Return the part of `probabilities` left after removing less than `tail_probability` from each end."""
    lower_count = int(probabilities.cumsum().searchsorted(tail_probability))
    upper_count = int(probabilities[::-1].cumsum().searchsorted(tail_probability))
    return slice(lower_count, probabilities.size - upper_count)
