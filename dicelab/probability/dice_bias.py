"""The face weights of simulated dice: fair, loaded or mystery dice."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from random import Random

from dicelab import limits
from dicelab.errors import InputError
from dicelab.i18n import format_count, gettext
from dicelab.number_parsing import parse_fraction

Weights = tuple[int, ...]


@dataclass(frozen=True)
class DiceBias:
    """Fair dice have no `weights`. Mystery dice derive their weights from `mystery_seed`."""

    weights: Weights = ()
    mystery_seed: int = 0
    is_revealed: bool = False

    @classmethod
    def create_mystery(cls, seed: int) -> DiceBias:
        """Return mystery dice. `seed` must be independent of every seed that the user sees."""
        return cls(mystery_seed=Random(seed).randrange(10**14, 10**15))

    @property
    def is_hidden(self) -> bool:
        return bool(self.mystery_seed) and not self.is_revealed

    def get_true_weights(self, side_count: int) -> Weights:
        """Return the actual weights. While `is_hidden`, only the simulation may call this."""
        if not self.mystery_seed:
            return self.weights or get_fair_weights(side_count)
        # Only random() is stable across Python versions, and saved mystery seeds depend on it.
        get_random = Random(self.mystery_seed).random
        if get_random() < 0.5:
            return get_fair_weights(side_count)
        heavy_index = int(get_random() * side_count)
        return tuple(2 if index == heavy_index else 1 for index in range(side_count))

    def get_visible_weights(self, side_count: int) -> Weights:
        """Return the weights to display: empty for fair dice and for hidden mystery dice."""
        weights = () if self.is_hidden else self.get_true_weights(side_count)
        return () if weights == get_fair_weights(side_count) else weights


NO_BIAS = DiceBias()


def get_fair_weights(side_count: int) -> Weights:
    return (1,) * side_count


def parse_weights(text: str, side_count: int) -> Weights:
    """Parse integers, decimals or fractions into the smallest integers with the same ratio."""
    tokens = re.findall(r"[^\s,;]+", text)
    for token in tokens:
        if parse_fraction(token) is None:
            # Translators: Keep the point in 0.5: a comma separates weights.
            message = gettext("“{text}” is not a weight. Use numbers from 0 up, such as 1, 2 or 0.5.")
            raise InputError(message.format(text=token[:20]))
    fractions = [Fraction(token) for token in tokens]
    scale = lcm(*(fraction.denominator for fraction in fractions))
    integer_weights = [int(fraction * scale) for fraction in fractions]
    divisor = gcd(*integer_weights) or 1
    return validate_weights(tuple(weight // divisor for weight in integer_weights), side_count)


def validate_weights(weights: Weights, side_count: int) -> Weights:
    if len(weights) != side_count:
        message = gettext("Dice with {sides} sides need {sides} weights, not {count}.")
        raise InputError(message.format(sides=side_count, count=len(weights)))
    if min(weights) < 0 or not any(weights):
        raise InputError(gettext("Weights cannot be negative, and at least one must be above 0."))
    if sum(weights) > limits.MAX_WEIGHT_TOTAL:
        message = gettext("As whole numbers, the weights may add up to {limit} at most.")
        raise InputError(message.format(limit=format_count(limits.MAX_WEIGHT_TOTAL)))
    return weights
