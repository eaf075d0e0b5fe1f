"""Exact distributions by running the NumPy evaluator on every combination of independent inputs."""

from collections.abc import Mapping
from math import ceil, prod
from typing import NoReturn

import numpy as np

from dicelab.expressions.evaluator import Evaluator
from dicelab.expressions.operations import Batch, get_integer_type, sum_pool
from dicelab.expressions.planning import (
    CancellationCheck,
    DiceGroup,
    Step,
    TableShape,
    estimate_operation_seconds,
)
from dicelab.expressions.pool_listing import (
    MAX_ESTIMATED_COUNT,
    MAX_NATIVE_BITS,
    Columns,
    count_multisets,
    create_listing,
)
from dicelab.expressions.syntax import Node
from dicelab.expressions.weight_table import (
    PRECISION_BITS,
    WeightArray,
    WeightedValues,
    WeightTable,
    sum_weights_by_value,
)

_CHUNK_SIZE = 1 << 16


def create_enumeration_step(
    node: Node, groups: Mapping[str, DiceGroup], check_cancelled: CancellationCheck
) -> Step:
    """Return the step for the sum of `node`, which has no dice and whose free names are keys of `groups`."""
    empty_scope = {
        name: Batch(np.empty((size, 0), np.int64), plan.shape.low, plan.shape.high)
        for name, (plan, size) in groups.items()
    }
    _, low, high = _evaluate_sum(node, empty_scope)
    # Nothing is subtracted, so floats keep the 12 digits of an approximate table.
    is_approximate = any(group.plan.is_approximate for group in groups.values())
    uses_floats = is_approximate and prod(map(count_multisets, groups.values())) > _CHUNK_SIZE
    listings = {
        name: create_listing(node, name, group, uses_floats, check_cancelled)
        for name, group in groups.items()
    }
    combination_count = min(prod(listing.column_count for listing in listings.values()), MAX_ESTIMATED_COUNT)
    bit_count = sum(group.bit_count for group in groups.values())
    weight_type = float if uses_floats else np.int64 if bit_count <= MAX_NATIVE_BITS else object
    row_count = sum(child.pool_size * child.pool_size.bit_length() for child in node.iter_nodes())
    seconds_each = 2e-8 * (1 + len(groups)) + 5e-10 * get_integer_type(low, high).itemsize * row_count
    if weight_type is object:
        seconds_each += len(groups) * estimate_operation_seconds(bit_count / 2, bit_count / 2)
    if high - low > _CHUNK_SIZE:  # the partial tables barely shrink, and are sorted repeatedly
        seconds_each += 4e-7 if weight_type is object else 6e-8

    def compute_table() -> WeightTable:
        inputs = {name: listing.list_columns() for name, listing in listings.items()}
        values, weights = _enumerate_combinations(node, inputs, weight_type, check_cancelled)
        if uses_floats:
            return WeightTable.from_sorted(values, list(map(ceil, (weights * 2.0**PRECISION_BITS).tolist())))
        return WeightTable.from_sorted(values, weights)

    return Step(
        TableShape(min(combination_count, high - low + 1), bit_count, low, high),
        combination_count * seconds_each + sum(listing.seconds for listing in listings.values()),
        compute_table,
        sum(listing.byte_count for listing in listings.values()),
    )


def _refuse_sampling(*_: object) -> NoReturn:
    raise AssertionError("An enumerated node must not contain dice")


def _evaluate_sum(node: Node, scope: Mapping[str, Batch]) -> Batch:
    return sum_pool(Evaluator(_refuse_sampling).evaluate_node(node, 0, scope).batch, node.span)


def _enumerate_combinations(
    node: Node, inputs: Mapping[str, Columns], weight_type: type, check_cancelled: CancellationCheck
) -> WeightedValues:
    combination_count = prod(weights.size for _, weights in inputs.values())
    parts: list[WeightedValues] = []
    for start in range(0, combination_count, _CHUNK_SIZE):
        check_cancelled()
        remainders = np.arange(start, min(start + _CHUNK_SIZE, combination_count))
        scope = {}
        chunk_weights: WeightArray = np.ones(remainders.size, weight_type)
        for name, (batch, weights) in inputs.items():
            remainders, indices = np.divmod(remainders, weights.size)
            scope[name] = batch._replace(rows=batch.rows.take(indices, 1))
            chunk_weights = chunk_weights * weights[indices]
        outcomes = np.broadcast_to(_evaluate_sum(node, scope).rows[0], chunk_weights.shape)
        parts.append(sum_weights_by_value([(outcomes, chunk_weights)]))
        if sum(values.size for values, _ in parts) > 2 * parts[0][0].size + _CHUNK_SIZE:
            parts = [sum_weights_by_value(parts)]
    return sum_weights_by_value(parts)
