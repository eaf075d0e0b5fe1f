"""The owner of half-typed input. It sends keys to the current team's entry, and complete rolls to the lab."""

from copy import deepcopy
from functools import partial

from PySide6.QtCore import QObject, Signal

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.gui.state.lab_commands import LabCommands
from dicelab.gui.state.lab_store import LabStore
from dicelab.gui.state.notifier import Notifier
from dicelab.gui.state.selection import Selection
from dicelab.i18n import format_count, gettext
from dicelab.lab.editor import LabEditor, UndoCommand
from dicelab.lab.roll_entry import ENTER, FaceEntry, OutcomeEntry, Retraction, RollEntry
from dicelab.lab.rolls import Roll, Rolls, Team


class RollEntryController(QObject):
    input_changed = Signal()
    announcement_requested = Signal(str)  # for a screen reader

    def __init__(
        self, lab: LabStore, selection: Selection, commands: LabCommands, notifier: Notifier
    ) -> None:
        super().__init__(lab.parent())
        self._lab, self._selection, self._commands = lab, selection, commands
        self._notify = notifier.post_message
        self._entries: dict[int, RollEntry] = {}
        self._state_after_last_key: tuple[RollEntry, UndoCommand | None] | None = None

    @property
    def entry(self) -> RollEntry:
        """The current team's entry. Half-typed input keeps the mode in which it was started."""
        experiment, team = self._selection.experiment, self._selection.team
        entry_type = FaceEntry if self._lab.settings.uses_face_entry(experiment) else OutcomeEntry
        entry = self._entries.get(team.id) if team else None
        if entry is None or not (entry.pending_text or type(entry) is entry_type):
            entry = entry_type(experiment)
        if team:
            self._entries[team.id] = entry
        return entry

    @property
    def has_input(self) -> bool:
        """Whether the field shows half-typed or rejected text."""
        return bool(self.entry.pending_text or self.entry.error_message)

    def get_pending_inputs(self, teams: tuple[Team, ...]) -> list[tuple[Team, str]]:
        entries = ((team, self._entries.get(team.id)) for team in teams)
        return [(team, entry.pending_text) for team, entry in entries if entry and entry.pending_text]

    def is_roll_prefix(self, text: str) -> bool:
        """Return whether `text` starts a roll. For an expression a minus does, so that -3 is never 3."""
        is_expression = isinstance(self._selection.pending_experiment, ExpressionExperiment)
        return text.isdecimal() or (is_expression and text in ("-", "−"))

    def type_character(self, character: str) -> None:
        self._selection.run_when_ready(partial(self._feed_character, character))

    def delete_backward(self, *, is_auto_repeat: bool) -> None:
        self._selection.run_when_ready(partial(self._delete_backward, is_auto_repeat))

    def commit_pending_input(self) -> None:
        """Record every team's half-typed input that is a valid roll. Leave other input as it is."""
        self._selection.wait_until_ready()
        for team_id, entry in list(self._entries.items()):
            team = self._lab.find_team(entry.experiment, team_id) if entry.pending_text else None
            if team and (roll := (committed_entry := deepcopy(entry)).commit_input()):
                rolls = Rolls.from_rolls(entry.experiment, [roll])
                if self._lab.edit_teams(partial(LabEditor.append_rolls, team=team, rolls=rolls)):
                    self._entries[team_id] = committed_entry
        self.input_changed.emit()

    def dismiss_skipped_text(self) -> None:
        self.entry.skipped_text = ""
        self.input_changed.emit()

    def undo_edit(self) -> None:
        """Clear the field, whose text would otherwise join the next roll. If it is empty, undo an edit."""
        if self.has_input:
            self.entry.clear_input()
            self.input_changed.emit()
        else:
            self._commands.undo_edit()

    def toggle_entry_mode(self) -> None:
        experiment, previous_entry = self._selection.experiment, self.entry
        if not experiment.is_single_throw:
            self._notify(
                experiment.select_by_unit(
                    roll=gettext("This roll is typed as its result."),
                    game=gettext("A game is typed as its result."),
                )
            )
            return
        enters_faces = not isinstance(previous_entry, FaceEntry)
        if team := self._selection.team:
            del self._entries[team.id]
        modes = frozendict(self._lab.settings.face_entry_modes) | {experiment.key: enters_faces}
        self._lab.update_settings(face_entry_modes=modes)
        if previous_entry.pending_text:
            self.entry.reject_text(previous_entry.pending_text, gettext("The mode changed. Type it again."))
        self.announcement_requested.emit(
            gettext("Typing each die") if enters_faces else gettext("Typing results")
        )
        self.input_changed.emit()

    def _feed_character(self, character: str) -> None:
        if self._selection.team is None:
            if not self.is_roll_prefix(character):
                return
            self._commands.add_team()
        entry = self.entry
        if self._state_after_last_key != (entry, self._lab.next_undo):
            entry.finalize_last_roll()
        previous_error = entry.rejected_text, entry.error_message
        result = entry.feed_character(" " if character.isspace() and character != ENTER else character)
        if isinstance(result, Roll):
            self._record_roll(result)
        elif result is Retraction.LAST_ROLL:
            self._lab.edit_teams(LabEditor.discard_last_command)
        else:
            self._select_current_team()
        if entry.error_message and (entry.rejected_text, entry.error_message) != previous_error:
            message = gettext("{text} was not recorded. {reason}")
            self.announcement_requested.emit(
                message.format(text=entry.rejected_text, reason=entry.error_message)
            )
        self._state_after_last_key = entry, self._lab.next_undo
        self.input_changed.emit()

    def _delete_backward(self, is_auto_repeat: bool) -> None:
        if not self.entry.delete_character() and not is_auto_repeat:
            self._delete_last_roll()
        self.input_changed.emit()

    def _select_current_team(self) -> None:
        if (team := self._selection.team) and not self._selection.is_team_shown:
            self._selection.select_team(team.id)

    def _record_roll(self, roll: Roll) -> None:
        experiment = self._selection.experiment
        if self._commands.add_rolls(Rolls.from_rolls(experiment, [roll])):
            message = (
                gettext("Roll {number}: {outcome}")
                if not experiment.is_game
                else gettext("Game {number}: {outcome}")
            )
            self.announcement_requested.emit(
                message.format(number=self._selection.data_set.trial_count, outcome=roll.outcome)
            )

    def _delete_last_roll(self) -> None:
        team = self._selection.team
        if not team or not len(team.rolls):
            return
        self._select_current_team()
        is_roll = not team.rolls.experiment.is_game
        if not team.rolls.is_ordered:
            self._notify(
                gettext("A tally has no last roll to take back. Undo still works.")
                if is_roll
                else gettext("A tally has no last game to take back. Undo still works.")
            )
            return
        index = len(team.rolls) - 1
        outcome = team.rolls.get_roll(index).outcome
        self._lab.edit_teams(lambda editor: editor.delete_roll(team, index))
        message = (
            gettext("Took back roll {number}, which was {outcome}.")
            if is_roll
            else gettext("Took back game {number}, which was {outcome}.")
        )
        self._notify(message.format(number=format_count(index + 1), outcome=outcome))
