"""User commands that edit the lab and then select what they changed."""

from dicelab.gui.state.lab_store import LabStore
from dicelab.gui.state.notifier import Notifier
from dicelab.gui.state.selection import Selection
from dicelab.i18n import gettext
from dicelab.lab.editor import LabEditor, UndoCommand
from dicelab.lab.rolls import Rolls
from dicelab.presentation.lab_text import format_edit


class LabCommands:
    """For the local user only. To edit without navigating, call `LabStore.edit_teams`."""

    def __init__(self, lab: LabStore, selection: Selection, notifier: Notifier) -> None:
        self._lab, self._selection, self._notifier = lab, selection, notifier

    def add_team(self) -> None:
        selection = self._selection
        selection.wait_until_ready()
        if self._lab.edit_teams(
            lambda editor: editor.add_team(selection.experiment, selection.section or "")
        ):
            selection.select_team(selection.teams[-1].id)

    def add_rolls(self, rolls: Rolls) -> bool:
        """Append `rolls` to the current team, or to a new first team. Return False if they are refused."""
        selection = self._selection
        selection.select_experiment(rolls.experiment)
        selection.wait_until_ready()
        if selection.team is None:
            self.add_team()
        team = selection.team
        assert team is not None
        if not selection.is_team_shown:
            selection.select_team(team.id)
        return self._lab.edit_teams(lambda editor: editor.append_rolls(team, rolls))

    def undo_edit(self) -> None:
        if command := self._lab.next_undo:
            self._lab.edit_teams(LabEditor.undo_edit)
            self._select_target(command)
            # Translators: {action} is “rename Team A” or “add 36 rolls”.
            self._notifier.post_message(gettext("Undone: {action}").format(action=format_edit(command)))
        else:
            self._notifier.post_message(gettext("Nothing to undo."))

    def redo_edit(self) -> None:
        if command := self._lab.next_redo:
            self._lab.edit_teams(LabEditor.redo_edit)
            self._select_target(command)
            self._notifier.post_message(gettext("Redone: {action}").format(action=format_edit(command)))
        else:
            self._notifier.post_message(gettext("Nothing to redo."))

    def _select_target(self, command: UndoCommand) -> None:
        selection = self._selection
        selection.select_experiment(command.experiment)
        selection.wait_until_ready()
        team = self._lab.find_team(command.experiment, command.team_id) or selection.team
        if team and command.team_id is not None:
            selection.select_team(team.id)
        else:
            selection.select_class()
