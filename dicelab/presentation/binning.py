"""Equal-width bins of outcomes, for supports that are too wide for one bar or row per outcome."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.presentation.ticks import get_round_step
from dicelab.probability.arrays import FloatArray
from dicelab.probability.support import Support


@dataclass(frozen=True, eq=False)
class OutcomeBins:
    """Bin `i` holds the outcomes from `starts[i]` up to the next start. `stride` divides their gaps."""

    support: Support
    starts: range
    stride: int = 1

    @classmethod
    def from_span(cls, support: Support, span: range, max_count: int) -> OutcomeBins:
        """Return about `max_count` or fewer bins of a round width that cover `span`, which ends in outcomes.

        The width is a multiple of the outcomes' spacing, so that no bin has room for more than another.
        """
        if len(span) <= max_count:
            return cls(support, span)
        stride = support.stride
        width = stride * max(round(get_round_step(len(span[::stride]), max_count)), 1)
        start = span.start - span.start // stride * stride % width
        return cls(support, range(start, span.stop, width), stride)

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def width(self) -> int:
        return self.starts.step

    @cached_property
    def centers(self) -> FloatArray:
        return np.arange(len(self)) * float(self.width) + self.starts.start + (self.width - self.stride) / 2

    @cached_property
    def is_possible(self) -> NDArray[np.bool_]:
        """Whether each bin holds any outcome."""
        return np.diff(self._edge_indices) > 0

    @cached_property
    def _edge_indices(self) -> NDArray[np.intp]:
        return np.asarray(
            self.support.outcomes.searchsorted(self.starts.start + self.width * np.arange(len(self) + 1))
        )

    def find_bin(self, position: float) -> int | None:
        """Return the index of the bin at the x coordinate `position`, or None if it holds no outcome."""
        index = int((position - self.starts.start + self.stride / 2) // self.width)
        return index if 0 <= index < len(self) and self.is_possible[index] else None

    def get_outcomes(self, index: int) -> Support:
        return self.support[self._edge_indices[index] : self._edge_indices[index + 1]]

    def sum_values(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the total in each bin of `values`, which is indexed like the support."""
        edges = self._edge_indices
        totals = np.zeros(len(self), values.dtype)
        totals[self.is_possible] = np.add.reduceat(values[: edges[-1]], edges[:-1][self.is_possible])
        return totals
