"""Exact steps for the sum of a range of ranks in a pool: keep, drop, minimum, maximum and k-th highest."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from math import comb, gcd, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.expressions.planning import (
    CancellationCheck,
    DiceGroup,
    Step,
    TableShape,
    estimate_integer_bytes,
    estimate_operation_seconds,
)
from dicelab.expressions.weight_table import PRECISION_BITS, WeightTable
from dicelab.probability.polynomials import unpack_polynomial

type _Groups = Sequence[tuple[WeightTable, int]]  # each table with its number of dice
type _State = tuple[int, ...]  # how many dice of each group are still unassigned


def create_rank_sum_step(
    groups: Sequence[DiceGroup], ranks: range, check_cancelled: CancellationCheck
) -> Step:
    """Return the cheapest step for the sum of the elements at the ascending `ranks` of the pool."""
    pool_size = sum(group.size for group in groups)
    shapes = [group.plan.shape for group in groups]
    low, high = min(shape.low for shape in shapes), max(shape.high for shape in shapes)
    stride = gcd(*(shape.stride for shape in shapes), *(shape.low - low for shape in shapes)) or 1
    dense_count = (high - low) // stride + 1
    value_count = min(sum(shape.size for shape in shapes), dense_count)
    bit_count = sum(group.bit_count for group in groups)
    is_approximate = any(group.plan.is_approximate for group in groups)
    length = len(ranks) * (dense_count - 1) + 1
    is_standard = all(
        plan.table and plan.table.is_uniform and plan.table.high == low + stride * (len(plan.table) - 1)
        for plan, _ in groups
    )

    def count_states(depth: int) -> int:
        return min(
            prod(group.size + 1 for group in groups), comb(depth - 1 + len(groups), len(groups)), 10**15
        )

    # The algorithms work down from the highest value, or up if mirrored. Going down, standard dice merge.
    descending_state_count = pool_size - ranks.start if is_standard else count_states(pool_size - ranks.start)
    state_count = min(descending_state_count, count_states(ranks.stop))
    is_mirrored = state_count < descending_state_count
    top_ranks = ranks if is_mirrored else range(pool_size - ranks.stop, pool_size - ranks.start)
    depth = top_ranks.stop
    transition_count = value_count * state_count * sum(min(group.size, depth) / 2 + 2 for group in groups)
    term_seconds = 4e-9 if is_approximate else bit_count * 5e-11 * (1 + bit_count / 400)
    algorithm: Any = _sweep_values
    seconds = transition_count * ((1e-5 if is_approximate else 2e-6) + length / 4 * term_seconds)
    byte_count = (
        2 * state_count * (200 + length * (8 if is_approximate else estimate_integer_bytes(bit_count)))
    )
    power_seconds = estimate_operation_seconds(bit_count / 2, min(bit_count / 4, 3000))
    counting_seconds = value_count * (len(groups) + 2) * depth * power_seconds * (depth if groups[1:] else 2)
    if len(ranks) == 1 and counting_seconds < seconds:
        algorithm, seconds, byte_count, length = _compute_order_statistic, counting_seconds, 0, value_count
    elif len(groups) == 1 and is_standard and top_ranks.start == 0:
        operation_count = value_count * depth**2 + depth * length
        algorithm, byte_count = _sum_highest_uniform, 0
        seconds = operation_count * estimate_operation_seconds(bit_count, depth)

    def compute_table() -> WeightTable:
        tables = [(plan.get_table(), size) for plan, size in groups]
        if is_mirrored:
            tables = [(table.negate_values(), size) for table, size in tables]
        table: WeightTable = algorithm(tables, top_ranks, check_cancelled)
        return table.negate_values() if is_mirrored else table

    stored_bit_count = PRECISION_BITS if is_approximate and algorithm is _sweep_values else bit_count
    shape = TableShape(length, stored_bit_count, len(ranks) * low, len(ranks) * high, stride)
    return Step(shape, seconds, compute_table, byte_count)


def list_pool_values(tables: Sequence[WeightTable]) -> NDArray[np.int64]:
    """Return the ascending values that occur in any of `tables`."""
    return reduce(np.union1d, (table.values for table in tables))


def _compute_order_statistic(
    groups: _Groups, top_ranks: range, check_cancelled: CancellationCheck
) -> WeightTable:
    """The element with r others above it is at most v exactly when at most r dice exceed v."""
    values = list_pool_values([table for table, _ in groups])
    weights_by_excess: list[Any] = [1]  # by the number of dice above each value
    for table, size in groups:
        at_most = table.get_weights_at(values).cumsum()
        above = table.total_weight - at_most
        combined: list[Any] = [0] * min(len(weights_by_excess) + size, top_ranks.stop)
        for count in range(min(size + 1, top_ranks.stop)):
            check_cancelled()
            term = comb(size, count) * above**count * at_most ** (size - count)
            for excess, weights in enumerate(weights_by_excess[: top_ranks.stop - count]):
                combined[excess + count] += weights * term
        weights_by_excess = combined
    return WeightTable.from_sorted(values, np.diff(sum(weights_by_excess), prepend=0))


def _sum_highest_uniform(
    groups: _Groups, top_ranks: range, check_cancelled: CancellationCheck
) -> WeightTable:
    """Sum the k highest of n fair dice with s evenly spaced values.

    If the lowest kept die has index t and j dice exceed it, the generating function of the sum is
    x^(kt) · ((x − x^(s−t)) / (1 − x))^j. The numerators are sparse, so they are added first, and Horner's
    rule over j applies each division by 1 − x as one cumulative sum.
    """
    [(table, dice_count)] = groups
    kept_count, side_count = len(top_ranks), len(table)
    length = kept_count * (side_count - 1) + 1
    # The weight of n − j dice that are at most t, of which at most n − k are below t; starts at j = k.
    face_indices = np.arange(side_count).astype(object)
    rest_weights = (face_indices + 1) ** (dice_count - kept_count)
    excess_weights = face_indices ** (dice_count - kept_count + 1)
    coefficients = [0] * length
    for above_count in reversed(range(kept_count)):
        check_cancelled()
        binomial = comb(dice_count - above_count - 1, dice_count - kept_count)
        rest_weights = rest_weights * (face_indices + 1) - binomial * excess_weights
        signed_binomials = [(-1) ** i * comb(above_count, i) for i in range(above_count + 1)]
        coefficients = list(accumulate(coefficients))
        for threshold, weight in enumerate(rest_weights * comb(dice_count, above_count)):
            gap = side_count - 1 - threshold
            if gap or not above_count:
                exponents = range(kept_count * threshold + above_count, length, gap or 1)
                for exponent, signed_binomial in zip(exponents, signed_binomials, strict=False):
                    coefficients[exponent] += weight * signed_binomial
    return WeightTable.from_polynomial(kept_count * table.low, table.stride or 1, coefficients)


class _FloatPolynomial(NamedTuple):
    """Float coefficients, with the operators of a polynomial that is packed into an integer."""

    coefficients: NDArray[np.float64]

    def __mul__(self, factor: Any) -> Any:
        return _FloatPolynomial(self.coefficients * factor)

    def __lshift__(self, degree: int) -> Any:
        return _FloatPolynomial(np.concatenate([np.zeros(degree), self.coefficients]))

    def __add__(self, other: Any) -> Any:
        shorter, longer = sorted((self.coefficients, other.coefficients), key=len)
        return _FloatPolynomial(np.concatenate([shorter + longer[: shorter.size], longer[shorter.size :]]))


def _sweep_values(groups: _Groups, top_ranks: range, check_cancelled: CancellationCheck) -> WeightTable:
    """Assign dice to each value in descending order, until all of `top_ranks` are assigned.

    Each state holds a polynomial in how far the kept sum is below its maximum, packed into one integer.
    Nothing is subtracted, so approximate tables can use floats.
    """
    values = list_pool_values([table for table, _ in groups]).tolist()
    stride = gcd(*(value - values[0] for value in values)) or 1
    weights = [table.get_weights_at(np.array(values)).tolist() for table, _ in groups]
    one: Any = 1
    byte_width = prod(table.total_weight**size for table, size in groups).bit_length() // 8 + 1
    shift_unit = 8 * byte_width
    if is_approximate := any(table.is_approximate for table, _ in groups):
        weights = [(np.array(row, object) / sum(row)).tolist() for row in weights]
        one, shift_unit = _FloatPolynomial(np.ones(1)), 1
    lower_weights = [list(accumulate(row, initial=0)) for row in weights]
    unassigned_weights = [row[-1] for row in lower_weights]
    dice_count = sum(size for _, size in groups)
    states: dict[_State, Any] = {tuple(size for _, size in groups): one}
    result = one * 0
    for value_index in reversed(range(len(values))):
        shift = (values[-1] - values[value_index]) // stride * shift_unit
        if len(groups) > 1:
            states = _merge_equivalent_groups(states, [row[: value_index + 1] for row in weights])
        for group_index, row in enumerate(weights):
            unassigned_weights[group_index] = lower_weights[group_index][value_index]
            next_states = dict(states)
            for state, polynomial in states.items() if row[value_index] else ():
                check_cancelled()
                assigned_count, available_count = dice_count - sum(state), state[group_index]
                kept_start = max(assigned_count, top_ranks.start)
                head, tail = state[:group_index], state[group_index + 1 :]
                final_weight = 0
                for count in range(1, available_count + 1):
                    factor = comb(available_count, count) * row[value_index] ** count
                    if assigned_count + count >= top_ranks.stop:
                        final_weight += factor * unassigned_weights[group_index] ** (available_count - count)
                        continue
                    term = (polynomial * factor) << (shift * max(assigned_count + count - kept_start, 0))
                    next_state = (*head, available_count - count, *tail)
                    next_states[next_state] = (
                        next_states[next_state] + term if next_state in next_states else term
                    )
                if final_weight:
                    final_weight *= prod(map(pow, unassigned_weights, (*head, 0, *tail), strict=True))
                    result += (polynomial * final_weight) << (shift * (top_ranks.stop - kept_start))
            states = next_states
    if is_approximate:
        coefficients = [int(term * 2**PRECISION_BITS) for term in result.coefficients.tolist()]
    else:
        coefficients = unpack_polynomial(result, byte_width)
    return WeightTable.from_polynomial(-len(top_ranks) * values[-1], stride, coefficients).negate_values()


def _merge_equivalent_groups(states: dict[_State, Any], weights: list[list[Any]]) -> dict[_State, Any]:
    """Count together the dice whose remaining `weights` are equal, such as a d8 and a d20 below 9."""
    targets = list(map(weights.index, weights))
    merged_states: dict[_State, Any] = {}
    for state, polynomial in states.items():
        counts = [0] * len(state)
        for target, count in zip(targets, state, strict=True):
            counts[target] += count
        key = tuple(counts)
        merged_states[key] = merged_states[key] + polynomial if key in merged_states else polynomial
    return merged_states
