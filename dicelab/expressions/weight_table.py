"""The sparse integer weights that the exact evaluator computes with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd, lcm
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicelab.probability.polynomials import multiply_polynomials

# An unbounded distribution is held in fixed point, and loses each tail of probability 2⁻¹⁴⁰ (7e-43).
PRECISION_BITS = 256
TAIL_BITS = 140

type WeightArray = NDArray[Any]  # Python integers, int64 where their total fits, or probabilities
type WeightedValues = tuple[NDArray[Any], WeightArray]


def sum_weights_by_value(parts: Iterable[WeightedValues]) -> WeightedValues:
    """Return the distinct values of all `parts` in ascending order, each with its total weight."""
    values, weights = map(np.concatenate, zip(*parts, strict=True))
    order = values.argsort(kind="stable")
    values = values[order]
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    return values[starts], np.add.reduceat(weights[order], starts)


@dataclass(frozen=True, eq=False)
class WeightTable:
    """Ascending `values`, each with a positive weight. The weights are rounded if `is_approximate`."""

    values: NDArray[np.int64]
    weights: NDArray[np.object_]
    is_approximate: bool = False

    @classmethod
    def from_pairs(cls, values: NDArray[Any], weights: WeightArray) -> WeightTable:
        """Return the table of unordered `values`, adding the `weights` of equal values."""
        return cls.from_sorted(*sum_weights_by_value([(values, weights)]))

    @classmethod
    def from_sorted(cls, values: ArrayLike, weights: ArrayLike) -> WeightTable:
        """Return the table of strictly ascending `values`, without those of weight 0."""
        weight_array = np.array(weights, object)
        is_possible = weight_array > 0
        return cls(np.asarray(values, np.int64)[is_possible], weight_array[is_possible])

    @classmethod
    def from_polynomial(cls, low: int, stride: int, coefficients: ArrayLike) -> WeightTable:
        """Return the table in which `low + stride * index` has the weight `coefficients[index]`."""
        weights = np.array(coefficients, object)
        return cls.from_sorted(low + stride * np.arange(weights.size), weights)

    def __len__(self) -> int:
        return self.values.size

    @property
    def low(self) -> int:
        return int(self.values[0])

    @property
    def high(self) -> int:
        return int(self.values[-1])

    @cached_property
    def total_weight(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def stride(self) -> int:
        """The greatest common divisor of the gaps between values, or 0 for a constant."""
        return int(np.gcd.reduce(self.values - self.low))

    @property
    def is_uniform(self) -> bool:
        return bool((self.weights == self.weights[0]).all())

    def get_weights_at(self, values: NDArray[np.int64]) -> NDArray[np.object_]:
        """Return the weight of each of the ascending `values`, which include all of this table's."""
        weights = np.zeros(values.size, object)
        weights[values.searchsorted(self.values)] = self.weights
        return weights

    def to_polynomial(self, stride: int) -> list[int]:
        """Return the weights of `low`, `low + stride`, and so on up to `high`."""
        return list(self.get_weights_at(np.arange(self.low, self.high + 1, stride)))

    def mix_tables(self, tables: Sequence[WeightTable]) -> WeightTable:
        """Return the table of a value from `tables[index]`, where `index` has this table's weights."""
        total_weight = lcm(*(table.total_weight for table in tables))
        parts = (
            (table.values, table.weights * (weight * total_weight // table.total_weight))
            for table, weight in zip(tables, self.weights, strict=True)
        )
        return WeightTable.from_sorted(*sum_weights_by_value(parts))

    def negate_values(self) -> WeightTable:
        return WeightTable(-self.values[::-1], self.weights[::-1], self.is_approximate)

    def convolve_with(self, other: WeightTable) -> WeightTable:
        """Return the table of the sum of independent values from this table and `other`."""
        stride = gcd(self.stride, other.stride) or 1
        product = multiply_polynomials(self.to_polynomial(stride), other.to_polynomial(stride))
        return WeightTable.from_polynomial(self.low + other.low, stride, product)

    def round_weights(self) -> WeightTable:
        """Return an approximate table of about `PRECISION_BITS`, without its negligible tails."""
        shift = max(self.total_weight.bit_length() - PRECISION_BITS, 0)
        weights = -(-self.weights >> shift)  # rounds up, so that a possible value stays possible
        cumulative_weights = weights.cumsum()
        total_weight = cumulative_weights[-1]
        tail_weight = total_weight >> TAIL_BITS
        start = cumulative_weights.searchsorted(tail_weight, "right")
        stop = cumulative_weights.searchsorted(total_weight - tail_weight) + 1
        return WeightTable(self.values[start:stop], weights[start:stop], is_approximate=True)
