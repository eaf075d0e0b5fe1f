"""Bins and axis limits that the histograms of several teams share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.lab.rolls import Team
from dicelab.presentation.binning import OutcomeBins
from dicelab.probability.arrays import CountArray, FloatArray

_MAX_BINS = 31
_TRIMMED_TAIL_PROBABILITY = 0.002
_MIN_SCALED_TRIALS = 10  # with fewer, one tall bar would flatten those of all other teams


@dataclass(frozen=True, eq=False)
class CommonScale:
    """Heights are proportions, because teams differ in size."""

    experiment: Experiment
    bins: OutcomeBins
    max_height: float = 1

    @classmethod
    def from_teams(cls, experiment: Experiment, teams: Sequence[Team]) -> CommonScale:
        """Return a scale whose bins cover the likely outcomes and all observed ones."""
        ranges = [team.rolls.statistics.observed_range for team in teams if team.rolls.trial_count]
        ranges.append(experiment.get_distribution().get_central_range(_TRIMMED_TAIL_PROBABILITY))
        low, high = min(each[0] for each in ranges), max(each[-1] for each in ranges)
        scale = cls(experiment, OutcomeBins.from_span(experiment.support, range(low, high + 1), _MAX_BINS))
        scaled_teams = [team for team in teams if team.rolls.trial_count >= _MIN_SCALED_TRIALS] or teams
        heights = [
            scale.exact_proportions,
            *(scale.get_proportions(team.rolls.counts) for team in scaled_teams),
        ]
        return replace(scale, max_height=float(np.max(heights)))

    @property
    def outcome_range(self) -> range:
        starts = self.bins.starts
        return self.experiment.support.select_range(range(starts[0], starts[-1] + self.bins.width)).span

    @property
    def x_range(self) -> tuple[float, float]:
        return self.bins.centers[0] - self.bins.width / 2, self.bins.centers[-1] + self.bins.width / 2

    @cached_property
    def exact_proportions(self) -> FloatArray:
        return self.bins.sum_values(self.experiment.get_distribution().probabilities)

    def get_proportions(self, counts: CountArray) -> FloatArray:
        totals = self.bins.sum_values(counts)
        return np.asarray(totals / max(float(totals.sum()), 1))
