"""The commands of the Teams menu."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QInputDialog, QWidget

from dicelab.gui.state.context import AppContext
from dicelab.i18n import gettext, ngettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.editor import Roster
from dicelab.lab.sections import list_sections
from dicelab.presentation.experiment_text import format_team_count

_MAX_TARGET_ROLL_COUNT = 1_000_000


class TeamCommands:
    def __init__(self, context: AppContext, window: QWidget) -> None:
        self._context, self._window = context, window

    def rename_team(self) -> None:
        if self._show_selected_teams() and (team := self._context.selection.team):
            name, is_accepted = QInputDialog.getText(
                self._window, gettext("Rename Team"), gettext("Team name:"), text=team.display_name
            )
            if is_accepted and name != team.display_name:
                self._context.lab.edit_teams(lambda editor: editor.rename_team(team, name))

    def is_left_out(self) -> bool:
        """Return whether every selected team is left out of the pool."""
        teams = self._context.selection.selected_teams
        return bool(teams) and not any(team.is_pooled for team in teams)

    def toggle_pooled(self) -> None:
        if teams := self._show_selected_teams():
            self._context.lab.edit_teams(lambda editor: editor.set_pooled(teams, self.is_left_out()))

    def assign_section(self) -> None:
        selection = self._context.selection
        if not (teams := self._show_selected_teams()):
            return
        sections = [*filter(None, list_sections(selection.teams)), ""]
        prompt = gettext("Section for {teams} (empty for none):").format(teams=_describe_teams(teams))
        section = self._ask_section(prompt, sections, teams[0].section)
        if section is not None:
            self._context.lab.edit_teams(lambda editor: editor.assign_section(teams, section))
            if all(team.id != teams[0].id for team in selection.section_teams):
                selection.select_class(selection.section)

    def remove_teams(self) -> None:
        if teams := self._show_selected_teams():
            self._context.lab.edit_teams(lambda editor: editor.remove_teams(teams))
            message = ngettext(
                "Removed {teams}. Undo brings it back.", "Removed {teams}. Undo brings them back.", len(teams)
            )
            self._context.notify(message.format(teams=_describe_teams(teams)))

    def set_goal(self) -> None:
        lab = self._context.lab
        question = self._context.selection.experiment.select_by_unit(
            roll=gettext("How many rolls should each team make?"),
            game=gettext("How many games should each team make?"),
        )
        count, is_accepted = QInputDialog.getInt(
            self._window,
            gettext("Set Goal"),
            question,
            lab.settings.target_roll_count,
            1,
            _MAX_TARGET_ROLL_COUNT,
        )
        if is_accepted:
            lab.update_settings(target_roll_count=count)

    def select_adjacent_data_set(self, offset: int) -> None:
        """Move by `offset` through the cycle of the simulation, each team and the whole class."""
        selection = self._context.selection
        selection.wait_until_ready()
        team_ids = [team.id for team in selection.section_teams]
        selectors: list[Callable[[], None]] = [selection.select_simulation]
        selectors += (partial(selection.select_team, team_id) for team_id in team_ids)
        selectors += [partial(selection.select_class, selection.section)] if team_ids else []
        if selection.is_team_shown:
            index = 1 + team_ids.index(selection.data_set.teams[0].id)
        else:
            index = -1 if selection.data_set.kind is DataSetKind.CLASS else 0
        selectors[(index + offset) % len(selectors)]()

    def _ask_section(self, prompt: str, sections: list[str], current: str) -> str | None:
        dialog = QInputDialog(self._window)
        dialog.setWindowTitle(gettext("Assign to Section"))
        dialog.setLabelText(f"<p>{html.escape(prompt)}</p>")
        dialog.setComboBoxEditable(True)
        dialog.setComboBoxItems(sections)
        dialog.setTextValue(current)
        for combo_box in dialog.findChildren(QComboBox):
            # Completion would turn "Period 1" into "Period 10".
            combo_box.setCompleter(None)  # type: ignore[arg-type]
        is_accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.textValue() if is_accepted else None

    def _show_selected_teams(self) -> Roster:
        """Show the current team and return the selected ones, or notify the user that there is none."""
        selection = self._context.selection
        selection.wait_until_ready()
        if selection.team is None and selection.section_teams:  # each has a phone, so none is current
            self._context.notify(gettext("Choose a team first."))
        elif selection.team is None:
            self._context.notify(gettext("There is no team yet. Type a roll, or press Ctrl+T."))
        elif not selection.is_team_shown:
            selection.select_team(selection.team.id)
        return selection.selected_teams


def _describe_teams(teams: Roster) -> str:
    return teams[0].display_name if len(teams) == 1 else format_team_count(len(teams))
