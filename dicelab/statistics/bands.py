"""The 95% ranges of counts and means."""

import numpy as np
lazy from scipy import special

from dicelab.probability.arrays import FloatArray
from dicelab.probability.distribution import Distribution

_Z_SCORE = 1.959963984540054  # 2.5% of a normal curve lies beyond it
_MAX_CORRECTED_DEVIATION = 100  # above this, the initial estimate is off by at most one count


def compute_count_band(trial_count: int, probabilities: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the 2.5% and 97.5% quantiles of the binomial count for each of `probabilities`."""
    return _compute_quantiles(0.025, -_Z_SCORE, trial_count, probabilities), _compute_quantiles(
        0.975, _Z_SCORE, trial_count, probabilities
    )


def compute_mean_band(exact: Distribution, trial_counts: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the exact mean ± 2σ/√N."""
    margin = 2 * exact.standard_deviation / np.sqrt(trial_counts)
    return float(exact.mean) - margin, float(exact.mean) + margin


def _compute_quantiles(
    level: float, z_score: float, trial_count: int, probabilities: FloatArray
) -> FloatArray:
    """Step from a Cornish–Fisher estimate to the exact quantile. SciPy's inverse is too slow per frame."""
    standard_deviations = np.sqrt(trial_count * probabilities * (1 - probabilities))
    skew = (z_score * z_score - 1) * (1 - 2 * probabilities) / 6
    counts: FloatArray = np.clip(
        np.ceil(trial_count * probabilities + z_score * standard_deviations + skew - 0.5), 0, trial_count
    )
    pending_indices = np.flatnonzero(standard_deviations < _MAX_CORRECTED_DEVIATION)
    while pending_indices.size:
        estimates, probability = counts[pending_indices], probabilities[pending_indices]
        step = 1.0 * (_compute_cdf(estimates, trial_count, probability) < level) - (
            _compute_cdf(estimates - 1, trial_count, probability) >= level
        )
        counts[pending_indices] += step
        pending_indices = pending_indices[step != 0]
    return counts


def _compute_cdf(counts: FloatArray, trial_count: int, probabilities: FloatArray) -> FloatArray:
    clipped_counts = np.clip(counts, 0, max(trial_count - 1, 0))
    upper_tails = special.betainc(
        clipped_counts + 1, np.maximum(trial_count - clipped_counts, 1), probabilities
    )
    return np.asarray(np.where(counts < 0, 0.0, np.where(counts >= trial_count, 1.0, 1 - upper_tails)))
