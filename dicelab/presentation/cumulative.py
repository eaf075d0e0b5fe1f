"""The choice between exactly, at least and at most, for the histogram and the table of exact values."""

from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.i18n import gettext
from dicelab.lab.running_proportion import get_event_mask
from dicelab.presentation.binning import OutcomeBins
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support


class CumulativeMode(Enum):
    """Which outcomes a bar or row counts: its own, or also all larger or all smaller ones."""

    EXACTLY = auto()
    AT_LEAST = auto()
    AT_MOST = auto()

    @property
    def label(self) -> str:
        return {
            CumulativeMode.EXACTLY: gettext("Exactly"),
            CumulativeMode.AT_LEAST: gettext("At least"),
            CumulativeMode.AT_MOST: gettext("At most"),
        }[self]

    def format_title(self, title: str) -> str:
        """Qualify `title`, which names the outcomes."""
        return {
            CumulativeMode.EXACTLY: "{title}",
            CumulativeMode.AT_LEAST: gettext("{title}, at least"),
            CumulativeMode.AT_MOST: gettext("{title}, at most"),
        }[self].format(title=title)

    def get_indices(self, support: Support, first: int, last: int) -> slice[int, int, None]:
        """Return the indices of `support` that a bar of the outcomes `first` to `last` counts."""
        start = 0 if self is CumulativeMode.AT_MOST else support.count_below(first)
        return slice(
            start, len(support) if self is CumulativeMode.AT_LEAST else support.count_below(last + 1)
        )

    def mark_event(self, support: Support, event: frozenset[int]) -> NDArray[np.bool_]:
        """Return which outcomes to highlight: those of `event`, or the one whose cumulative bar equals it."""
        mask = get_event_mask(support, event)
        if self is CumulativeMode.EXACTLY or not event:
            return mask
        index = len(support) - len(event) if self is CumulativeMode.AT_LEAST else len(event) - 1
        is_tail = mask[self.get_indices(support, support[index], support[index])].all()
        return np.asarray((np.arange(len(support)) == index) & is_tail)

    def sum_bins(self, bins: OutcomeBins, values: NDArray[Any]) -> NDArray[Any]:
        """Return the height of each bar. A cumulative height includes the `values` outside all `bins`."""
        totals, start = bins.sum_values(values), bins.starts.start
        if self is CumulativeMode.AT_MOST:
            totals = totals.cumsum() + values[: bins.support.count_below(start)].sum()
        elif self is CumulativeMode.AT_LEAST:
            stop_index = bins.support.count_below(start + len(bins) * bins.width)
            totals = totals[::-1].cumsum()[::-1] + values[stop_index:].sum()
        return np.where(bins.is_possible, totals, 0)


def sum_weights(exact: Distribution, indices: slice[int, int, None]) -> int:
    """Return the total of `exact.weights[indices]`, in constant time. `indices` must not be empty."""
    totals = exact.cumulative_weights
    return totals[indices.stop - 1] - totals[indices.start] + exact.weights[indices.start]
