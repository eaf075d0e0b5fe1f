"""Exact products and powers of polynomials with large non-negative integer coefficients."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np


def multiply_polynomials(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """Return the coefficients of the product, by Kronecker substitution and an FFT over bytes.

    Python's own multiplication would take seconds on these sizes, and would hold the GIL throughout. With at
    most 2²⁵ byte-sized digits, each sum is below 2⁴⁰, so the rounding error stays far below 1/2.
    """
    width = (sum(first) * sum(second)).bit_length() // 8 + 1
    byte_count = (len(first) + len(second) - 1) * width
    step = 1 << max(byte_count.bit_length() - 3, 0)
    transform_size = -(-byte_count // step) * step  # a power of two times at most 8, which is fast
    first_spectrum, second_spectrum = (
        np.fft.rfft(
            np.frombuffer(b"".join(term.to_bytes(width, "little") for term in terms), np.uint8),
            transform_size,
        )
        for terms in (first, second)
    )
    first_spectrum *= second_spectrum
    digit_sums = np.fft.irfft(first_spectrum, transform_size)[:byte_count].round().astype("<i8")
    byte_planes = digit_sums.view(np.uint8).reshape(-1, 8).T[:5]
    product = sum(
        int.from_bytes(plane.tobytes(), "little") << 8 * index for index, plane in enumerate(byte_planes)
    )
    return unpack_polynomial(product, width)


def unpack_polynomial(packed: int, byte_width: int) -> list[int]:
    """Return the digits of `packed` in base 256^`byte_width`, least significant first."""
    data = packed.to_bytes(-(-packed.bit_length() // 8), "little")
    return [
        int.from_bytes(data[start : start + byte_width], "little")
        for start in range(0, len(data), byte_width)
    ]


def raise_polynomial(weights: Sequence[int], exponent: int) -> list[int]:
    """Return the coefficients of P = Wⁿ, where W has the coefficients `weights` and n is `exponent`.

    With Q = (1 − x)·W, differentiating gives (1 − x)·Q·P′ = n·((1 − x)·Q′ + Q)·P. Fair dice have
    Q = 1 − xˢ, so each coefficient follows from only three earlier ones.
    """
    q = _compute_differences(list(weights))
    left = _compute_differences(q)
    derivative = _compute_differences([j * term for j, term in enumerate(q)][1:])
    right = [exponent * (a + b) for a, b in zip(derivative, q, strict=True)]
    terms = [(j, b + a * j, a) for j, (a, b) in enumerate(zip(left[1:], right, strict=True), 1) if a or b]
    coefficients = [weights[0] ** exponent]
    for k in range(1, exponent * (len(weights) - 1) + 1):
        total = 0
        for j, constant, a in terms:
            if j > k:
                break
            total += (constant - a * k) * coefficients[k - j]
        coefficients.append(total // (k * weights[0]))
    return coefficients


def _compute_differences(terms: list[int]) -> list[int]:
    """Multiply a polynomial by 1 − x."""
    return [current - previous for previous, current in pairwise([0, *terms, 0])]
