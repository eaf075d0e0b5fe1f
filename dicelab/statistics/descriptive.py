"""Descriptive statistics, computed in integers and fractions to avoid rounding error."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import sqrt
from operator import mul

import numpy as np

from dicelab.probability.arrays import CountArray


@dataclass(frozen=True)
class SampleStatistics:
    """A statistic is None if it is undefined for `trial_count`."""

    trial_count: int
    total: int
    total_of_squares: int
    minimum: int | None
    maximum: int | None

    @classmethod
    def from_counts(cls, support: Sequence[int], counts: CountArray) -> SampleStatistics:
        indices = np.flatnonzero(counts)
        outcomes, frequencies = np.asarray(support)[indices].tolist(), counts[indices].tolist()
        products = list(map(mul, outcomes, frequencies, strict=True))
        total_of_squares = sum(map(mul, outcomes, products, strict=True))
        return cls(
            sum(frequencies),
            sum(products),
            total_of_squares,
            min(outcomes, default=None),
            max(outcomes, default=None),
        )

    @cached_property
    def mean(self) -> Fraction | None:
        return Fraction(self.total, self.trial_count) if self.trial_count else None

    @property
    def observed_range(self) -> range:
        """The range from the minimum to the maximum."""
        return (
            range(0)
            if self.minimum is None or self.maximum is None
            else range(self.minimum, self.maximum + 1)
        )

    def get_deviation(self, outcome: int) -> Fraction:
        return Fraction(outcome * self.trial_count - self.total, self.trial_count)

    @property
    def sum_of_deviations(self) -> Fraction | None:
        return None if self.mean is None else self.total - self.trial_count * self.mean

    @cached_property
    def sum_of_squared_deviations(self) -> Fraction | None:
        return None if self.mean is None else self.total_of_squares - self.total * self.mean

    @cached_property
    def variance(self) -> Fraction | None:
        """The sample variance, which divides by N − 1."""
        squared_deviations = self.sum_of_squared_deviations
        return (
            None
            if squared_deviations is None or self.trial_count < 2
            else squared_deviations / (self.trial_count - 1)
        )

    @property
    def standard_deviation(self) -> float | None:
        return None if self.variance is None else sqrt(self.variance)

    @cached_property
    def margin_of_error(self) -> float | None:
        """2·s/√N: half the width of the interval around the mean."""
        return None if self.variance is None else 2 * sqrt(self.variance / self.trial_count)

    def interval_contains(self, value: Fraction) -> bool | None:
        """Return whether `value` lies within mean ± 2·s/√N."""
        if self.mean is None or self.variance is None:
            return None
        return (self.mean - value) ** 2 * self.trial_count <= 4 * self.variance
