"""The effect that an import would have on the lab, computed off the GUI thread before anything changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import gettext
from dicelab.importing.extraction import ImportResult
from dicelab.importing.source import Source
from dicelab.lab.editor import Rosters
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_merge import MergeResult, ReplacementCandidate, merge_teams
from dicelab.presentation.lab_text import format_merge_notices, format_teams_size

type SourceReader = Callable[[Experiment], list[Source]]

_MIN_REPEAT_LENGTH = 5  # fewer pasted rolls could equal the last ones by chance


@dataclass(frozen=True, eq=False)
class ImportPlan:
    """If `may_append` is set, a list with no name is appended to `current_team` and makes no new team.

    `replacement_answers` says, by the name of the existing team, whether a later version replaces it.
    """

    rosters: Rosters
    read_sources: SourceReader
    experiment: Experiment
    sources: Sequence[Source] = ()
    may_append: bool = False
    current_team: Team | None = None
    excluded_indexes: frozenset[int] = frozenset()
    replacement_answers: Mapping[str, bool] = field(default_factory=dict)

    def read_as(self, experiment: Experiment) -> ImportPlan:
        """Return this plan with its sources read as trials of `experiment`."""
        error = gettext("It holds a simulation or an example, which can never become a team's real rolls.")
        sources = [
            source if source.is_real else Source(source.label, ImportResult.from_error(error))
            for source in self.read_sources(experiment)
        ]
        return replace(
            self,
            experiment=experiment,
            sources=sources,
            may_append=self.may_append and experiment == self.experiment,
            excluded_indexes=self.excluded_indexes if len(sources) == len(self.sources) else frozenset(),
            replacement_answers={},
        )

    def compute_cached_values(self) -> ImportPlan:
        """Run the merge, so that reading the properties does not block the GUI thread."""
        _ = self._merge
        return self

    def is_accepted(self, candidate: ReplacementCandidate) -> bool:
        return self.replacement_answers.get(candidate.existing.name, candidate.is_likely)

    @property
    def _included_sources(self) -> list[Source]:
        return [source for index, source in enumerate(self.sources) if index not in self.excluded_indexes]

    @property
    def has_many_errors(self) -> bool:
        """Whether some of the teams come from a source that is probably misread."""
        return any(source.result.teams and source.result.has_many_errors for source in self._included_sources)

    @cached_property
    def _merge(self) -> tuple[MergeResult, str]:
        batches = [batch for source in self._included_sources for batch in source.batches]
        try:
            return merge_teams(self.rosters, batches, self.is_accepted), ""
        except InputError as error:
            return MergeResult(), str(error)

    @property
    def merge_result(self) -> MergeResult:
        return self._merge[0]

    @property
    def error(self) -> str:
        return self._merge[1]

    @property
    def appended_rolls(self) -> Rolls | None:
        """The rolls of a pasted list. A tally would cost the team its order, so it makes a new team."""
        teams = [team for source in self.sources for team in source.result.teams]
        if not (self.may_append and len(teams) == 1 and not teams[0].name and self.merge_result.teams):
            return None
        if any(map(self.is_accepted, self.merge_result.replacement_candidates)):
            return None
        has_rolls = self.current_team and self.current_team.rolls.trial_count
        return teams[0].rolls if teams[0].rolls.is_ordered or not has_rolls else None

    @property
    def notices(self) -> list[str]:
        if self.current_team and self._is_repeated_paste:
            message = gettext("These are the same as the last ones of {team}. They would count twice.")
            return [message.format(team=self.current_team.display_name)]
        return [] if self.appended_rolls else format_merge_notices(self.merge_result)

    @property
    def needs_preview(self) -> bool:
        is_plain = all(source.is_plain for source in self.sources)
        return self._is_repeated_paste or bool(self.merge_result.replacement_candidates) or not is_plain

    @property
    def added_teams(self) -> Sequence[Team]:
        """The teams that gain rolls, each with only the imported rolls."""
        if rolls := self.appended_rolls:
            return [Team(self.current_team.name if self.current_team else "", rolls)]
        return self.merge_result.teams

    def format_additions(self, *, is_done: bool) -> str:
        """Return a headline such as 'Add 432 rolls in 12 teams'."""
        if not (teams := self.added_teams):
            return gettext("Nothing was added.") if is_done else gettext("Nothing to add")
        if len(teams) > 1 or not teams[0].name:
            message = gettext("Added {size}.") if is_done else gettext("Add {size}")
        elif self.appended_rolls:
            message = gettext("Added {size} to {team}.") if is_done else gettext("Add {size} to {team}")
        else:
            message = gettext("Added {size} of {team}.") if is_done else gettext("Add {size} of {team}")
        return message.format(size=format_teams_size(teams), team=teams[0].name)

    @property
    def _is_repeated_paste(self) -> bool:
        new, old = self.appended_rolls, self.current_team.rolls if self.current_team else None
        if new is None or old is None or not _MIN_REPEAT_LENGTH <= len(new) <= len(old):
            return False
        return old.slice_rows(len(old) - len(new), len(old)) == new
