"""Repeated samples of simulated trials, in constant memory, and their exact sampling distributions.

Samples are cut from the blocks of `SimulationConfig`, so they depend on the seed and the sample size alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy import special

from dicelab.errors import InputError
from dicelab.experiments.simulation import SimulationConfig
from dicelab.i18n import format_count, gettext
from dicelab.probability.arrays import CountArray, FloatArray, OutcomeArray
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support
from dicelab.progress import ProgressCallback, ignore_progress
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.statistics.event import EventCount
from dicelab.statistics.sum_distribution import SumDistribution, compute_sum_distribution

DEFAULT_SAMPLE_SIZE = 36
SAMPLE_SIZE_RANGE = range(1, 10_001)
CONFIDENCE_PERCENT_RANGE = range(80, 100)
MAX_RECENT_SAMPLES = 100
_LIKELY_TAIL_PROBABILITY = 2e-4
_MAX_LIKELY_BINS = 80
_VARIANCE_BIN_COUNT = 18
_MAX_SAMPLES_PER_STEP = 1 << 16  # bounds the arrays that have an element per sample
_TIE_TOLERANCE = 1e-9  # an interval that ends exactly at the exact mean contains it

type ConfidencePercent = int | None  # of Student's t interval; None is mean ± 2·s/√N


class Statistic(Enum):
    MEAN = auto()
    VARIANCE = auto()
    COUNT = auto()  # of the event


class Histogram(NamedTuple):
    """The weight in each occupied bin. Bin `i` is centered on `origin + i * width`."""

    origin: float
    width: float
    indices: CountArray = np.empty(0, np.int64)
    weights: FloatArray = np.empty(0)

    @property
    def centers(self) -> FloatArray:
        return self.origin + self.width * self.indices

    def get_indices(self, values: FloatArray) -> CountArray:
        return np.asarray(np.floor((values - self.origin) / self.width + 0.5), np.int64)

    def add_values(self, values: FloatArray, weights: FloatArray | None = None) -> Histogram:
        """Return the histogram with `values` added, each with a weight of 1 unless `weights` is given."""
        indices = self.get_indices(values)
        if weights is None:
            indices, counts = _count_distinct(indices)
            weights = counts.astype(float)
        indices, positions = np.unique(np.append(self.indices, indices), return_inverse=True)
        totals = np.bincount(positions, np.append(self.weights, weights)).astype(float)
        return self._replace(indices=indices, weights=totals)


@dataclass(frozen=True)
class SamplingConfig:
    """What to sample and to record. Intervals and the exact curve refer to `exact`."""

    simulation: SimulationConfig
    exact: Distribution
    size: int = DEFAULT_SAMPLE_SIZE
    statistic: Statistic = Statistic.MEAN
    event: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        validate_sample_size(self.size)

    @property
    def max_sample_count(self) -> int:
        return self.simulation.experiment.max_trial_count // self.size

    @cached_property
    def event_probability(self) -> Fraction:
        return self.exact.get_probability(self.event)

    @property
    def expected_value(self) -> Fraction:
        """The exact mean of the statistic."""
        if self.statistic is Statistic.COUNT:
            return self.size * self.event_probability
        return self.exact.mean if self.statistic is Statistic.MEAN else self.exact.variance

    @cached_property
    def standard_error(self) -> float:
        """The exact standard deviation of the statistic. For the mean it is σ/√N."""
        exact, size = self.exact, self.size
        if self.statistic is Statistic.COUNT:
            return sqrt(size * self.event_probability * (1 - self.event_probability))
        if self.statistic is Statistic.MEAN:
            return sqrt(exact.variance / size)
        fourth_moment = (exact.support.outcomes - float(exact.mean)) ** 4 @ exact.probabilities
        return sqrt(max(fourth_moment - exact.variance**2 * (size - 3) / max(size - 1, 1), 0) / size)

    @cached_property
    def likely_range(self) -> tuple[float, float]:
        """The range in which nearly all values of the statistic lie."""
        if self.statistic is Statistic.VARIANCE:
            center, radius = float(self.expected_value), 3.5 * self.standard_error
            return max(center - radius, 0), center + radius
        low, high = self._sum_distribution.get_central_range(_LIKELY_TAIL_PROBABILITY)
        return low / self._divisor, high / self._divisor

    @cached_property
    def empty_histogram(self) -> Histogram:
        """Bins for the statistic. Those of a mean or count each hold equally many possible totals."""
        low, high = self.likely_range
        if self.statistic is Statistic.VARIANCE:
            return Histogram(0, (high - low) / _VARIANCE_BIN_COUNT or 1)
        sums = self._sum_distribution
        total_count = round((high - low) * self._divisor / sums.step) + 1
        bin_steps = max(ceil(total_count / _MAX_LIKELY_BINS), sums.min_bin_steps) | 1
        origin = float(sums.totals[sums.probabilities.argmax()])
        return Histogram(origin / self._divisor, bin_steps * sums.step / self._divisor)

    @cached_property
    def exact_histogram(self) -> Histogram | None:
        """The probability of each bin of `empty_histogram`. None for the variance."""
        if self.statistic is Statistic.VARIANCE:
            return None
        sums = self._sum_distribution
        is_possible = sums.probabilities > 0
        return self.empty_histogram.add_values(
            sums.totals[is_possible] / self._divisor, sums.probabilities[is_possible]
        )

    def compute_normal_heights(self, values: FloatArray) -> FloatArray:
        """Return the normal density with the statistic's mean and standard error, times the bin width."""
        scores = (values - float(self.expected_value)) / self.standard_error
        return np.exp(-(scores**2) / 2) * self.empty_histogram.width / (self.standard_error * sqrt(2 * np.pi))

    def compute_statistic(self, counts: CountArray) -> Fraction | None:
        """Return the statistic of a sample with the outcome `counts`, or None if it is undefined."""
        if self.statistic is Statistic.COUNT:
            return Fraction(EventCount.from_counts(self.exact, counts, self.event).observed)
        statistics = SampleStatistics.from_counts(self.exact.support, counts)
        return statistics.mean if self.statistic is Statistic.MEAN else statistics.variance

    @cached_property
    def critical_values(self) -> FloatArray:
        """The half-widths of the intervals in units of s/√N: for each confidence percent, and last 2."""
        levels = 0.5 + np.array(CONFIDENCE_PERCENT_RANGE) / 200
        return np.append(special.stdtrit(max(self.size - 1, 1), levels), 2)

    @property
    def _divisor(self) -> int:
        return self.size if self.statistic is Statistic.MEAN else 1

    @cached_property
    def _sum_distribution(self) -> SumDistribution:
        if self.statistic is Statistic.COUNT:
            probabilities = np.array([1 - self.event_probability, self.event_probability], float)
            return compute_sum_distribution(Support([0, 1]), probabilities, self.size)
        return compute_sum_distribution(self.exact.support, self.exact.probabilities, self.size)


class RecentIntervals(NamedTuple):
    """The intervals of the latest samples, which are numbered from 1."""

    sample_numbers: CountArray
    means: FloatArray
    margins: FloatArray
    is_miss: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class SampleRun:
    """An immutable summary of the first `sample_count` samples of `config`. Undefined values are None."""

    config: SamplingConfig
    histogram: Histogram
    biased_histogram: Histogram  # of the variances that divide by N, if the statistic is the variance
    sample_count: int = 0
    latest_outcomes: OutcomeArray = field(default_factory=lambda: np.empty(0, np.int64))
    _deviation_total: float = 0  # of the statistic, from its expected value
    _squared_deviation_total: float = 0
    _variance_total: float = 0
    _miss_counts: CountArray = field(default_factory=lambda: np.zeros(1, np.int64))  # by critical value
    _recent: FloatArray = field(default_factory=lambda: np.empty((2, 0)))  # errors of means, and s²/N

    @classmethod
    def create_empty(cls, config: SamplingConfig) -> SampleRun:
        return cls(config, config.empty_histogram, config.empty_histogram)

    @property
    def statistic_mean(self) -> float | None:
        if not self.sample_count or (self.config.statistic is Statistic.VARIANCE and self.config.size < 2):
            return None
        return float(self.config.expected_value) + self._deviation_total / self.sample_count

    @property
    def statistic_variance(self) -> float | None:
        """The variance of the statistic among the samples, dividing by `sample_count` − 1."""
        if self.sample_count < 2 or self.statistic_mean is None:
            return None
        squares = self._squared_deviation_total - self._deviation_total**2 / self.sample_count
        return max(squares, 0) / (self.sample_count - 1)

    @property
    def has_intervals(self) -> bool:
        return self.sample_count > 0 and self.config.size > 1

    def get_mean_variance(self, *, is_biased: bool = False) -> float | None:
        """Return the mean of the sample variances, which divide by N if `is_biased`, else by N − 1."""
        factor = 1 - is_biased / self.config.size
        return factor * self._variance_total / self.sample_count if self.has_intervals else None

    def get_miss_count(self, confidence: ConfidencePercent = None) -> int:
        return int(self._miss_counts[_get_confidence_index(confidence)]) if self.has_intervals else 0

    def get_coverage(self, confidence: ConfidencePercent = None) -> float | None:
        """Return the proportion of intervals that contain the exact mean."""
        if not self.has_intervals:
            return None
        return (self.sample_count - self.get_miss_count(confidence)) / self.sample_count

    def get_recent_intervals(self, confidence: ConfidencePercent = None) -> RecentIntervals:
        errors, squared_standard_errors = self._recent if self.has_intervals else self._recent[:, :0]
        critical_value = self.config.critical_values[_get_confidence_index(confidence)]
        return RecentIntervals(
            np.arange(-errors.size, 0) + self.sample_count + 1,
            errors + float(self.config.exact.mean),
            critical_value * np.sqrt(squared_standard_errors),
            _compute_squared_scores(errors, squared_standard_errors) > critical_value**2,
        )

    def add_samples(self, sample_count: int, on_progress: ProgressCallback = ignore_progress) -> SampleRun:
        run = self
        for run in self.run_samples(sample_count):
            on_progress((run.sample_count - self.sample_count) / sample_count)
        return run

    def run_samples(self, sample_count: int) -> Iterator[SampleRun]:
        """Add `sample_count` samples, yielding a snapshot after each block of trials or part of one."""
        config, run, stop = self.config, self, self.sample_count + sample_count
        if not self.sample_count <= stop <= config.max_sample_count:
            message = gettext("The number of samples must be from 0 to {limit}, not {count}.")
            raise InputError(
                message.format(limit=format_count(config.max_sample_count), count=format_count(stop))
            )
        group_size = max(config.simulation.experiment.block_size // config.size, 1)
        while run.sample_count < stop:
            group_index, start = divmod(run.sample_count, group_size)
            count = min(stop - run.sample_count, _MAX_SAMPLES_PER_STEP)
            samples = _simulate_sample_group(config.simulation, config.size, group_size, group_index)
            run = run._append_samples(samples[:, start : start + count])
            yield run

    def _append_samples(self, samples: OutcomeArray) -> SampleRun:
        """Return the run with each column of `samples` added."""
        config, size = self.config, self.config.size
        totals, variances = _compute_totals_and_variances(samples, config.exact.support.span)
        errors, squared_standard_errors = (totals - float(size * config.exact.mean)) / size, variances / size
        biased_histogram = self.biased_histogram
        match config.statistic:
            case Statistic.MEAN:
                values = totals / size
            case Statistic.COUNT:
                values = np.isin(samples, list(config.event)).sum(0, np.uint16).astype(float)
            case Statistic.VARIANCE:
                values = variances if size > 1 else variances[:0]
                biased_histogram = biased_histogram.add_values(values * (1 - 1 / size))
        deviations, thresholds = values - float(config.expected_value), config.critical_values**2
        scores = _compute_squared_scores(errors, squared_standard_errors)
        high_scores = np.sort(scores.compress(scores > thresholds.min()))
        recent = [errors[-MAX_RECENT_SAMPLES:], squared_standard_errors[-MAX_RECENT_SAMPLES:]]
        return SampleRun(
            config,
            self.histogram.add_values(values),
            biased_histogram,
            self.sample_count + totals.size,
            samples[:, -1].astype(np.int64),
            self._deviation_total + float(deviations.sum()),
            self._squared_deviation_total + float(deviations @ deviations),
            self._variance_total + float(variances.sum()),
            self._miss_counts + high_scores.size - high_scores.searchsorted(thresholds, "right"),
            np.hstack([self._recent, recent])[:, -MAX_RECENT_SAMPLES:],
        )


def validate_sample_size(size: int) -> int:
    if size not in SAMPLE_SIZE_RANGE:
        message = gettext("The sample size must be from 1 to {limit}, not {size}.")
        raise InputError(message.format(limit=format_count(SAMPLE_SIZE_RANGE[-1]), size=format_count(size)))
    return size


def _get_confidence_index(confidence: ConfidencePercent) -> int:
    return -1 if confidence is None else CONFIDENCE_PERCENT_RANGE.index(confidence)


def _count_distinct(values: CountArray) -> tuple[CountArray, CountArray]:
    """Return the distinct `values` and their counts, without a sort if their range is narrow."""
    if not values.size or values.max() - (minimum := values.min()) > values.size:
        return np.unique(values, return_counts=True)
    counts = np.bincount(values - minimum)
    offsets = np.flatnonzero(counts)
    return offsets + minimum, counts[offsets]


@lru_cache(maxsize=1)  # so that drawing one sample does not simulate its group again
def _simulate_sample_group(
    config: SimulationConfig, size: int, group_size: int, group_index: int
) -> OutcomeArray:
    """Return `group_size` samples as columns, which NumPy sums several times faster than rows."""
    block_count = ceil(size / config.experiment.block_size)
    blocks = [config.simulate_block(group_index * block_count + index) for index in range(block_count)]
    outcomes = blocks[0] if block_count == 1 else np.concatenate(blocks)
    return outcomes[: size * group_size].reshape(size, group_size)


def _compute_totals_and_variances(samples: OutcomeArray, span: range) -> tuple[FloatArray, FloatArray]:
    """Return the sum and the variance (N − 1, or 0 for one trial) of each column of `samples`."""
    size = len(samples)
    if (size * len(span)) ** 2 < 2**53:  # exact, in the narrowest type that holds a squared offset
        radius = len(span) // 2
        origins: int | FloatArray = span.start + radius
        work_type = np.min_scalar_type(max(radius**2, 2 * radius))
        offsets = np.subtract(
            samples, np.array(span.start).astype(work_type), dtype=work_type, casting="unsafe"
        )
        totals = _sum_rows(offsets, 2 * radius) - size * radius
        offsets -= radius  # negative offsets wrap around, which their squares undo
        offsets *= offsets
        squares = _sum_rows(offsets, radius**2)
    else:  # offsets from a sample's own first outcome limit cancellation
        origins = samples[0].astype(float)
        offsets = samples - origins
        totals, squares = offsets.sum(0), (offsets * offsets).sum(0)
    return totals + origins * size, (squares * size - totals * totals) / (size * max(size - 1, 1))


def _sum_rows(rows: NDArray[Any], max_value: int) -> FloatArray:
    """Return the sum of each column. Groups of rows are added in their own narrow type, which is fastest."""
    group_size = min(np.iinfo(rows.dtype).max // max(max_value, 1), len(rows))
    split_index = len(rows) - len(rows) % group_size
    groups = rows[:split_index].reshape(-1, group_size, rows.shape[1]).sum(1, rows.dtype)
    totals = groups.sum(0, np.promote_types(rows.dtype, np.min_scalar_type(len(rows) * max_value)))
    return np.asarray(totals + rows[split_index:].sum(0, rows.dtype), float)


def _compute_squared_scores(errors: FloatArray, squared_standard_errors: FloatArray) -> FloatArray:
    """Return the squared t statistics. Without variance, a score is 0 at the exact mean and else huge."""
    return errors * errors / (squared_standard_errors * (1 + _TIE_TOLERANCE) + 1e-200)
