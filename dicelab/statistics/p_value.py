"""Significance levels and arithmetic on p-values."""

import sys
from math import expm1, log1p

SIGNIFICANCE_LEVEL = 0.05
MIN_P_VALUE = sys.float_info.min


def clamp_p_value(p_value: float) -> float:
    """Limit `p_value` to (0, 1], so that underflow never reports a possible sample as impossible."""
    return min(max(float(p_value), MIN_P_VALUE), 1.0)


def apply_sidak_correction(p_value: float, test_count: int) -> float:
    """Return 1 − (1 − `p_value`)^`test_count`."""
    if p_value == 1 or test_count <= 1:
        return p_value
    return clamp_p_value(-expm1(test_count * log1p(-p_value)))
