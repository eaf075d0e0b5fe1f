"""The binomial distribution and its exact test, accurate from one trial to 10¹²."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, lgamma, log, log1p, pi, sqrt

lazy from scipy import special

from dicelab.statistics.p_value import clamp_p_value

_LOG_TIE_TOLERANCE = log1p(1e-7)  # R and SciPy use this relative tolerance for equally likely counts
_MIN_STIRLING_ARGUMENT = 1_000


@dataclass(frozen=True)
class Binomial:
    trial_count: int
    probability: Fraction

    @property
    def mean(self) -> Fraction:
        return self.trial_count * self.probability

    @property
    def variance(self) -> Fraction:
        return self.mean * (1 - self.probability)

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    def get_probability_outside(self, counts: range) -> float:
        """Return the probability of a count outside `counts`."""
        if not counts:
            return 1.0
        return min(
            self._complement._compute_upper_tail(self.trial_count - counts.start + 1)
            + self._compute_upper_tail(counts.stop),
            1.0,
        )

    def compute_p_value(self, count: int) -> float:
        """Return the two-sided p-value: the probability of all counts that are no likelier than `count`."""
        if count == self.mean:
            return 1.0
        if not self.variance:
            return clamp_p_value(0)
        if count > self.mean:
            return self._complement.compute_p_value(self.trial_count - count)
        log_threshold = self._compute_log_probability(count) + _LOG_TIE_TOLERANCE
        upper_counts = range(ceil(self.mean), self.trial_count + 1)
        likelier_count = bisect_left(
            upper_counts, True, key=lambda other: self._compute_log_probability(other) <= log_threshold
        )
        return clamp_p_value(
            self.get_probability_outside(range(count + 1, upper_counts.start + likelier_count))
        )

    @property
    def _complement(self) -> Binomial:
        """The distribution of the number of failures."""
        return Binomial(self.trial_count, 1 - self.probability)

    def _compute_upper_tail(self, count: int) -> float:
        if not 0 < count <= self.trial_count:
            return float(count <= 0)
        if self.probability > 0.5:  # as a float, a probability near 1 would lose its significant digits
            return float(special.betaincc(self.trial_count - count + 1, count, float(1 - self.probability)))
        return float(special.betainc(count, self.trial_count - count + 1, float(self.probability)))

    def _compute_log_probability(self, count: int) -> float:
        """Use Loader's saddle-point form, since log-factorials near 10¹² keep only two decimals."""
        failure_count = self.trial_count - count
        remainders = (
            _compute_stirling_remainder(self.trial_count)
            - _compute_stirling_remainder(count)
            - _compute_stirling_remainder(failure_count)
        )
        return (
            remainders
            - _compute_log_ratio_term(count, self.mean)
            - _compute_log_ratio_term(failure_count, self.trial_count - self.mean)
        )


def _compute_stirling_remainder(k: int) -> float:
    """Return log k! − (k·log k − k)."""
    if k >= _MIN_STIRLING_ARGUMENT:
        return log(2 * pi * k) / 2 + 1 / (12 * k)
    return lgamma(k + 1) - k * log(k) + k if k else 0.0


def _compute_log_ratio_term(count: int, expected: Fraction) -> float:
    """Return count·log(count / expected)."""
    numerator, denominator = count * expected.denominator, expected.numerator
    if 2 * abs(numerator - denominator) < denominator:
        return count * log1p((numerator - denominator) / denominator)
    return count * (log(numerator) - log(denominator)) if count else 0.0
