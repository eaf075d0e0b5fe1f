"""The distribution of the sum of independent trials, in floating point."""

from dataclasses import dataclass
from math import ceil, floor, log, sqrt

import numpy as np

from dicelab.probability.arrays import FloatArray
from dicelab.probability.distribution import get_central_slice
from dicelab.probability.support import Support

_MAX_GRID_SIZE = 1 << 18
_NEGLIGIBLE_PROBABILITY = 1e-10
_ROUNDING_ERROR = 1e-14  # smaller probabilities are FFT noise
_MIN_STEPS_PER_COARSE_BIN = 16


@dataclass(frozen=True, eq=False)
class SumDistribution:
    """The probabilities of the evenly spaced `totals`.

    A histogram bin must be an odd multiple of `step` wide, and at least `min_bin_steps` steps.
    """

    totals: FloatArray
    probabilities: FloatArray
    step: int
    min_bin_steps: int

    def get_central_range(self, tail_probability: float) -> tuple[float, float]:
        """Return the first and last total after removing less than `tail_probability` from each end."""
        central_totals = self.totals[get_central_slice(self.probabilities, tail_probability)]
        return float(central_totals[0]), float(central_totals[-1])


def compute_sum_distribution(
    support: Support, probabilities: FloatArray, trial_count: int
) -> SumDistribution:
    """Return the distribution of the sum of `trial_count` outcomes, as a power of its Fourier transform.

    The transform is circular, so it only needs to be as long as the range that holds all but 1e-10 of the
    probability. If that exceeds `_MAX_GRID_SIZE` totals, the outcomes move to a coarser grid.
    """
    central = get_central_slice(probabilities, _NEGLIGIBLE_PROBABILITY / trial_count)
    origin, masses = support[central][0], probabilities[central] / probabilities[central].sum()
    offsets = support.outcomes[central] - origin
    low, high = _compute_sum_bounds(offsets.astype(float), masses, trial_count)
    coarseness = max(ceil((high - low) / support.stride / _MAX_GRID_SIZE), 1)
    step = support.stride * coarseness
    # Splitting each mass between its two neighboring grid points preserves the mean.
    cells, remainders = np.divmod(offsets, step)
    cells, upper_masses = np.append(cells, cells + 1), masses * remainders / step
    masses = np.append(masses - upper_masses, upper_masses)
    low, high = _compute_sum_bounds(cells[masses > 0].astype(float), masses[masses > 0], trial_count)
    indices = np.arange(floor(low), ceil(high) + 1)
    grid_size = 1 << indices.size.bit_length()
    spectrum = np.fft.rfft(np.bincount(cells % grid_size, masses, grid_size)) ** trial_count
    sum_masses = np.fft.irfft(spectrum)[indices % grid_size]
    return SumDistribution(
        origin * trial_count + indices * float(step),
        np.where(sum_masses > _ROUNDING_ERROR, sum_masses, 0),
        step,
        1 if coarseness == 1 else _MIN_STEPS_PER_COARSE_BIN,
    )


def _compute_sum_bounds(values: FloatArray, masses: FloatArray, trial_count: int) -> tuple[float, float]:
    """Return bounds that the sum passes with negligible probability, by Bernstein's inequality."""
    mean, exponent = float(values @ masses), -log(_NEGLIGIBLE_PROBABILITY)
    normal_radius = sqrt(2 * exponent * trial_count * float((values - mean) ** 2 @ masses))
    low, high = (
        trial_count * mean + np.sign(gap) * min(trial_count * abs(gap), normal_radius + exponent * abs(gap))
        for gap in (values.min() - mean, values.max() - mean)
    )
    return round(low, 6), round(high, 6)
