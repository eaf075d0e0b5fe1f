"""Vectorized, unbiased sampling of die faces.

A uniform integer below 6⁹ encodes nine dice, so each random word is split into several bytes, and each byte
into several faces. Rejection sampling of words above the last whole multiple removes modulo bias.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelab.probability.arrays import FaceArray
from dicelab.process_tuning import raise_malloc_threshold

UnsignedArray = NDArray[Any]

# Requests of up to half a buffer are served from it, since call overhead would dominate them.
_BUFFER_SIZE = 1 << 21
_CHILD_BUFFER_SIZE = 1 << 17
_CHUNK_SIZE = 1 << 18

raise_malloc_threshold()


class FaceSampler:
    """Samples faces of one kind of die. The same seed and call sequence give the same faces."""

    def __init__(
        self, seed: Sequence[int], weights: tuple[int, ...], buffer_size: int = _BUFFER_SIZE
    ) -> None:
        self._seed = seed
        self._buffer_size = buffer_size
        self._bit_generator = np.random.SFC64(list(seed))
        self._weights = weights
        self._buffer: FaceArray = np.empty(0, np.uint8)

    def create_child(self, side_count: int) -> FaceSampler:
        """Return an independent sampler for `side_count` sides, with this one's weights if they fit."""
        weights = self._weights if side_count == len(self._weights) else (1,) * side_count
        return FaceSampler([side_count, *self._seed], weights, _CHILD_BUFFER_SIZE)

    def sample_faces(self, dice_count: int, trial_count: int) -> FaceArray:
        """Return 1-based faces, with a row for each die and a column for each trial."""
        face_count = dice_count * trial_count
        if face_count > self._buffer.size:
            self._buffer = self._generate_faces(
                face_count if 2 * face_count > self._buffer_size else self._buffer_size
            )
        faces, self._buffer = self._buffer[:face_count], self._buffer[face_count:]
        return faces.reshape(dice_count, trial_count)

    def _generate_faces(self, count: int) -> FaceArray:
        # A loaded die is a fair one with more sides, several of which show the same face.
        side_indices = self._generate_uniform(sum(self._weights), count)
        if set(self._weights) != {1}:
            table = _build_face_table(self._weights)
            return np.concatenate(
                [table.take(side_indices[chunk]) for chunk in iter_chunk_slices(side_indices.size)]
            )
        side_indices += 1
        return side_indices

    def _generate_uniform(self, base: int, count: int) -> UnsignedArray:
        """Return at least `count` uniform integers below `base`."""
        digits_per_byte = max(digits for digits in range(1, 8) if base**digits < 256 or digits == 1)
        word_type, bytes_per_word = _select_packing(base**digits_per_byte)
        codes = base ** (digits_per_byte * bytes_per_word)
        words_per_code = min(256**word_type.itemsize // codes, np.iinfo(word_type).max)
        words = self._generate_words_below(
            words_per_code * codes, word_type, -(-count // (digits_per_byte * bytes_per_word))
        )
        words //= words_per_code
        numbers = np.empty((digits_per_byte, bytes_per_word, words.size), np.min_scalar_type(base))
        _extract_digits(words, base**digits_per_byte, numbers[0])
        _extract_digits(numbers[0], base, numbers)
        return numbers.reshape(-1)

    def _generate_words_below(self, limit: int, word_type: np.dtype[Any], count: int) -> UnsignedArray:
        words = self._generate_words(word_type, count)
        rejected_indices = np.flatnonzero(words > limit - 1)
        while rejected_indices.size:
            words[rejected_indices] = replacements = self._generate_words(word_type, rejected_indices.size)
            rejected_indices = rejected_indices[replacements > limit - 1]
        return words

    def _generate_words(self, word_type: np.dtype[Any], count: int) -> UnsignedArray:
        return self._bit_generator.random_raw(-(-count * word_type.itemsize // 8)).view(word_type)[:count]


def iter_chunk_slices(size: int) -> Iterator[slice]:
    """Yield slices covering `size` elements, to bound the int64 copies that NumPy functions make."""
    return (slice(start, start + _CHUNK_SIZE) for start in range(0, size, _CHUNK_SIZE))


def _extract_digits(codes: UnsignedArray, base: int, digits: UnsignedArray) -> None:
    """Write the digits of each code into a column of `digits`, whose first row may be `codes` itself."""
    digits[0] = codes
    for low, high in pairwise(digits):
        # code − base·(code // base), in the narrow type: overflow cancels, and NumPy's % is slow.
        codes = np.floor_divide(codes, base, out=high if codes.dtype == high.dtype else codes)
        high[:] = codes
        low -= high * base


@cache
def _select_packing(base: int) -> tuple[np.dtype[Any], int]:
    """Return the fastest word type for `base`, and the number of digits to extract per word."""

    def estimate_cost(packing: tuple[int, int]) -> float:  # measured nanoseconds per digit
        size, digits = packing
        rejection_rate = 256**size / (256**size - 256**size % base**digits) - 1
        return float((0.3 * size + 12 * rejection_rate) / digits + 0.06 * size)

    packings = [(size, digits) for size in (2, 4) for digits in range(1, 9) if base**digits < 256**size]
    size, digits = min(packings, key=estimate_cost)
    return np.dtype(f"u{size}"), digits


@lru_cache(maxsize=4)
def _build_face_table(weights: tuple[int, ...]) -> FaceArray:
    """Return the face on each 0-based side of the equivalent fair die."""
    return np.repeat(np.arange(1, len(weights) + 1, dtype=np.uint8), weights)
