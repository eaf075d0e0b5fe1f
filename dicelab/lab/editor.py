"""The immutable lab state, and the undoable commands that replace it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from itertools import count, product
from secrets import token_hex
from string import ascii_uppercase
from typing import Any

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import Simulation
from dicelab.i18n import gettext
from dicelab.lab.collection import Collection
from dicelab.lab.rolls import Rolls, Team, concatenate_rolls
from dicelab.lab.team_names import TEAM_NAME_TEMPLATE

type Roster = tuple[Team, ...]
type Rosters = Mapping[Experiment, Roster]
type RostersTransform = Callable[[Rosters], Rosters]
type TeamTransform = Callable[[Team], Team]

_PERSISTENT_ID_BYTES = 6


@dataclass(frozen=True)
class LabSettings:
    """The settings that are saved with a lab.

    To add one, add a field here and a field of the same name to `storage.lab_schema.SettingsRecord`.
    """

    recent_experiments: tuple[Experiment, ...] = ()  # one per experiment type; the last is selected
    target_roll_count: int = 36
    speed: int = 0  # the slider position, from 0 (animated) to 100 (full speed)
    show_proportions: bool = False
    current_teams: Mapping[Experiment, str] = frozendict()  # the name of the team that receives typed rolls
    face_entry_modes: Mapping[str, bool] = frozendict()  # by experiment key; overrides the default mode
    events: Mapping[Experiment, frozenset[int]] = frozendict()  # the outcomes that the user chose to count
    comparisons: tuple[Experiment, ...] = ()  # compared with the selected expression
    absolute_threshold: Fraction | None = None  # for each tolerance criterion, None selects its default
    relative_threshold: Fraction | None = None
    sigma_threshold: Fraction | None = None
    self_check_enabled: bool = False
    revealed_quantities: Mapping[str, str] = frozendict()  # maintained by `lab.self_check`

    def uses_face_entry(self, experiment: Experiment) -> bool:
        """Return whether a roll of `experiment` is entered as its faces, rather than as its outcome."""
        default = experiment.enters_faces_by_default
        return experiment.is_single_throw and self.face_entry_modes.get(experiment.key, default)


@dataclass(frozen=True)
class LabState:
    """An immutable snapshot of a lab, which is safe to read from any thread."""

    rosters: Rosters = field(default_factory=dict)
    simulations: Mapping[Experiment, Simulation] = field(default_factory=dict)
    settings: LabSettings = field(default_factory=LabSettings)
    collections: Mapping[Experiment, Collection] = frozendict()  # stored only in autosaves

    @property
    def real_roll_count(self) -> int:
        return sum(team.rolls.trial_count for roster in self.rosters.values() for team in roster)

    @property
    def team_count(self) -> int:
        return sum(map(len, self.rosters.values()))


class EditKind(Enum):
    ADD_TEAM = auto()
    RENAME_TEAM = auto()
    REMOVE_TEAM = auto()
    INCLUDE_TEAM = auto()
    EXCLUDE_TEAM = auto()
    ASSIGN_SECTION = auto()
    IMPORT_TEAMS = auto()
    ADD_ROLLS = auto()
    CORRECT_ROLL = auto()
    DELETE_ROLL = auto()


@dataclass(frozen=True)
class EditDescription:
    """The facts of an edit, which `presentation.lab_text` formats."""

    kind: EditKind
    team_name: str = ""
    count: int = 1  # of added trials or affected teams
    row: int = 0
    outcome: int = 0  # of the first added roll


@dataclass(frozen=True, eq=False)
class UndoCommand:
    """One undoable edit. It affects the team `team_id` of `experiment`, or several teams if that is None."""

    description: EditDescription
    experiment: Experiment
    team_id: int | None
    apply: RostersTransform
    revert: RostersTransform
    replaced_team_ids: frozenset[int] = (
        frozenset()
    )  # of teams that it adds or removes, or whose rolls it edits
    stop_rows: tuple[int, int] | None = None  # where a splice ends, before and after `apply`


class LabEditor:
    """Holds the current `LabState`, and applies every change of teams as an `UndoCommand`."""

    def __init__(self, state: LabState | None = None) -> None:
        self.state = state or LabState()
        self.undo_stack: list[UndoCommand] = []
        self.redo_stack: list[UndoCommand] = []

    def get_teams(self, experiment: Experiment) -> Roster:
        return self.state.rosters.get(experiment, ())

    def find_team(self, experiment: Experiment, team_id: int | None) -> Team | None:
        return next((team for team in self.get_teams(experiment) if team.id == team_id), None)

    def set_simulation(self, simulation: Simulation) -> None:
        simulations = {**self.state.simulations, simulation.config.experiment: simulation}
        self.state = replace(self.state, simulations=simulations)

    def set_settings(self, settings: LabSettings) -> None:
        self.state = replace(self.state, settings=settings)

    def set_collection(self, experiment: Experiment, collection: Collection) -> None:
        self.state = replace(self.state, collections={**self.state.collections, experiment: collection})

    def store_remote_teams(
        self, experiment: Experiment, teams: Iterable[Team], first_changed_rows: Mapping[int, int]
    ) -> None:
        """Add `teams`, or replace those with the same IDs, as an edit from a phone, which cannot be undone.

        `first_changed_rows` has a row index for the ID of each of `teams`. Commands that could revert this
        edit are removed from the undo and redo history. Splices of earlier rows remain.
        """
        if changed := {team.id: _assign_persistent_id(team) for team in teams}:
            roster = {team.id: team for team in self.get_teams(experiment)} | changed
            self._transform_rosters(lambda rosters: {**rosters, experiment: tuple(roster.values())})
            self.undo_stack = _remove_dependent_commands(self.undo_stack, first_changed_rows, is_undo=True)
            self.redo_stack = _remove_dependent_commands(self.redo_stack, first_changed_rows, is_undo=False)

    def add_team(self, experiment: Experiment, section: str = "") -> Team:
        """Add an empty team with the first unused default name."""
        roster = self.get_teams(experiment)
        used_names = {team.name.casefold() for team in roster}
        name = next(name for name in _generate_default_names() if name.casefold() not in used_names)
        team = Team(name, Rolls.from_rolls(experiment), section=section)
        self._replace_rosters(
            EditDescription(EditKind.ADD_TEAM, name), {experiment: (*roster, team)}, team.id
        )
        return team

    def rename_team(self, team: Team, name: str) -> None:
        name = normalize_team_name(name)
        if not name:
            raise InputError(gettext("A team needs a name."))
        others = (other for other in self.get_teams(team.rolls.experiment) if other.id != team.id)
        if any(other.name.casefold() == name.casefold() for other in others):
            raise InputError(gettext("There is already a team called {name}.").format(name=name))
        if name != team.name:
            self._set_team_field(EditKind.RENAME_TEAM, [team], "name", name)

    def set_pooled(self, teams: Sequence[Team], is_pooled: bool) -> None:
        kind = EditKind.INCLUDE_TEAM if is_pooled else EditKind.EXCLUDE_TEAM
        self._set_team_field(kind, teams, "is_pooled", is_pooled)

    def assign_section(self, teams: Sequence[Team], section: str) -> None:
        """Set the section of `teams`. A `section` that differs from an existing one only in case joins it."""
        section, team_ids = normalize_team_name(section), {team.id for team in teams}
        others = (team for team in self.get_teams(teams[0].rolls.experiment) if team.id not in team_ids)
        spellings = {team.section.casefold(): team.section for team in others}
        self._set_team_field(
            EditKind.ASSIGN_SECTION, teams, "section", spellings.get(section.casefold(), section)
        )

    def remove_teams(self, teams: Sequence[Team]) -> None:
        experiment, team_ids = teams[0].rolls.experiment, {team.id for team in teams}
        others = tuple(other for other in self.get_teams(experiment) if other.id not in team_ids)
        description = EditDescription(EditKind.REMOVE_TEAM, teams[0].name, len(teams))
        self._replace_rosters(description, {experiment: others}, _get_single_id(teams))

    def set_rosters(self, rosters: Rosters, team_id: int | None = None) -> None:
        """Replace the roster of each experiment in `rosters`, as one import command."""
        current = {team.id: team for experiment in rosters for team in self.get_teams(experiment)}
        names = [
            team.name for roster in rosters.values() for team in roster if current.get(team.id) is not team
        ]
        self._replace_rosters(
            EditDescription(EditKind.IMPORT_TEAMS, "".join(names[:1]), len(names)), rosters, team_id
        )

    def _replace_rosters(self, description: EditDescription, rosters: Rosters, team_id: int | None) -> None:
        limits.validate_team_count(max(map(len, rosters.values())))
        before = {experiment: self.get_teams(experiment) for experiment in rosters}
        after = {
            experiment: tuple(map(_assign_persistent_id, teams)) for experiment, teams in rosters.items()
        }
        apply, revert = _create_transition(before, after), _create_transition(after, before)
        old, new = _index_teams(before), _index_teams(after)
        replaced_ids = frozenset(key for key in old | new if old.get(key) is not new.get(key))
        self._execute_command(
            UndoCommand(description, next(iter(rosters)), team_id, apply, revert, replaced_ids)
        )

    def splice_rolls(self, team: Team, start: int, stop: int, replacement: Rolls) -> None:
        """Replace rows `start` to `stop` of `team`. The command stores only the affected rows."""
        removed = concatenate_rolls([team.rolls.slice_rows(start, stop)])  # a copy, not a view
        edit_count = max(len(removed), len(replacement))
        # Splicing cannot turn a tally back into ordered rolls, so that case stores all rows.
        original = team.rolls if team.rolls.is_ordered and not replacement.is_ordered else None

        def apply_splice(current: Team) -> Team:
            return _revise_team(current, current.rolls.splice_rows(start, stop, replacement), edit_count)

        def revert_splice(current: Team) -> Team:
            rolls = original
            if rolls is None:
                rolls = current.rolls.splice_rows(start, start + len(replacement), removed)
            return _revise_team(current, rolls, edit_count)

        kind = EditKind.ADD_ROLLS
        if len(removed):
            kind = EditKind.CORRECT_ROLL if len(replacement) else EditKind.DELETE_ROLL
        outcome = int(next(iter(replacement.outcomes), 0))
        description = EditDescription(kind, team.name, replacement.trial_count, start, outcome)
        command = _create_team_command(description, [team], apply_splice, revert_splice)
        stop_rows = (stop, start + len(replacement)) if replacement.is_ordered else None
        self._execute_command(replace(command, replaced_team_ids=frozenset({team.id}), stop_rows=stop_rows))

    def append_rolls(self, team: Team, rolls: Rolls) -> None:
        self.splice_rolls(team, len(team.rolls), len(team.rolls), rolls)

    def delete_roll(self, team: Team, row: int) -> None:
        self.splice_rolls(team, row, row + 1, Rolls.from_rolls(team.rolls.experiment))

    def undo_edit(self) -> UndoCommand | None:
        if not self.undo_stack:
            return None
        self._transform_rosters(self.undo_stack[-1].revert)
        self.redo_stack.append(self.undo_stack.pop())
        return self.redo_stack[-1]

    def redo_edit(self) -> UndoCommand | None:
        if not self.redo_stack:
            return None
        self._transform_rosters(self.redo_stack[-1].apply)
        self.undo_stack.append(self.redo_stack.pop())
        return self.undo_stack[-1]

    def discard_last_command(self) -> None:
        """Undo the last command without making it available to `redo`."""
        self.undo_edit()
        self.redo_stack.clear()

    def _set_team_field(self, kind: EditKind, teams: Sequence[Team], field_name: str, value: Any) -> None:
        """Set a field of `teams` as one command, which omits the teams that already have `value`."""
        if teams := [team for team in teams if getattr(team, field_name) != value]:
            old_values = {team.id: getattr(team, field_name) for team in teams}
            command = _create_team_command(
                EditDescription(kind, teams[0].name, len(teams)),
                teams,
                lambda current: replace(current, **{field_name: value}),
                lambda current: replace(current, **{field_name: old_values[current.id]}),
            )
            self._execute_command(command)

    def _execute_command(self, command: UndoCommand) -> None:
        self._transform_rosters(command.apply)
        self.undo_stack.append(command)
        self.redo_stack.clear()

    def _transform_rosters(self, transform: RostersTransform) -> None:
        rosters = {
            key: _make_names_unique(roster) for key, roster in transform(self.state.rosters).items() if roster
        }
        self.state = replace(self.state, rosters=rosters)


def normalize_team_name(name: str) -> str:
    """Return `name` on one line, without unprintable characters, and within `MAX_NAME_LENGTH`."""
    printable = "".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in name)
    return " ".join(printable.split())[: limits.MAX_NAME_LENGTH].strip()


def _get_single_id(teams: Sequence[Team]) -> int | None:
    return teams[0].id if len(teams) == 1 else None


def _index_teams(rosters: Rosters) -> dict[int, Team]:
    return {team.id: team for roster in rosters.values() for team in roster}


def _create_transition(source: Rosters, target: Rosters) -> RostersTransform:
    """Return a transform from `source` to `target` that changes only the teams in which they differ."""
    source_teams = _index_teams(source)

    def apply_transition(rosters: Rosters) -> Rosters:
        result = dict(rosters)
        for experiment, roster in target.items():
            current = {team.id: team for team in rosters.get(experiment, ())}
            teams = {
                team.id: current.get(team.id) if source_teams.get(team.id) is team else team
                for team in roster
            }
            teams |= {
                key: team for key, team in current.items() if key not in source_teams and key not in teams
            }
            result[experiment] = tuple(filter(None, teams.values()))
        return result

    return apply_transition


def _create_team_command(
    description: EditDescription, teams: Sequence[Team], apply: TeamTransform, revert: TeamTransform
) -> UndoCommand:
    """Return the command that transforms the current version of each of `teams`."""
    experiment, team_ids = teams[0].rolls.experiment, {team.id for team in teams}

    def bind_transform(transform: TeamTransform) -> RostersTransform:
        return lambda rosters: {
            **rosters,
            experiment: tuple(
                transform(team) if team.id in team_ids else team for team in rosters.get(experiment, ())
            ),
        }

    return UndoCommand(
        description, experiment, _get_single_id(teams), bind_transform(apply), bind_transform(revert)
    )


def _remove_dependent_commands(
    stack: list[UndoCommand], first_changed_rows: Mapping[int, int], *, is_undo: bool
) -> list[UndoCommand]:
    """Return `stack` without the commands that replace a changed row, or depend on one that does.

    `first_changed_rows` maps team IDs to row indices.
    """
    remaining, row_limits = [], dict(first_changed_rows)
    for command in reversed(stack):
        if team_ids := command.replaced_team_ids & row_limits.keys():
            team_id, stops = min(team_ids), command.stop_rows  # a splice has only one team
            if stops and is_undo:
                stops = stops[1], stops[0]
            if not stops or stops[0] > row_limits[team_id]:
                row_limits |= dict.fromkeys(command.replaced_team_ids, -1)
                continue
            row_limits[team_id] += stops[1] - stops[0]
        remaining.append(command)
    return remaining[::-1]


def _make_names_unique(roster: Roster) -> Roster:
    """Number repeated names. Undo can restore a name that a phone has used in the meantime."""
    used_names = {team.name for team in roster}
    if len(used_names) == len(roster):
        return roster
    teams: dict[str, Team] = {}
    for team in roster:
        if team.name in teams:
            names = (f"{team.name[: limits.MAX_NAME_LENGTH - 7]} ({number})" for number in count(2))
            team = replace(team, name=next(name for name in names if name not in used_names))
            used_names.add(team.name)
        teams[team.name] = team
    return tuple(teams.values())


def _revise_team(team: Team, rolls: Rolls, edit_count: int) -> Team:
    """Return `team` with `rolls`, and its revision increased. Undo increases it too."""
    return _assign_persistent_id(replace(team, rolls=rolls, revision=team.revision + edit_count))


def _assign_persistent_id(team: Team) -> Team:
    if team.persistent_id or not len(team.rolls):
        return team
    return replace(team, persistent_id=token_hex(_PERSISTENT_ID_BYTES))


def _generate_default_names() -> Iterator[str]:
    """Yield Team A to Team Z, then Team AA and so on."""
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            yield TEAM_NAME_TEMPLATE.format(label="".join(letters))
