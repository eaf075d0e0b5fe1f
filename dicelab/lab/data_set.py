"""The trials that are analyzed together: the simulation, one team, the whole class or an example."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.rolls import Team
from dicelab.lab.sections import filter_by_section
from dicelab.probability.arrays import OUTCOME_TYPE, CountArray, FloatArray, OutcomeArray
from dicelab.probability.counting import CHECKPOINTS, compute_checkpoint_totals
from dicelab.probability.dice_bias import Weights
from dicelab.probability.distribution import Distribution
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.statistics.event import EventCount


class DataSetKind(Enum):
    SIMULATION = auto()
    TEAM = auto()
    CLASS = auto()
    EXAMPLE = auto()


@dataclass(frozen=True, eq=False)
class DataSet:
    """An immutable snapshot for views and reports. Its source is `simulation` or `teams`, never both."""

    kind: DataSetKind
    name: str  # of a team or example; see presentation.lab_text.get_data_set_title
    experiment: Experiment
    counts: CountArray
    teams: tuple[Team, ...] = ()
    simulation: Simulation | None = None
    credit: str = ""
    section: str | None = None  # of a class that is narrowed to one section

    @classmethod
    def from_simulation(cls, simulation: Simulation) -> DataSet:
        return cls(
            DataSetKind.SIMULATION,
            "",
            simulation.config.experiment,
            simulation.counts,
            (),
            simulation,
        )

    @classmethod
    def from_team(cls, team: Team) -> DataSet:
        return cls(DataSetKind.TEAM, team.name, team.rolls.experiment, team.rolls.counts, (team,))

    @classmethod
    def from_class(cls, experiment: Experiment, teams: Sequence[Team], section: str | None = None) -> DataSet:
        """Pool the teams of `section` whose `is_pooled` is true."""
        pooled = tuple(team for team in filter_by_section(teams, section) if team.is_pooled)
        counts = sum((team.rolls.counts for team in pooled), np.zeros(len(experiment.support), np.int64))
        return cls(DataSetKind.CLASS, "", experiment, counts, pooled, section=section)

    @cached_property
    def statistics(self) -> SampleStatistics:
        return SampleStatistics.from_counts(self.experiment.support, self.counts)

    @property
    def trial_count(self) -> int:
        return self.statistics.trial_count

    @property
    def mode(self) -> int:
        return self.experiment.support[int(self.counts.argmax())]

    @property
    def face_weights(self) -> Weights:
        """The face weights of simulated dice with a visible bias. Otherwise empty."""
        return (
            self.simulation.config.bias.get_visible_weights(self.experiment.side_count)
            if self.simulation
            else ()
        )

    @property
    def fair_distribution(self) -> Distribution:
        return self.experiment.get_distribution()

    @property
    def biased_distribution(self) -> Distribution | None:
        return self.experiment.get_distribution(self.face_weights) if self.face_weights else None

    @cached_property
    def ordered_outcomes(self) -> OutcomeArray | None:
        """All real outcomes in order, or the latest simulated ones. None if any team is a tally."""
        if self.simulation:
            return self.simulation.recent_outcomes
        return self.get_untallied_outcomes() if all(team.rolls.is_ordered for team in self.teams) else None

    @property
    def tally_trial_count(self) -> int:
        """The number of trials that are in tallies, which `running_mean` omits."""
        return sum(team.rolls.trial_count for team in self.teams if not team.rolls.is_ordered)

    @cached_property
    def running_mean(self) -> tuple[FloatArray, FloatArray] | None:
        """Checkpoint trial numbers, ending at the last ordered trial, and the mean up to each.

        Tallies have no order and are omitted. None if all trials are in tallies.
        """
        if self.simulation:
            return self.compute_running_average(self.simulation.checkpoint_totals, self.statistics.total)
        outcomes = self.get_untallied_outcomes()
        return self.compute_running_average(compute_checkpoint_totals(outcomes), int(outcomes.sum()))

    def get_untallied_outcomes(self) -> OutcomeArray:
        """Return the outcomes of the teams whose rolls are ordered."""
        parts = (team.rolls.outcomes for team in self.teams if team.rolls.is_ordered)
        return np.concatenate([np.empty(0, OUTCOME_TYPE), *parts])

    def compute_running_average(
        self, checkpoint_totals: CountArray, final_total: int
    ) -> tuple[FloatArray, FloatArray] | None:
        """Return the path of `running_mean` for any quantity, from its totals over the ordered trials."""
        trial_count = self.trial_count - self.tally_trial_count
        if self.trial_count and not trial_count:
            return None
        totals = checkpoint_totals[: CHECKPOINTS.searchsorted(trial_count)]
        trial_numbers = CHECKPOINTS[: totals.size].astype(float)
        if trial_count:
            trial_numbers, totals = np.append(trial_numbers, trial_count), np.append(totals, final_total)
        return trial_numbers, totals / trial_numbers

    @cached_property
    def face_counts(self) -> CountArray:
        """The sum of the teams' `Rolls.face_counts`."""
        return sum(
            (team.rolls.face_counts for team in self.teams),
            np.zeros(self.experiment.face_value_count, np.int64),
        )

    @property
    def face_trial_count(self) -> int:
        """The number of trials whose faces were recorded."""
        return int(self.face_counts.sum()) // self.experiment.dice_count

    def count_event(self, outcomes: Iterable[int]) -> int:
        """Return the number of trials whose outcome is one of `outcomes`."""
        return int(self.counts[self.experiment.support.find_indices(outcomes)].sum())

    def get_event_count(self, event: Iterable[int]) -> EventCount:
        """Return the count of `event`, with its distribution for fair dice."""
        return EventCount.from_counts(self.fair_distribution, self.counts, event)
