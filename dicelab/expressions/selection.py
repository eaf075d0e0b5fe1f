"""Order statistics of many small pools at once, by a sorting network.

A comparator is an element-wise minimum and maximum of two rows, which is far faster than sorting each column.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


def select_ranks(rows: NDArray[Any], ranks: range, is_sorted: bool = False) -> NDArray[Any]:
    """Return the elements of each column at the ascending `ranks`, in order only if `is_sorted`."""
    if len(ranks) == 1 and ranks[0] in (0, len(rows) - 1):
        return np.asarray(rows.max(0, keepdims=True) if ranks[0] else rows.min(0, keepdims=True))
    wires = list(rows)
    for low, high, needs_min, needs_max in _prune_network(len(rows), ranks, is_sorted):
        a, b = wires[low], wires[high]
        if needs_min:
            wires[low] = np.minimum(a, b)
        if needs_max:
            wires[high] = np.maximum(a, b)
    return np.stack(wires[ranks.start : ranks.stop])


@lru_cache(maxsize=64)
def _prune_network(size: int, ranks: range, is_sorted: bool) -> list[tuple[int, int, bool, bool]]:
    """Return the comparators that affect `ranks`, each with flags for the outputs that are used."""
    live_wires = set(ranks)
    unordered_wires = set() if is_sorted else set(ranks)
    comparators = []
    for low, high in reversed(list(_iter_comparators(size))):
        pair = {low, high}
        if pair & live_wires and not pair <= unordered_wires:
            comparators.append((low, high, low in live_wires, high in live_wires))
            live_wires |= pair
            unordered_wires -= pair
    dropped_count = size - len(ranks)
    if is_sorted or len(comparators) <= dropped_count * (size - 1):
        return comparators[::-1]
    # With few dropped ranks, one selection-sort pass for each is shorter.
    pairs = [(low, high) for high in reversed(range(ranks.stop, size)) for low in range(high)]
    pairs += [(low, high) for low in range(ranks.start) for high in range(low + 1, ranks.stop)]
    return [(low, high, True, True) for low, high in pairs]


def _iter_comparators(size: int) -> Iterator[tuple[int, int]]:
    """Yield the wire pairs of Batcher's odd-even merge sort for `size` wires."""
    for level in range((size - 1).bit_length()):
        run_length = 1 << level
        for distance in (run_length >> shift for shift in range(level + 1)):
            for start in range(distance % run_length, size - distance, 2 * distance):
                for low in range(start, min(start + distance, size - distance)):
                    if low // (2 * run_length) == (low + distance) // (2 * run_length):
                        yield low, low + distance
