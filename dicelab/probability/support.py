"""The set of possible outcomes of an experiment."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, SupportsIndex, overload, override

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Support(Sequence[int]):
    """Strictly ascending integers, which may be negative and may have gaps. Equal to an equal `range`.

    Counts, weights and probabilities are arrays with one element for each outcome, in this order.
    """

    def __init__(self, outcomes: ArrayLike) -> None:
        self.outcomes: NDArray[np.int64] = np.asarray(outcomes, np.int64)

    @classmethod
    def from_bounds(cls, minimum: int, maximum: int) -> Support:
        """Return every integer from `minimum` to `maximum`, inclusive."""
        return cls(np.arange(minimum, maximum + 1))

    @cached_property
    def span(self) -> range:
        """The smallest range that contains every outcome. It can be billions long."""
        return range(self[0], self[-1] + 1) if self else range(0)

    @cached_property
    def stride(self) -> int:
        """The greatest common divisor of the gaps between outcomes."""
        return int(np.gcd.reduce(np.diff(self.outcomes))) or 1

    @property
    def is_dense(self) -> bool:
        return len(self) == len(self.span)

    @override
    def __len__(self) -> int:
        return self.outcomes.size

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Support: ...
    @override
    def __getitem__(self, index: SupportsIndex | slice) -> int | Support:
        return Support(self.outcomes[index]) if isinstance(index, slice) else int(self.outcomes[index])

    @override
    def __iter__(self) -> Iterator[int]:
        yield from self.outcomes.tolist()

    @override
    def __contains__(self, outcome: Any) -> bool:
        is_in_span = self.span.start <= outcome < self.span.stop
        return bool(is_in_span and self[self.count_below(outcome)] == outcome)

    @override
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Support | range) and np.array_equal(self.outcomes, other)

    @override
    def __hash__(self) -> int:
        return hash(self.span)

    @override
    def __repr__(self) -> str:
        return f"Support({self.span if self.is_dense else self.outcomes})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.outcomes, dtype, copy=copy)

    @override
    def index(self, value: int, start: int = 0, stop: int | None = None) -> int:
        if value not in self:
            raise ValueError(f"outcome={value} is not in {self!r}")
        return self.count_below(value)

    def count_below(self, value: int) -> int:
        """Return the number of outcomes that are less than `value`."""
        return int(self.outcomes.searchsorted(value))

    def get_indices(self, outcomes: NDArray[Any]) -> NDArray[np.intp]:
        """Return the index of each of `outcomes`, which must all be possible."""
        if self.is_dense:
            return outcomes.astype(np.intp) - self.span.start
        return np.asarray(self.outcomes.searchsorted(outcomes))

    def find_indices(self, values: Iterable[int]) -> NDArray[np.intp]:
        """Return the index of each distinct one of `values` that is a possible outcome."""
        distinct_values = np.fromiter(set(values), np.int64)
        indices = self.outcomes.searchsorted(distinct_values)
        return np.asarray(indices[self.outcomes.take(indices, mode="clip") == distinct_values])

    def contains_each(self, values: NDArray[Any]) -> NDArray[np.bool_]:
        """Return whether each of the integer `values` is a possible outcome."""
        is_in_span = (values >= self.span.start) & (values < self.span.stop)
        return np.asarray(is_in_span if self.is_dense else np.isin(values, self.outcomes))

    def select_range(self, values: range) -> Support:
        """Return the outcomes from `values.start` up to, but not including, `values.stop`."""
        return self[self.count_below(values.start) : self.count_below(values.stop)]
