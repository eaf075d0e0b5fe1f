"""Criteria for a count being "close enough", evaluated in integers so that boundaries are exact."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, isqrt
from typing import ClassVar

from dicelab.errors import InputError
from dicelab.i18n import gettext, localize_number
from dicelab.number_parsing import parse_decimal, parse_fraction
from dicelab.statistics.binomial import Binomial
from dicelab.statistics.event import EventCount
from dicelab.statistics.p_value import clamp_p_value


@dataclass(frozen=True)
class ToleranceCriterion(ABC):
    """A count is close enough when |observed − expected| is strictly less than the criterion's margin."""

    threshold: Fraction

    key: ClassVar[str]

    @abstractmethod
    def get_squared_margin(self, distribution: Binomial) -> Fraction:
        """Return the square of the margin, which unlike a standard deviation is rational."""

    def get_accepted_counts(self, distribution: Binomial) -> range:
        """Return the counts that satisfy the criterion, possibly none."""
        numerator, denominator = distribution.mean.as_integer_ratio()
        limit = ceil(self.get_squared_margin(distribution) * denominator**2)
        if not limit:
            return range(0)
        scaled_margin = isqrt(limit - 1)
        return range(
            max(-((scaled_margin - numerator) // denominator), 0),
            min((numerator + scaled_margin) // denominator, distribution.trial_count) + 1,
        )

    def accepts_count(self, count: EventCount) -> bool:
        return count.observed in self.get_accepted_counts(count.null_distribution)

    def get_false_positive_rate(self, distribution: Binomial) -> float:
        """Return the probability that fair dice fail the criterion."""
        accepted_counts = self.get_accepted_counts(distribution)
        return (
            0.0
            if len(accepted_counts) > distribution.trial_count
            else clamp_p_value(distribution.get_probability_outside(accepted_counts))
        )


class AbsoluteTolerance(ToleranceCriterion):
    key = "absolute"

    def get_squared_margin(self, distribution: Binomial) -> Fraction:
        return self.threshold**2


class RelativeTolerance(ToleranceCriterion):
    key = "relative"

    def get_squared_margin(self, distribution: Binomial) -> Fraction:
        return (self.threshold * distribution.mean) ** 2


class StandardDeviationTolerance(ToleranceCriterion):
    key = "sigma"

    def get_squared_margin(self, distribution: Binomial) -> Fraction:
        return self.threshold**2 * distribution.variance


DEFAULT_CRITERIA = (
    AbsoluteTolerance(Fraction(3)),
    RelativeTolerance(Fraction(1, 4)),
    StandardDeviationTolerance(Fraction(2)),
)


def parse_threshold(text: str) -> Fraction:
    """Parse '3', '0.25' or '0,25' or '1/4', exactly."""
    with suppress(ValueError):
        threshold = parse_fraction(text) if "/" in text else parse_decimal(text)
        if threshold and 0 < threshold < 10**13 and threshold.denominator <= 10**9:
            return threshold
    message = gettext("Type a number above 0, like 3 or {decimal} or 1/4.")
    raise InputError(message.format(decimal=localize_number("0.25")))
