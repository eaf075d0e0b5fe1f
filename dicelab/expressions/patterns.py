"""Exact steps for `matches`, `distinct` and `straight`."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.expressions.order_statistics import list_pool_values
from dicelab.expressions.planning import (
    CancellationCheck,
    DiceGroup,
    Step,
    TableShape,
    estimate_integer_bytes,
    estimate_operation_seconds,
)
from dicelab.expressions.weight_table import WeightTable
from dicelab.probability.largest_group import (
    compute_loaded_largest_group_weights,
    estimate_largest_group_seconds,
)

type _Weights = NDArray[Any]


def create_matches_step(table: WeightTable, dice_count: int, check_cancelled: CancellationCheck) -> Step:
    """Return the step for the largest group among `dice_count` dice with the same `table`."""
    face_weights = table.weights.tolist()

    def compute_table() -> WeightTable:
        weights = compute_loaded_largest_group_weights(dice_count, face_weights, check_cancelled)
        return WeightTable.from_polynomial(0, 1, weights)

    shape = TableShape(dice_count, dice_count * table.total_weight.bit_length(), 1, dice_count)
    return Step(shape, estimate_largest_group_seconds(dice_count, face_weights), compute_table)


def create_mixed_matches_step(groups: Sequence[DiceGroup], check_cancelled: CancellationCheck) -> Step:
    """Return the step for the largest group among unlike dice, which assigns dice to one value at a time."""
    sizes, bit_count = [group.size for group in groups], sum(group.bit_count for group in groups)
    dice_count = sum(sizes)

    def compute_table() -> WeightTable:
        tables = [group.plan.get_table() for group in groups]
        values = list_pool_values(tables)
        # Indexed by the largest permitted group, then by how many dice of each kind are still unassigned.
        weights = np.zeros([dice_count + 1, *(size + 1 for size in sizes)], object)
        weights.reshape(dice_count + 1, -1)[:, -1] = 1
        for value_weights in zip(*(table.get_weights_at(values) for table in tables), strict=True):
            previous_weights, weights = weights, np.zeros_like(weights)
            choices = [
                [
                    np.array([comb(n, k) * weight**k for n in range(k, size + 1)], object)
                    for k in range(size + 1)
                ]
                for weight, size in zip(value_weights, sizes, strict=True)
            ]
            for counts in np.ndindex(weights.shape[1:]):
                check_cancelled()
                factors: _Weights = reduce(
                    np.multiply.outer, [rows[count] for rows, count in zip(choices, counts, strict=True)]
                )
                terms = previous_weights[sum(counts) :, *(slice(count, None) for count in counts)] * factors
                weights[sum(counts) :, *map(slice, factors.shape)] += terms
        return WeightTable.from_polynomial(1, 1, np.diff(weights.reshape(dice_count + 1, -1)[:, 0]))

    array_size = min(prod(size + 1 for size in sizes), 10**15)
    operation_count = dice_count * min(prod(comb(size + 2, 2) for size in sizes), 10**30)
    operation_seconds = estimate_operation_seconds(bit_count / 2, bit_count / 4)
    seconds = _count_pool_values(groups) * (
        array_size * 5e-6 * len(groups) + operation_count * operation_seconds
    )
    byte_count = 3 * dice_count * array_size * estimate_integer_bytes(bit_count)
    return Step(TableShape(dice_count, bit_count, 1, dice_count), seconds, compute_table, byte_count)


def _count_pool_values(groups: Sequence[DiceGroup]) -> int:
    """Return an upper bound on the number of distinct values of `groups`."""
    shapes = [group.plan.shape for group in groups]
    value_range = max(shape.high for shape in shapes) - min(shape.low for shape in shapes) + 1
    return min(sum(shape.size for shape in shapes), value_range)


def create_presence_step(
    function: str, groups: Sequence[DiceGroup], check_cancelled: CancellationCheck
) -> Step:
    """Return the step for `distinct` or `straight`, which depend only on which values are present."""
    value_count = _count_pool_values(groups)
    max_outcome = min(sum(group.size for group in groups), value_count)
    bit_count = sum(group.bit_count for group in groups)
    state_count = max_outcome + 1 if function == "distinct" else (max_outcome + 2) ** 2 / 4
    first_table = groups[0].plan.table
    is_uniform = len(groups) == 1 and first_table is not None and first_table.is_uniform
    array_size = min(prod(group.size + 1 for group in groups), 10**15)
    operation_count = max_outcome if is_uniform else array_size * sum(group.size + 1 for group in groups)
    operation_seconds = estimate_operation_seconds(0 if is_uniform else bit_count / 2, bit_count / 4)
    seconds = value_count * state_count * (1e-5 * len(groups) + operation_count * operation_seconds)

    def compute_table() -> WeightTable:
        tables = [(plan.get_table(), size) for plan, size in groups]
        compute_weights = _compute_uniform_weights if is_uniform else _compute_general_weights
        return compute_weights(partial(_sweep_presence, function, check_cancelled), tables)

    byte_count = 2 * state_count * array_size * estimate_integer_bytes(bit_count)
    return Step(TableShape(max_outcome, bit_count, 1, max_outcome), seconds, compute_table, byte_count)


def _sweep_presence(
    function: str,
    check_cancelled: CancellationCheck,
    values: list[int],
    initial_weights: _Weights,
    add_value: Callable[[_Weights, int], _Weights],
    finish: Callable[[_Weights], int],
) -> WeightTable:
    """Decide for each of `values` whether it is present. A state is (current run, best run).

    `add_value` maps the weights of a state to those with the value at that index present. For `distinct`,
    a run is never interrupted.
    """
    is_straight = function == "straight"
    states = {(0, 0): initial_weights}
    for index, value in enumerate(values):
        check_cancelled()
        has_gap = is_straight and index > 0 and value != values[index - 1] + 1
        next_states: dict[tuple[int, int], _Weights] = {}
        for (run, best), weights in states.items():
            next_run = 1 if has_gap else run + 1
            for state, next_weights in (
                ((0 if is_straight else run, best), weights),
                ((next_run, max(best, next_run)), add_value(weights, index)),
            ):
                if state in next_states:
                    next_states[state] = next_states[state] + next_weights
                elif next_weights.any():
                    next_states[state] = next_weights
        states = next_states
    outcomes = np.array([best for _, best in states])
    return WeightTable.from_pairs(outcomes, np.array(list(map(finish, states.values())), object))


def _compute_uniform_weights(
    sweep: Callable[..., WeightTable], groups: list[tuple[WeightTable, int]]
) -> WeightTable:
    """Count the sets of k values, then multiply by the number of surjections from the dice onto them."""
    [(table, dice_count)] = groups
    set_sizes = np.arange(min(dice_count, len(table)) + 1).astype(object)
    empty_set = surjection_counts = (set_sizes == 0).astype(int).astype(object)

    def increment_sizes(weights: _Weights, _: int = 0) -> _Weights:
        return np.concatenate([set_sizes[:1], weights[:-1]])

    for _ in range(dice_count):
        surjection_counts = set_sizes * (surjection_counts + increment_sizes(surjection_counts))
    return sweep(table.values.tolist(), empty_set, increment_sizes, surjection_counts.dot)


def _compute_general_weights(
    sweep: Callable[..., WeightTable], groups: list[tuple[WeightTable, int]]
) -> WeightTable:
    """Index the weights by how many dice of each group are still unassigned."""
    values = list_pool_values([table for table, _ in groups])
    value_weights = [table.get_weights_at(values) for table, _ in groups]
    initial_weights = np.zeros([size + 1 for _, size in groups], object)
    initial_weights.flat[-1] = 1
    matrices: dict[tuple[int, int], _Weights] = {}

    def get_transition_matrix(weight: int, size: int) -> _Weights:
        if (weight, size) not in matrices:
            counts = range(size + 1)
            rows = [[comb(old, new) * weight ** max(old - new, 0) for new in counts] for old in counts]
            matrices[weight, size] = np.array(rows, object)
        return matrices[weight, size]

    def assign_dice(weights: _Weights, index: int) -> _Weights:
        assigned = weights
        for row, (_, size) in zip(value_weights, groups, strict=True):  # each product rotates the axes by one
            assigned = np.tensordot(assigned, get_transition_matrix(row[index], size), (0, 0))
        return np.asarray(assigned - weights)

    return sweep(values.tolist(), initial_weights, assign_dice, lambda weights: weights.flat[0])
