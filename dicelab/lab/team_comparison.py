"""Fairness verdicts on data sets, and the comparison of the teams of one experiment."""

import weakref
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple

from dicelab.experiments.experiment import Experiment
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.sections import filter_by_section, list_sections
from dicelab.probability.distribution import Distribution
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.statistics.fairness import FairnessTests, run_fairness_tests
from dicelab.statistics.verdict import Verdict, VerdictLevel
lazy from dicelab.statistics.power import MissedBias, find_missed_bias

# Keyed by id(rolls), since `Rolls` is unhashable. An entry is removed when its rolls are collected.
_tests_by_rolls_id: dict[int, FairnessTests] = {}


class MeanInterval(NamedTuple):
    """Mean ± 2·s/√N. For a single trial it has zero width, and `contains_exact_mean` is None."""

    low: float
    mean: float
    high: float
    contains_exact_mean: bool | None

    @classmethod
    def from_statistics(cls, statistics: SampleStatistics, exact: Distribution) -> MeanInterval | None:
        if statistics.mean is None:
            return None
        mean, margin = float(statistics.mean), statistics.margin_of_error or 0
        return cls(mean - margin, mean, mean + margin, statistics.interval_contains(exact.mean))


@dataclass(frozen=True, eq=False)
class TeamSummary:
    """One team's statistics, with a verdict that is corrected for the number of teams."""

    team: Team
    tests: FairnessTests
    verdict: Verdict

    @property
    def statistics(self) -> SampleStatistics:
        return self.team.rolls.statistics

    @cached_property
    def interval(self) -> MeanInterval | None:
        return MeanInterval.from_statistics(self.statistics, self.team.rolls.experiment.get_distribution())


@dataclass(frozen=True, eq=False)
class TeamComparison:
    experiment: Experiment
    summaries: tuple[TeamSummary, ...]
    section: str | None = None

    @classmethod
    def from_teams(
        cls, experiment: Experiment, teams: Sequence[Team], section: str | None = None
    ) -> TeamComparison:
        """Compare the teams of `section`. Verdicts are corrected for all `teams`, so a team has only one."""
        team_count = _count_nonempty_teams(teams)
        summaries = []
        for team in filter_by_section(teams, section):
            tests = _get_cached_tests(team.rolls)
            summaries.append(TeamSummary(team, tests, Verdict(tests.p_value, team_count)))
        return cls(experiment, tuple(summaries), section)

    @cached_property
    def pooled(self) -> DataSet:
        return DataSet.from_class(self.experiment, [summary.team for summary in self.summaries], self.section)

    def compute_cached_values(self) -> TeamComparison:
        """Fill the cached properties, typically on a worker thread, and return `self`."""
        _ = self.level, self.interval_coverage, self.pooling_gain
        return self

    @cached_property
    def flagged_summaries(self) -> list[TeamSummary]:
        """The summaries of the flagged teams, by ascending p-value."""
        flagged = (summary for summary in self.summaries if summary.verdict.is_flagged)
        return sorted(flagged, key=lambda summary: summary.verdict.p_value or 0)

    @cached_property
    def level(self) -> VerdictLevel:
        return max((summary.verdict.level for summary in self.summaries), default=VerdictLevel.TOO_FEW)

    @cached_property
    def interval_coverage(self) -> tuple[int, int]:
        """The number of team intervals that contain the exact mean, and the number of intervals."""
        flags = [summary.interval.contains_exact_mean for summary in self.summaries if summary.interval]
        return flags.count(True), len(flags) - flags.count(None)

    @cached_property
    def pooling_gain(self) -> float | None:
        """The median team's margin of error over the pooled one, or None if pooling gains nothing."""
        margins = [margin for team in self.pooled.teams if (margin := team.rolls.statistics.margin_of_error)]
        pooled_margin = self.pooled.statistics.margin_of_error
        if len(margins) < 2 or not pooled_margin or median(margins) < pooled_margin:
            return None
        return median(margins) / pooled_margin


@dataclass(frozen=True, eq=False)
class SectionComparison:
    """The pooled rolls of each section. `sections` is empty if no team has a section."""

    sections: Sequence[DataSet]
    whole_class: DataSet
    flagged_counts: Counter[str | None]  # the number of flagged teams, by `DataSet.section`

    @classmethod
    def from_teams(cls, experiment: Experiment, teams: Sequence[Team]) -> SectionComparison:
        sections = [DataSet.from_class(experiment, teams, section) for section in list_sections(teams)]
        flagged = TeamComparison.from_teams(experiment, teams).flagged_summaries if sections else []
        counts = Counter(section for summary in flagged for section in (summary.team.section, None))
        return cls(sections, DataSet.from_class(experiment, teams), counts)


@dataclass(frozen=True, eq=False)
class FairnessAssessment:
    """The result that window, report and terminal all render.

    `verdict` is on the counts of `data` alone. For the whole class, `flagged_teams` take precedence over it.
    """

    data: DataSet
    tests: FairnessTests
    verdict: Verdict
    flagged_teams: Sequence[TeamSummary] = ()

    @property
    def level(self) -> VerdictLevel:
        return max([self.verdict.level, *(summary.verdict.level for summary in self.flagged_teams)])

    def find_missed_bias(self) -> MissedBias | None:
        """Return a loading that a “no sign” verdict on this many trials would probably have missed."""
        if self.level is not VerdictLevel.NO_SIGN:
            return None
        data = self.data
        return find_missed_bias(
            data.experiment, data.trial_count, data.face_trial_count, self.verdict.team_count
        )


def assess_fairness(data: DataSet, teams: Sequence[Team]) -> FairnessAssessment:
    """Test `data` against fair dice. `teams` are all the teams of its experiment, pooled or not."""
    tests = run_fairness_tests(data.experiment, data.counts, data.face_counts)
    is_class = data.kind is DataSetKind.CLASS
    # A pool of one team holds that team's rolls, so it gets that team's verdict.
    is_one_team = data.kind is DataSetKind.TEAM or (is_class and _count_nonempty_teams(data.teams) == 1)
    verdict = Verdict(tests.p_value, _count_nonempty_teams(teams) if is_one_team else 1)
    flagged_teams = (
        TeamComparison.from_teams(data.experiment, teams, data.section).flagged_summaries if is_class else ()
    )
    return FairnessAssessment(data, tests, verdict, flagged_teams)


def _count_nonempty_teams(teams: Sequence[Team]) -> int:
    return sum(team.rolls.trial_count > 0 for team in teams)


def _get_cached_tests(rolls: Rolls) -> FairnessTests:
    if id(rolls) not in _tests_by_rolls_id:
        _tests_by_rolls_id[id(rolls)] = run_fairness_tests(rolls.experiment, rolls.counts, rolls.face_counts)
        weakref.finalize(rolls, _tests_by_rolls_id.pop, id(rolls), None)
    return _tests_by_rolls_id[id(rolls)]
