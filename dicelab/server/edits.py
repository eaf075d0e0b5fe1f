"""Validates what phones send, and applies it to the lab exactly once and in order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import gettext
from dicelab.lab.collection import Collection, Conflict, Member
from dicelab.lab.editor import LabEditor, Roster
from dicelab.lab.roll_entry import parse_faces, parse_roll
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.lab.self_check import Quantity
from dicelab.limits import validate_team_count
from dicelab.server.limits import MAX_TEAM_ROLLS
from dicelab.server.protocol import Entry, Operation


class RollEdit(NamedTuple):
    """A parsed `Operation`. An invalid one has an `error_message`, and only advances the sequence number."""

    sequence: int
    row: int = 0
    old_outcome: int | None = None
    new_rolls: Rolls | None = None
    error_message: str = ""


class EditBatch(NamedTuple):
    """The requests since the previous batch, by token."""

    team_names: Mapping[str, str]
    edits: Mapping[str, Sequence[RollEdit]]
    reveals: Mapping[tuple[str, Quantity], Team] = frozendict()  # the team as it was checked


class EditQueue:
    """Passes joins and edits from the server's thread to the lab's. It holds one request per token."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._team_names: dict[str, str] = {}
        self._edits: dict[str, Sequence[RollEdit]] = {}
        self._reveals: dict[tuple[str, Quantity], Team] = {}

    def put_join(self, token: str, name: str) -> None:
        with self._lock:
            self._team_names[token] = name

    def put_edits(self, token: str, edits: Sequence[RollEdit]) -> None:
        with self._lock:
            self._edits[token] = max(self._edits.get(token, edits), edits, key=lambda each: each[-1].sequence)

    def put_reveal(self, token: str, quantity: Quantity, team: Team) -> None:
        with self._lock:
            self._reveals[token, quantity] = team

    def take_batch(self) -> EditBatch | None:
        with self._lock:
            batch = EditBatch(self._team_names, self._edits, self._reveals)
            self._team_names, self._edits, self._reveals = {}, {}, {}
        return batch if any(batch) else None


def parse_operation(experiment: Experiment, operation: Operation) -> RollEdit:
    try:
        old_outcome = _parse_entry(experiment, operation.old).outcome if operation.old else None
        new_rolls = [_parse_entry(experiment, operation.new)] if operation.new else []
        return RollEdit(
            operation.sequence, operation.index, old_outcome, Rolls.from_rolls(experiment, new_rolls)
        )
    except InputError as error:
        return RollEdit(operation.sequence, error_message=str(error))


def find_joinable_team(collection: Collection, roster: Roster, name: str) -> Team | None:
    """Return the empty or released team called `name` that no phone has, or None if a new team is needed.

    Raise `InputError` if no phone can join under `name`.
    """
    if not collection.is_joining_open:
        raise InputError(gettext("The teacher has closed joining."))
    key = name.casefold()
    team = next(
        (team for team in roster if key in (team.name.casefold(), team.display_name.casefold())), None
    )
    if team is None:
        validate_team_count(len(roster) + 1)
    elif team.id in collection.team_ids or (len(team.rolls) and team.id not in collection.released_team_ids):
        raise InputError(gettext("There is already a team called {name}.").format(name=name))
    return team


def apply_batch(editor: LabEditor, experiment: Experiment, batch: EditBatch) -> None:
    """Apply `batch`. Refused joins, and edits that are repeated or out of sequence, have no effect."""
    collection = editor.state.collections[experiment]
    members = dict(collection.members)
    collection = replace(collection, members=members)
    teams = {team.id: team for team in editor.get_teams(experiment)}
    first_changed_rows: dict[int, int] = {}  # by team ID
    for token, name in batch.team_names.items():
        if token in members:
            continue
        try:
            team = find_joinable_team(collection, tuple(teams.values()), name)
        except InputError:
            continue  # the request handler finds the same reason, and reports it in the phone's language
        team = team or Team(name, Rolls.from_rolls(experiment))
        teams[team.id], members[token] = team, Member(team.id)
        first_changed_rows[team.id] = len(team.rolls)
    for token, edits in batch.edits.items():
        if (member := members.get(token)) and (team := teams.get(member.team_id)):
            teams[team.id], members[token] = _apply_edits(team, member, edits)
            if teams[team.id] is not team:
                rows = (edit.row for edit in edits if edit.new_rolls is not None)
                first_changed_rows[team.id] = min(len(team.rolls), *rows)
    editor.store_remote_teams(experiment, (teams[key] for key in first_changed_rows), first_changed_rows)
    editor.set_collection(experiment, collection)


def _parse_entry(experiment: Experiment, entry: Entry) -> Roll:
    return (
        parse_faces(experiment, entry.text.split()) if entry.is_faces else parse_roll(experiment, entry.text)
    )


def _apply_edits(team: Team, member: Member, edits: Sequence[RollEdit]) -> tuple[Team, Member]:
    sequence, conflicts = member.sequence, {}
    for edit in edits:
        if edit.sequence != sequence + 1:
            continue
        sequence += 1
        if edit.new_rolls is None:
            continue
        if conflict := _find_conflict(team.rolls, edit):
            conflicts[sequence] = conflict
        else:
            start = min(edit.row, len(team.rolls))
            rolls = team.rolls.splice_rows(start, start + (edit.old_outcome is not None), edit.new_rolls)
            team = replace(team, rolls=rolls, revision=team.revision + 1)
    return team, member if sequence == member.sequence else Member(team.id, sequence, conflicts)


def _find_conflict(rolls: Rolls, edit: RollEdit) -> Conflict | None:
    if edit.old_outcome is None:
        return Conflict.TEAM_FULL if rolls.trial_count >= MAX_TEAM_ROLLS else None
    is_unchanged = rolls.is_ordered and edit.row < len(rolls) and rolls.outcomes[edit.row] == edit.old_outcome
    return None if is_unchanged else Conflict.ROLL_CHANGED
