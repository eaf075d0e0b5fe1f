"""The probability that the verdict flags loaded dice.

The noncentral χ² approximation overstates it by about 0.05. Counts are therefore drawn from the exact loaded
distribution with a fixed seed, and judged by the verdict's own bins, p-values and corrections.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import ceil, isqrt, sqrt
from typing import NamedTuple

import numpy as np

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import SimulationConfig
from dicelab.probability.arrays import CountArray, FloatArray
from dicelab.probability.dice_bias import DiceBias, Weights
from dicelab.progress import ProgressCallback, ignore_progress
from dicelab.statistics.chi_square import get_bin_starts
from dicelab.statistics.chi_square_tail import compute_upper_tail
from dicelab.statistics.p_value import apply_sidak_correction
from dicelab.statistics.verdict import Verdict

DEFAULT_TARGET_POWER = 0.8
_SAMPLE_COUNT = 12_000  # the standard error is at most 0.0046
_ROUGH_SAMPLE_COUNT = 1_000
_ROUGH_MARGIN = 0.07  # over four standard errors of a rough estimate
_MAX_SAMPLED_BINS = 40  # with more, the gamma approximation is within about 0.01 of the power
_MAX_JOINT_BINS = 120
_JOINT_SAMPLE_COUNT = 4_000
_JOINT_DICE_PER_SAMPLE = 120
_MIN_JOINT_TRIALS = 8
_NEGLIGIBLE_POWER = 0.002
_SEARCH_PRECISION = 200  # the number of trials is found to within 1 part in this many
_CURVE_POINT_COUNT = 15
_MAX_DISTRIBUTION_SECONDS = 0.15  # for a loading that the user did not ask about
# Ratios of the weight of the last face to that of the others: 3, 2, 1.5, 1.2, 1.1, 1.05 … 1.0002.
_HEAVY_FACE_RATIOS = (
    (3, 1),
    *((base + 1, base) for scale in (1, 10, 100, 1_000) for base in (scale, 2 * scale, 5 * scale)),
)


class _BinnedTest(NamedTuple):
    """A chi-square test of `total` observations: its bins, and their probabilities for loaded dice."""

    total: int
    starts: CountArray
    expected: FloatArray
    loaded: FloatArray

    @classmethod
    def from_probabilities(cls, total: int, fair: FloatArray, loaded: FloatArray) -> _BinnedTest:
        starts = get_bin_starts(fair * total)
        binned = np.add.reduceat(loaded, starts)
        return cls(total, starts, np.add.reduceat(fair * total, starts), binned / binned.sum())

    def sample_statistics(self, sample_count: int) -> FloatArray:
        """Return X² of samples of loaded dice. With many bins it is gamma, with the exact two moments."""
        generator, (total, _, expected, loaded) = np.random.default_rng(self.total), self
        if expected.size <= _MAX_SAMPLED_BINS:
            deviations = generator.multinomial(total, loaded, sample_count) - expected
            return np.asarray((deviations * deviations) @ (1 / expected))
        mean = ((total * loaded * (1 - loaded) + (total * loaded - expected) ** 2) / expected).sum()
        # Hoeffding's decomposition of the sum of O² / E into terms of single trials and of pairs.
        ratios = loaded / expected
        linear_terms = 1 / expected + 2 * (total - 1) * ratios
        pair_variance = ratios @ ratios - 2 * ratios**2 @ loaded + (ratios @ loaded) ** 2
        linear_variance = (linear_terms - linear_terms @ loaded) ** 2 @ loaded
        variance = max(total * (linear_variance + 2 * (total - 1) * pair_variance), 1e-9)
        return generator.gamma(mean**2 / variance, variance / mean, sample_count)

    def scale_deviations(self, indices: CountArray) -> FloatArray:
        """Return each column's bin counts minus their means, scaled to the spread of `total` observations.

        `indices` refer to the unbinned probabilities.
        """
        bin_count, (row_count, column_count) = self.starts.size, indices.shape
        bins = np.searchsorted(self.starts, np.arange(indices.max() + 1), "right") - 1
        cells = bins.take(indices) + np.arange(column_count) * bin_count
        counts = np.bincount(cells.ravel(), minlength=column_count * bin_count).reshape(-1, bin_count)
        return np.asarray((counts - row_count * self.loaded) * sqrt(self.total / row_count))

    def merge_bins(self) -> _BinnedTest:
        """Return the test with neighboring bins merged, down to `_MAX_JOINT_BINS`."""
        groups = np.arange(0, self.starts.size, ceil(self.starts.size / _MAX_JOINT_BINS))
        expected, loaded = np.add.reduceat(self.expected, groups), np.add.reduceat(self.loaded, groups)
        return _BinnedTest(self.total, self.starts[groups], expected, loaded)

    def rank_deviations(self, deviations: FloatArray) -> FloatArray:
        """Return the proportion of rows of `deviations` that give a larger X² than each row."""
        statistics = (self.total * self.loaded + deviations - self.expected) ** 2 @ (1 / self.expected)
        return np.asarray(((-statistics).argsort().argsort() + 0.5) / statistics.size)


class PowerCurve(NamedTuple):
    """`required_trial_count` is None if no permitted number of trials reaches the target power."""

    trial_counts: tuple[int, ...]
    powers: tuple[float, ...]
    required_trial_count: int | None


@dataclass(frozen=True)
class PowerModel:
    """One of `team_count` teams rolls dice with `weights`. Raises `InputError` if they cannot have them."""

    experiment: Experiment
    weights: Weights
    team_count: int = 1

    def __post_init__(self) -> None:
        _ = self._simulation

    def compute_power(
        self, trial_count: int, face_trial_count: int = 0, sample_count: int = _SAMPLE_COUNT
    ) -> float:
        """Return the power of `trial_count` trials, of which `face_trial_count` have their faces recorded."""
        tests = [_BinnedTest.from_probabilities(trial_count, *self._outcome_probabilities)]
        if face_trial_count and self.experiment.can_test_faces:
            face_count = face_trial_count * self.experiment.dice_count
            tests.append(_BinnedTest.from_probabilities(face_count, *self._face_probabilities))
        tests = [test for test in tests if test.starts.size > 1]
        powers = [self._compute_test_power(test, len(tests), sample_count) for test in tests]
        if len(tests) < 2 or min(powers) < _NEGLIGIBLE_POWER or max(powers) > 1 - _NEGLIGIBLE_POWER:
            return max(powers, default=0.0)
        outcome_ranks, face_ranks = self._rank_joint_samples(tests[0].merge_bins(), tests[1])
        # The stronger test's power is precise, so only what the other adds comes from the joint samples.
        is_flagged = outcome_ranks < powers[0], face_ranks < powers[1]
        stronger_index = int(powers[1] > powers[0])
        added_power = float(np.mean(is_flagged[1 - stronger_index] & ~is_flagged[stronger_index]))
        return min(max(powers) + added_power, 1.0)

    def reaches_power(self, target_power: float, trial_count: int, face_trial_count: int = 0) -> bool:
        """Compare the power with `target_power`, using few samples where those are decisive."""
        power = self.compute_power(trial_count, face_trial_count, _ROUGH_SAMPLE_COUNT)
        if abs(power - target_power) < _ROUGH_MARGIN:
            power = self.compute_power(trial_count, face_trial_count)
        return power >= target_power

    def find_trial_count(
        self,
        target_power: float = DEFAULT_TARGET_POWER,
        *,
        has_faces: bool = False,
        on_progress: ProgressCallback = ignore_progress,
    ) -> int | None:
        """Return the number of trials at which the power reaches `target_power`, or None if it never does."""

        def reaches_target(trial_count: int) -> bool:
            on_progress(0)
            return self.reaches_power(target_power, trial_count, has_faces * trial_count)

        if np.array_equal(*(self._face_probabilities if has_faces else self._outcome_probabilities)):
            return None
        low, high, limit = 0, 1, self.experiment.max_trial_count
        while not reaches_target(high):
            if high == limit:
                return None
            low, high = high, min(4 * high, limit)
        while high - low > max(high // _SEARCH_PRECISION, 1):
            middle = max(isqrt(low * high), low + 1)
            low, high = (low, middle) if reaches_target(middle) else (middle, high)
        return high

    def compute_curves(
        self, target_power: float = DEFAULT_TARGET_POWER, on_progress: ProgressCallback = ignore_progress
    ) -> list[PowerCurve]:
        """Return the curve for results alone and, if `can_test_faces`, that for recorded faces."""
        required_counts = [
            self.find_trial_count(target_power, has_faces=has_faces, on_progress=on_progress)
            for has_faces in (False, True)[: 1 + self.experiment.can_test_faces]
        ]
        finite_counts = [count for count in required_counts if count] or [300]
        first = max(min(finite_counts) / 12, 1)
        last = min(3 * max(finite_counts), self.experiment.max_trial_count)
        grid = {int(float(f"{count:.2g}")) for count in np.geomspace(first, last, _CURVE_POINT_COUNT)}
        trial_counts, curves = tuple(sorted(grid.union(filter(None, required_counts)))), []
        for has_faces, required_count in enumerate(required_counts):
            powers: list[float] = []
            for trial_count in trial_counts:
                on_progress(0)
                is_certain = powers[-2:] == [1, 1]
                powers.append(1.0 if is_certain else self.compute_power(trial_count, has_faces * trial_count))
            curves.append(PowerCurve(trial_counts, tuple(powers), required_count))
        return curves

    @cached_property
    def _simulation(self) -> SimulationConfig:
        return SimulationConfig(self.experiment, 0, DiceBias(self.weights))

    @cached_property
    def _outcome_probabilities(self) -> tuple[FloatArray, FloatArray]:
        get_distribution = self.experiment.get_distribution
        return get_distribution().probabilities, get_distribution(self.weights).probabilities

    @cached_property
    def _value_indices(self) -> CountArray:
        """The index in `Die.distinct_values` of each face."""
        die = self.experiment.dice[0]
        return np.searchsorted(die.distinct_values, die.faces)

    @cached_property
    def _face_probabilities(self) -> tuple[FloatArray, FloatArray]:
        indices, weights = self._value_indices, self.weights
        return np.bincount(indices) / len(weights), np.bincount(indices, weights) / sum(weights)

    def _compute_test_power(self, test: _BinnedTest, test_count: int, sample_count: int) -> float:
        def is_flagged(statistic: float) -> bool:
            p_value = apply_sidak_correction(float(compute_upper_tail(statistic, test.expected)), test_count)
            return Verdict(p_value, self.team_count).is_flagged

        statistics = np.sort(test.sample_statistics(sample_count))
        return 1 - bisect_left(statistics, True, key=is_flagged) / sample_count

    def _rank_joint_samples(
        self, outcome_test: _BinnedTest, face_test: _BinnedTest
    ) -> tuple[FloatArray, FloatArray]:
        """Return the ranks of the two X² statistics in samples of simulated dice.

        The tests see the same dice, so they tend to flag the same samples. Long samples are replaced by short
        ones with scaled deviations, which have the same mean and covariance.
        """
        experiment, dice_count = self.experiment, self.experiment.dice_count
        face_trial_count = face_test.total // dice_count
        size = min(face_trial_count, max(_JOINT_DICE_PER_SAMPLE // dice_count, _MIN_JOINT_TRIALS))
        faces = self._simulation.create_sampler(0).sample_faces(dice_count, size * _JOINT_SAMPLE_COUNT)
        outcome_indices = experiment.support.get_indices(experiment.evaluate_faces(faces))
        deviations = outcome_test.scale_deviations(outcome_indices.reshape(size, -1))
        face_share = face_trial_count / outcome_test.total  # the other trials are independent of the faces
        deviations = sqrt(face_share) * deviations + sqrt(1 - face_share) * np.roll(deviations, 1, 0)
        face_indices = self._value_indices.take(faces - 1).reshape(dice_count * size, -1)
        return (
            outcome_test.rank_deviations(deviations),
            face_test.rank_deviations(face_test.scale_deviations(face_indices)),
        )


class MissedBias(NamedTuple):
    weights: Weights
    power: float


@lru_cache(maxsize=64)
def find_missed_bias(
    experiment: Experiment, trial_count: int, face_trial_count: int = 0, team_count: int = 1
) -> MissedBias | None:
    """Return the heaviest last face that the verdict would flag less than half of the time.

    None if `_HEAVY_FACE_RATIOS` has no such ratio, or if loading the dice is impossible or slow.
    """

    @cache
    def create_model(ratio: tuple[int, int]) -> PowerModel:
        weights = (*[ratio[1]] * (experiment.side_count - 1), ratio[0])
        if experiment.estimate_distribution_seconds(weights) > _MAX_DISTRIBUTION_SECONDS:
            raise TimeoutError
        return PowerModel(experiment, weights, team_count)

    def is_missed(ratio: tuple[int, int]) -> bool:
        return not create_model(ratio).reaches_power(0.5, trial_count, face_trial_count)

    if not experiment.supports_bias:
        return None
    try:
        index = bisect_left(_HEAVY_FACE_RATIOS, True, key=is_missed)
    except InputError, TimeoutError:
        return None
    if index == len(_HEAVY_FACE_RATIOS):
        return None
    model = create_model(_HEAVY_FACE_RATIOS[index])
    return MissedBias(model.weights, model.compute_power(trial_count, face_trial_count))
