"""The meaning of every operator and function, on arrays.

Simulation, typed faces and exact enumeration all call `apply_operation`. Each array carries bounds on its
values, which select the narrowest integer type and so set the speed of a simulation.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.expressions import syntax
from dicelab.expressions.errors import ExpressionError, Span
from dicelab.expressions.limits import validate_magnitude
from dicelab.expressions.selection import select_ranks
from dicelab.i18n import gettext

type IntegerArray = NDArray[np.signedinteger[Any]]

COMPARATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}


class Batch(NamedTuple):
    """Values from `low` to `high`, with a row per pool element and a column per trial.

    A constant has one column, which broadcasts.
    """

    rows: IntegerArray
    low: int
    high: int

    @classmethod
    def from_array(cls, rows: NDArray[Any]) -> Batch:
        """Return the non-empty `rows` in the narrowest type, bounded by their actual extremes."""
        low, high = int(rows.min()), int(rows.max())
        return cls(rows.astype(get_integer_type(low, high), copy=False), low, high)

    @classmethod
    def from_mask(cls, mask: NDArray[np.bool_]) -> Batch:
        return cls(mask.view(np.int8), 0, 1)


def get_integer_type(*bounds: int) -> np.dtype[Any]:
    """Return the narrowest signed type that holds each of `bounds` and its negation."""
    return _get_type_for_bits(max(map(abs, bounds)).bit_length())


@cache
def _get_type_for_bits(bit_count: int) -> np.dtype[Any]:
    return np.min_scalar_type(-(1 << min(bit_count, 63)))


def sum_pool(pool: Batch, span: Span) -> Batch:
    """Return the sum of each column of `pool`."""
    size = len(pool.rows)
    if size == 1:
        return pool
    low, high = size * pool.low, size * pool.high
    validate_magnitude(low, high, span)
    if pool.rows.itemsize == 1 and pool.low >= 0 and 127 < high < 256:  # widening once is faster
        return Batch(pool.rows.view(np.uint8).sum(0, np.uint8, keepdims=True).astype(np.int16), low, high)
    return Batch(pool.rows.sum(0, get_integer_type(low, high), keepdims=True), low, high)


def apply_operation(node: syntax.Node, operands: Sequence[Batch]) -> Batch:
    """Return the value of a deterministic `node`, given the values of its children."""
    if isinstance(node, syntax.Number):
        return Batch.from_array(np.array([[node.value]]))
    operands = [
        operand if node.is_pool_operand(index) else sum_pool(operand, node.span)
        for index, operand in enumerate(operands)
    ]
    first = operands[0]
    match node:
        case syntax.Chain(operators):
            for symbol, operand, child in zip(operators, operands[1:], node.children[1:], strict=True):
                first = _apply_binary(symbol, first, operand, child.span)
            return first
        case syntax.Comparison(operators):
            pairs = zip(operators, pairwise(operands), strict=True)
            masks = (COMPARATORS[symbol](left.rows, right.rows) for symbol, (left, right) in pairs)
            return Batch.from_mask(reduce(operator.and_, masks))
        case syntax.Membership(intervals):
            return _test_membership(first, intervals)
        case syntax.Unary("-"):
            return Batch(-first.rows, -first.high, -first.low)
        case syntax.Unary("not"):
            return Batch.from_mask(first.rows == 0)
        case syntax.Unary("abs"):
            return Batch(np.abs(first.rows), max(first.low, -first.high, 0), max(-first.low, first.high))
        case syntax.Power(exponent):
            one = Batch(np.ones_like(first.rows, np.int8), 1, 1)
            return _multiply_all([one, *[first] * exponent], node.span)
        case syntax.Conditional():
            return _select_branch(*operands)
        case syntax.Pool():
            rows = np.concatenate(broadcast_columns(operands))
            return Batch(rows, min(item.low for item in operands), max(item.high for item in operands))
        case syntax.Count("in", intervals):
            return sum_pool(_test_membership(first, intervals), node.span)
        case syntax.Count(symbol):
            return sum_pool(Batch.from_mask(COMPARATORS[symbol](first.rows, operands[1].rows)), node.span)
        case syntax.Keep(rank_slice=ranks) | syntax.Reduction(rank_slice=slice() as ranks):
            return first._replace(rows=select_ranks(first.rows, range(len(first.rows))[ranks]))
        case syntax.Reduction("sum"):
            return sum_pool(first, node.span)
        case syntax.Reduction("product"):
            return _multiply_all([first._replace(rows=row[None]) for row in first.rows], node.span)
        case syntax.Reduction(function):
            return _measure_pattern(function, first)
    raise TypeError(f"node={node!r} is not a deterministic operation")


def broadcast_columns(batches: Sequence[Batch]) -> list[IntegerArray]:
    """Return the rows of each of `batches`, with constants repeated for every trial."""
    shape = np.broadcast_shapes(*(batch.rows.shape[1:] for batch in batches))
    return [np.broadcast_to(batch.rows, (len(batch.rows), *shape)) for batch in batches]


def _apply_binary(symbol: str, left: Batch, right: Batch, span: Span) -> Batch:
    if symbol in ("and", "or"):
        combine = operator.and_ if symbol == "and" else operator.or_
        return Batch.from_mask(combine(left.rows != 0, right.rows != 0))
    right_extremes = {right.low, right.high}
    if symbol in ("//", "mod"):
        if not right.rows.all():
            raise ExpressionError(gettext("The divisor can be 0."), span)
        right_extremes |= {unit for unit in (-1, 1) if right.low <= unit <= right.high}
        right_extremes = right_extremes - {0} or {1}
    if symbol == "mod":
        low, high = min(right.low + 1, 0), max(right.high - 1, 0)
    else:
        corners = [_ARITHMETIC[symbol](a, b) for a in (left.low, left.high) for b in right_extremes]
        low, high = min(corners), max(corners)
        validate_magnitude(low, high, span)
    dtype = get_integer_type(low, high, left.low, left.high, right.low, right.high)
    a, b = left.rows.astype(dtype, copy=False), right.rows.astype(dtype, copy=False)
    # NumPy vectorizes division by a constant but not the remainder. Any overflow of the product cancels.
    return Batch(a - a // b * b if symbol == "mod" else _ARITHMETIC[symbol](a, b), low, high)


def _multiply_all(factors: Sequence[Batch], span: Span) -> Batch:
    return reduce(lambda left, right: _apply_binary("*", left, right, span), factors)


def _select_branch(condition: Batch, if_true: Batch, if_false: Batch) -> Batch:
    low, high = min(if_true.low, if_false.low), max(if_true.high, if_false.high)
    # Branch-free, and several times as fast as np.where. Any overflow of the difference cancels.
    true_rows, false_rows = (
        batch.rows.astype(get_integer_type(low, high), copy=False) for batch in (if_true, if_false)
    )
    return Batch((true_rows - false_rows) * (condition.rows != 0).view(np.int8) + false_rows, low, high)


def _test_membership(batch: Batch, intervals: syntax.Intervals) -> Batch:
    rows = batch.rows
    masks = (rows == low if low == high else (rows >= low) & (rows <= high) for low, high in intervals)
    return Batch.from_mask(reduce(operator.or_, masks))


def _measure_pattern(function: str, pool: Batch) -> Batch:
    """Return `matches`, `distinct` or `straight` of each column, from the steps of the sorted pool."""
    size = len(pool.rows)
    rows = select_ranks(pool.rows, range(size), is_sorted=True)
    dtype = get_integer_type(size)
    is_new = rows[1:] != rows[:-1]
    if function == "distinct":
        return Batch(is_new.view(np.int8).sum(0, dtype, keepdims=True) + 1, 1, size)
    run_length = np.zeros((1, rows.shape[1]), dtype)  # excludes the first element of the run
    longest = run_length.copy()
    for previous, current, is_new_value in zip(rows, rows[1:], is_new, strict=False):
        if function == "matches":
            run_length += 1
            run_length *= (~is_new_value).view(np.int8)
        else:
            run_length += is_new_value.view(np.int8)
            run_length *= (current - 1 <= previous).view(np.int8)
        np.maximum(longest, run_length, out=longest)
    return Batch(longest + 1, 1, size)
