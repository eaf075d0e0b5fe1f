"""The size of the largest group of equal faces: evaluation and exact distribution."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import comb

import numpy as np

from dicelab.probability.arrays import FaceArray


def count_matching_dice(faces: FaceArray, face: FaceArray | int) -> FaceArray:
    """Count the dice in each column that show `face`."""
    return np.asarray((faces == face).view(np.uint8).sum(0, dtype=np.uint8))


def get_largest_group_sizes(faces: FaceArray, side_count: int) -> FaceArray:
    """Return the size of the largest group in each column."""
    if 3 * side_count < 2 * len(faces):  # iterate over faces or over dice, whichever is faster
        group_sizes = (count_matching_dice(faces, face) for face in range(1, side_count + 1))
    else:
        group_sizes = (count_matching_dice(faces[index:], faces[index]) for index in range(len(faces) - 1))
    largest_sizes = np.ones(faces.shape[1], np.uint8)
    for group_size in group_sizes:
        np.maximum(largest_sizes, group_size, out=largest_sizes)
    return largest_sizes


@lru_cache(maxsize=4)
def compute_largest_group_weights(dice_count: int, side_count: int) -> list[list[int]]:
    """Return `weights[n][m]`, the number of rolls of n ≤ `dice_count` dice whose largest group is m."""
    cumulative_weights = [
        _count_bounded_rolls(max_size, dice_count, side_count) for max_size in range(dice_count + 1)
    ]
    return [[b - a for a, b in pairwise((0, *row))] for row in zip(*cumulative_weights, strict=True)]


def compute_loaded_largest_group_weights(
    dice_count: int, face_weights: Sequence[int], check_cancelled: Callable[[], object] = lambda: None
) -> list[int]:
    """Return the weight of each largest group size from 0 to `dice_count`, for any `face_weights`.

    Faces of equal weight behave as a fair die, and these dice combine by binomial convolution.
    """
    face_counts = Counter(filter(None, face_weights))
    sizes = range(dice_count + 1)
    binomials = {
        n: np.array([comb(n, k) for k in range(n + 1)], object)
        for n in (sizes if len(face_counts) > 2 else [dice_count])
    }
    cumulative_weights = [0]
    for max_size in sizes:
        weights: list[int] = []
        for index, (face_weight, face_count) in enumerate(face_counts.items(), 1):
            check_cancelled()
            roll_counts = _count_bounded_rolls(max_size, dice_count, face_count)
            factor = np.array([count * face_weight**n for n, count in enumerate(roll_counts)], object)
            required_sizes = [dice_count] if index == len(face_counts) else sizes
            weights = (
                [
                    np.dot(binomials[n] * factor[: n + 1], np.array(weights[n::-1], object))
                    for n in required_sizes
                ]
                if weights
                else list(factor)
            )
        cumulative_weights.append(weights[-1])
    return [b - a for a, b in pairwise(cumulative_weights)]


def estimate_largest_group_seconds(dice_count: int, face_weights: Sequence[int]) -> float:
    """Return the approximate running time of `compute_loaded_largest_group_weights`."""
    factor_count = len(set(face_weights) - {0})
    bit_count = dice_count * sum(face_weights).bit_length()
    operation_count = dice_count**2 * (5 * factor_count + max(factor_count - 2, 0) * dice_count / 2)
    return operation_count * (1e-7 + 3e-13 * bit_count**2)


def _count_bounded_rolls(max_size: int, dice_count: int, side_count: int) -> list[int]:
    """Return A(side_count, n) for n ≤ `dice_count`: the rolls with no face more than `max_size` times.

    With m = `max_size`, A(s, n+1) = s·(A(s, n) − C(n, m)·A(s−1, n−m)): add a die, unless its face already
    occurs m times. Each decrement of s needs m + 1 fewer dice, so the recursion is shallow.
    """
    binomials = [1]  # C(max_size + i, max_size)
    for i in range(1, dice_count - max_size):
        binomials.append(binomials[-1] * (max_size + i) // i)
    weights: list[int] = []
    for removed_count in range(min(side_count, dice_count // (max_size + 1)), -1, -1):
        face_count, max_dice_count = side_count - removed_count, dice_count - removed_count * (max_size + 1)
        previous_weights, weights = weights, [1]
        for n in range(max_dice_count):
            overflow_count = (
                binomials[n - max_size] * previous_weights[n - max_size]
                if n >= max_size and face_count
                else 0
            )
            weights.append(face_count * (weights[n] - overflow_count))
    return weights
