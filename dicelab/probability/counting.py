"""Outcome counts, and the checkpoint totals of the running mean."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from dicelab.probability.arrays import CountArray, OutcomeArray
from dicelab.probability.face_sampler import iter_chunk_slices
from dicelab.probability.support import Support

_MAX_BITWISE_RANGE = 16  # distinct outcomes, which fit in four bits
_MIN_BITWISE_SIZE = 1 << 16  # outcomes; for fewer, counting bits is no faster than np.bincount

# The trial numbers at which the running mean is sampled: the first hundred, then 40 per decade.
CHECKPOINTS: CountArray = np.array([*range(1, 100), *(round(10 ** (step / 40)) for step in range(80, 481))])


def count_outcomes(outcomes: OutcomeArray, support: Support) -> CountArray:
    """Return the frequency of each value of `support` in `outcomes`, which must all be possible."""
    if not outcomes.size:
        return np.zeros(len(support), np.int64)
    span = support.span
    if len(span) > _MAX_BITWISE_RANGE:
        span = range(int(outcomes.min()), int(outcomes.max()) + 1)
    if len(span) > len(support) + outcomes.size:
        return np.bincount(support.get_indices(outcomes), minlength=len(support))
    # The operands may wrap around in the narrow type, but their difference fits it.
    offset_type = np.min_scalar_type(len(span) - 1)
    offsets = np.subtract(
        outcomes, np.int64(span.start).astype(offset_type), dtype=offset_type, casting="unsafe"
    )
    span_counts = (_count_bytes if offset_type == np.uint8 else _count_in_chunks)(offsets, len(span))
    counts = np.zeros(len(support), np.int64)
    indices = slice(support.count_below(span.start), support.count_below(span.stop))
    counts[indices] = span_counts[support.outcomes[indices] - span.start]
    return counts


def _count_in_chunks(values: OutcomeArray, bin_count: int) -> CountArray:
    chunk_counts = (
        np.bincount(values[chunk].astype(np.intp), minlength=bin_count)
        for chunk in iter_chunk_slices(values.size)
    )
    return sum(chunk_counts, np.zeros(bin_count, np.int64))


def _count_bytes(values: OutcomeArray, bin_count: int) -> CountArray:
    """Count the byte-sized `values`, several per operation if there are many."""
    if values.size < _MIN_BITWISE_SIZE:
        return _count_in_chunks(values, bin_count)
    remainder, aligned_values = np.split(values, [values.size % 64])
    counts = _count_in_chunks(remainder, bin_count)
    if bin_count <= _MAX_BITWISE_RANGE:
        return counts + _count_bitwise(aligned_values, bin_count)
    pair_counts = _count_in_chunks(aligned_values.view(np.uint16), 256 * bin_count).reshape(bin_count, 256)
    return np.asarray(counts + pair_counts.sum(0)[:bin_count] + pair_counts.sum(1))


def _count_bitwise(outcomes: OutcomeArray, bin_count: int) -> CountArray:
    """Count 64 outcomes per machine word, which is several times as fast as np.bincount."""
    bit_planes = _split_bit_planes(outcomes)
    # Count the outcomes that have at least the bits of each value set, then apply inclusion–exclusion.
    masks = {1 << bit_index: plane for bit_index, plane in enumerate(bit_planes)}
    counts = [outcomes.size]
    for value in range(1, bin_count):
        if upper_bits := value & (value - 1):
            masks[value] = masks[upper_bits] & masks[value - upper_bits]
        counts.append(int(np.bitwise_count(masks[value]).sum(dtype=np.uint32)))
    for bit, value in product((1, 2, 4, 8), range(bin_count)):
        if value & bit:
            counts[value - bit] -= counts[value]
    return np.array(counts)


def _split_bit_planes(values: OutcomeArray) -> NDArray[np.uint64]:
    """Transpose `values` (each below 16) into four bit planes, all in the same permuted order."""
    first, second = values.view(np.uint64).reshape(2, -1)
    planes = np.left_shift(first, 4, dtype=np.uint64)
    planes |= second
    pairs = planes.reshape(2, 2, -1)
    for (low, high), shift, mask in (
        (pairs, 2, 0x3333333333333333),
        (pairs.swapaxes(0, 1), 1, 0x5555555555555555),
    ):
        swap = low >> shift
        swap ^= high
        swap &= mask
        high ^= swap
        swap <<= shift
        low ^= swap
    return np.reshape(planes, (4, -1))


def compute_checkpoint_totals(outcomes: OutcomeArray, trial_offset: int = 0) -> CountArray:
    """Return the cumulative sum of `outcomes`, which follow `trial_offset` trials, at each checkpoint."""
    first, last = np.searchsorted(CHECKPOINTS, [trial_offset, trial_offset + outcomes.size], "right")
    end_indices = CHECKPOINTS[first:last] - trial_offset
    if not end_indices.size:
        return end_indices
    segments = np.split(outcomes, end_indices)[:-1]
    return np.cumsum([segment.sum(dtype=np.int64) for segment in segments])
