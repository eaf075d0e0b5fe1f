"""Exact steps for the unbounded constructs: `until`, `!` and `collect`."""

from collections import Counter
from math import ceil, log, log1p

import numpy as np

from dicelab.expressions.planning import CancellationCheck, Step, TableShape
from dicelab.expressions.weight_table import PRECISION_BITS, TAIL_BITS, WeightTable

_GUARD_BITS = 128  # absorb the cancellation of inclusion–exclusion over 100 values
_MIN_PROBABILITY = 1e-15  # far beyond the cost limit; keeps estimates finite


def create_until_step(success_weight: int, total_weight: int) -> Step:
    """Return the step for the geometric distribution of the number of attempts."""
    length = _get_sequence_length(success_weight, total_weight)

    def compute_table() -> WeightTable:
        weights = _list_geometric_terms(total_weight - success_weight, total_weight, length)
        return WeightTable.from_polynomial(1, 1, weights)

    return Step(
        TableShape(length, PRECISION_BITS, 1, length), length * _get_term_seconds(total_weight), compute_table
    )


def create_explosion_step(roll: WeightTable) -> Step:
    """Return the step for a die with the table `roll` that explodes on `roll.high`."""
    length = _get_sequence_length(roll.total_weight - roll.weights[-1], roll.total_weight)

    def compute_table() -> WeightTable:
        chain_weights = np.array(_list_geometric_terms(roll.weights[-1], roll.total_weight, length), object)
        values = np.add.outer(roll.high * np.arange(length), roll.values[:-1])
        return WeightTable.from_pairs(values.ravel(), np.outer(chain_weights, roll.weights[:-1]).ravel())

    size, max_bonus = length * len(roll), roll.high * length
    shape = TableShape(size, PRECISION_BITS, roll.low + min(max_bonus, 0), roll.high + max(max_bonus, 0))
    return Step(shape, size * _get_term_seconds(roll.total_weight), compute_table)


def create_collection_step(roll: WeightTable, check_cancelled: CancellationCheck) -> Step:
    """Return the step for the coupon collector's distribution.

    By inclusion–exclusion, P(T ≤ n) is the sum over sets S of values of (−1)^|S| · (1 − P(S))ⁿ.
    """
    value_count, total_weight = len(roll), roll.total_weight
    length = value_count + _get_sequence_length(roll.weights.min(), total_weight)
    weight_counts = Counter(roll.weights.tolist())
    term_count = min(total_weight, int(np.prod([count + 1.0 for count in weight_counts.values()])))

    def compute_table() -> WeightTable:
        signed_set_counts = Counter({0: 1})  # by the weight of the set
        for weight in roll.weights:
            check_cancelled()
            signed_set_counts.subtract({key + weight: count for key, count in signed_set_counts.items()})
        cumulative_weights = np.zeros(length, object)
        for set_weight, count in signed_set_counts.items():
            check_cancelled()
            terms = _list_geometric_terms(total_weight - set_weight, total_weight, length)
            cumulative_weights += np.array(terms, object) * count
        cumulative_weights[:value_count] = 0
        return WeightTable.from_polynomial(1, 1, np.diff(cumulative_weights))

    seconds = term_count * (length + value_count) * 4e-7
    return Step(TableShape(length, PRECISION_BITS, 1, length), seconds, compute_table)


def _get_sequence_length(success_weight: int, total_weight: int) -> int:
    """Return the number of attempts after which the probability of no success is negligible."""
    probability = min(max(success_weight / total_weight, _MIN_PROBABILITY), 1 - _MIN_PROBABILITY)
    return ceil((TAIL_BITS + 10) * log(2) / -log1p(-probability)) + 1


def _get_term_seconds(total_weight: int) -> float:
    return 8e-7 + total_weight.bit_length() * 2e-9


def _list_geometric_terms(numerator: int, denominator: int, length: int) -> list[int]:
    """Return (`numerator` / `denominator`)ⁿ in fixed point, for n below `length`."""
    terms = [1 << (PRECISION_BITS + _GUARD_BITS)]
    for _ in range(length - 1):
        terms.append(terms[-1] * numerator // denominator)
    return terms
