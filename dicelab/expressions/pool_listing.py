"""Lists the values of a pool that an expression can distinguish, each as a column with its weight."""

from collections.abc import Callable, Sequence
from math import comb, prod
from typing import NamedTuple

import numpy as np

from dicelab.expressions import syntax
from dicelab.expressions.limits import MAX_CALCULATION_BYTES, MAX_CALCULATION_SECONDS
from dicelab.expressions.operations import Batch, IntegerArray, apply_operation
from dicelab.expressions.planning import (
    CancellationCheck,
    DiceGroup,
    estimate_integer_bytes,
    estimate_operation_seconds,
)
from dicelab.expressions.syntax import Node
from dicelab.expressions.weight_table import WeightArray

MAX_NATIVE_BITS = 55  # leaves room in an int64 for a factor of up to 200
MAX_ESTIMATED_COUNT = 10**30  # keeps estimates within the range of a float

_SUM = syntax.Reduction("sum")

type Columns = tuple[Batch, WeightArray]


class Listing(NamedTuple):
    """The estimated cost of `list_columns`, which returns at most `column_count` columns."""

    column_count: int
    seconds: float
    byte_count: float
    list_columns: Callable[[], Columns]

    @property
    def cost(self) -> float:
        """The sum of the proportions of the time limit and the memory limit that the listing uses."""
        return self.seconds / MAX_CALCULATION_SECONDS + self.byte_count / MAX_CALCULATION_BYTES


def create_listing(
    root: Node, name: str, group: DiceGroup, uses_floats: bool, check_cancelled: CancellationCheck
) -> Listing:
    """Return the cheapest listing of `group`, the pool that is bound to `name` in `root`."""
    shape, size = group.plan.shape, group.size
    is_native = uses_floats or group.bit_count <= MAX_NATIVE_BITS
    operation_seconds = 2e-8 if is_native else estimate_operation_seconds(group.bit_count)
    column_bytes = 3 * size + 48 + 2 * (8 if is_native else estimate_integer_bytes(group.bit_count))

    def get_single_values() -> Columns:
        table = group.plan.get_table()
        if uses_floats:
            return Batch.from_array(table.values[None]), (table.weights / table.total_weight).astype(float)
        return Batch.from_array(table.values[None]), table.weights.astype(np.int64 if is_native else object)

    multiset_count = count_multisets(group)
    multisets = Listing(
        multiset_count,
        multiset_count * (3 * (1 + size / shape.size) * operation_seconds + size * 5e-9),
        multiset_count * column_bytes,
        lambda: _list_multisets(*get_single_values(), size, check_cancelled),
    )
    if not (aggregates := _find_aggregates(root, name)):
        return multisets
    terms = _evaluate_terms(aggregates, Batch(np.empty((1, 0), np.int64), shape.low, shape.high))
    key_count = min(prod(_count_aggregate_values(aggregates, terms, size)), MAX_ESTIMATED_COUNT)
    class_count = min(prod(_count_aggregate_values(aggregates, terms, 1)), shape.size)
    state_count = min(key_count, multiset_count, comb(class_count + size - 1, size))
    step_seconds = state_count * (class_count * operation_seconds + size * 1e-9) + key_count * 1e-8
    representatives = Listing(
        state_count,
        (size - 1) * (step_seconds + class_count * 2e-5),
        state_count * column_bytes + key_count * 40,
        lambda: _list_representatives(*get_single_values(), size, aggregates, check_cancelled),
    )
    return min(multisets, representatives, key=lambda listing: listing.cost)


def count_multisets(group: DiceGroup) -> int:
    return min(comb(group.plan.shape.size + group.size - 1, group.size), MAX_ESTIMATED_COUNT)


def _list_multisets(
    values: Batch, value_weights: WeightArray, size: int, check_cancelled: CancellationCheck
) -> Columns:
    """Return a column for each multiset of `size` of `values`, weighted by its multinomial count."""
    value_count, weights = value_weights.size, value_weights
    divide = np.true_divide if weights.dtype == float else np.floor_divide
    rows, last_indices, run_lengths = values.rows, np.arange(value_count), np.ones(value_count, np.int64)
    for length in range(2, size + 1):  # extend each ascending prefix by every value from its last one up
        check_cancelled()
        extension_counts = value_count - last_indices
        first_columns = extension_counts.cumsum() - extension_counts
        increments = np.arange(extension_counts.sum()) - first_columns.repeat(extension_counts)
        last_indices = last_indices.repeat(extension_counts) + increments
        run_lengths = run_lengths.repeat(extension_counts) * (increments == 0) + 1
        weights = (weights * length).repeat(extension_counts) * value_weights[last_indices]
        weights = divide(weights, run_lengths)
        rows = np.vstack([rows.repeat(extension_counts, 1), values.rows[0, last_indices]])
    return values._replace(rows=rows), weights


def _find_aggregates(root: Node, name: str) -> list[Node]:
    """Return the sum, extremes and counts of the pool `name` in `root`, or none if it has other uses."""
    [(binding, _)] = root.iter_uses(name)
    if not isinstance(binding, syntax.Let):
        return []
    aggregates: list[Node] = []
    for parent, index in binding.iter_uses(binding.name):
        match parent:
            case _ if not parent.is_pool_operand(index):
                aggregates.append(_SUM)
            case syntax.Reduction("sum" | "min" | "max"):
                aggregates.append(parent)
            case syntax.Count(children=[_] | [_, syntax.Number()]):
                aggregates.append(parent)
            case _:
                return []
    return list(dict.fromkeys(aggregates))


def _evaluate_terms(aggregates: Sequence[Node], values: Batch) -> list[Batch]:
    """Return each of `aggregates` for pools that hold a single one of `values`."""
    return [
        apply_operation(node, [values, *(apply_operation(constant, []) for constant in node.children[1:])])
        for node in aggregates
    ]


def _get_combiner(aggregate: Node) -> np.ufunc:
    """Return the function that combines the values of `aggregate` for two parts of a pool."""
    function = aggregate.function if isinstance(aggregate, syntax.Reduction) else "sum"
    return {"sum": np.add, "min": np.minimum, "max": np.maximum}[function]


def _count_aggregate_values(aggregates: Sequence[Node], terms: Sequence[Batch], size: int) -> list[int]:
    """Return the length of the range of each of `aggregates`, for a pool of `size`."""
    return [
        (term.high - term.low) * (size if _get_combiner(aggregate) is np.add else 1) + 1
        for aggregate, term in zip(aggregates, terms, strict=True)
    ]


def _list_representatives(
    values: Batch,
    value_weights: WeightArray,
    size: int,
    aggregates: Sequence[Node],
    check_cancelled: CancellationCheck,
) -> Columns:
    """Return one pool for each combination of `aggregates`, with the total weight of all pools that have it.

    Pools grow by one die at a time, and merge by a mixed-radix key whose digits are their aggregates.
    """
    terms, combiners = _evaluate_terms(aggregates, values), list(map(_get_combiner, aggregates))
    *scales, key_count = np.cumprod([1, *_count_aggregate_values(aggregates, terms, size)])
    digits = np.vstack(
        [(term.rows.astype(np.int64) - term.low) * scale for term, scale in zip(terms, scales, strict=True)]
    )
    _, first_indices, classes = np.unique(digits.sum(0), return_index=True, return_inverse=True)
    class_rows, class_digits = values.rows[:, first_indices], digits[:, first_indices]
    class_weights = np.zeros(first_indices.size, value_weights.dtype)
    np.add.at(class_weights, classes, value_weights)

    def combine_digits(left: IntegerArray, right: IntegerArray) -> list[IntegerArray]:
        return [combine(a, b) for combine, a, b in zip(combiners, left, right, strict=True)]

    rows, digits, weights = class_rows, class_digits, class_weights
    for _ in range(size - 1):
        totals, sources = np.zeros(key_count, weights.dtype), np.full(key_count, -1)
        for index, class_weight in enumerate(class_weights):
            check_cancelled()
            keys = sum(combine_digits(digits, class_digits[:, index]))
            np.add.at(totals, keys, weights * class_weight)
            sources[keys] = np.arange(weights.size) + index * weights.size
        is_reached = sources >= 0
        class_indices, pool_indices = np.divmod(sources[is_reached], weights.size)
        rows = np.vstack([rows.take(pool_indices, 1), class_rows[:, class_indices]])
        digits = np.array(combine_digits(digits[:, pool_indices], class_digits[:, class_indices]))
        weights = totals[is_reached]
    return values._replace(rows=rows), weights
