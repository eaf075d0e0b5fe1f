"""An inline editor that corrects one roll in the deviations table."""

from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTableView

from dicelab.errors import InputError
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import ENTER_KEYS
from dicelab.i18n import format_count, gettext
from dicelab.lab.roll_entry import format_faces, parse_roll
from dicelab.lab.rolls import Rolls, Team


class RollEditor(QLineEdit):
    """Enter or loss of focus commits the correction, and Esc discards it."""

    def __init__(self, context: AppContext, table: QTableView, team: Team, index: int) -> None:
        roll = team.rolls.get_roll(index)
        # A single number is parsed as an outcome, so the face of a single die cannot be shown.
        text = format_faces(team.rolls.experiment, roll.faces) if len(roll.faces) > 1 else str(roll.outcome)
        super().__init__(text, table.viewport())
        self._initial_text = text
        self._context, self._table, self._team, self._index = context, table, team, index
        self._is_open = True
        name = team.rolls.experiment.select_by_unit(
            # Translators: “Correct” is a verb.
            roll=gettext("Correct roll {number}"),
            game=gettext("Correct game {number}"),
        )
        self.setAccessibleName(name.format(number=format_count(index + 1)))
        self.setProperty("role", "flat")
        bounds = table.visualRect(table.model().index(index, 1))
        bounds.setRight(table.viewport().width() - 1)
        self.setGeometry(bounds)
        self.selectAll()
        self.show()
        self.setFocus()
        context.selection.data_set_changed.connect(self._close_if_stale)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close_editor()
        elif event.key() in ENTER_KEYS:
            self._commit_text()
        else:
            super().keyPressEvent(event)
        event.accept()  # prevents the table from also handling Delete or Enter

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._is_open and event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._commit_text()
            self._close_editor()

    def _commit_text(self) -> None:
        team, index, experiment = self._team, self._index, self._team.rolls.experiment
        text = self.text().strip()
        if (
            experiment.enters_faces_by_default
            and experiment.side_count <= 9
            and text.isdecimal()
            and len(text) == experiment.dice_count > 2
        ):
            text = " ".join(text)  # one digit per die, as in the entry field
        try:
            roll = parse_roll(experiment, text)
        except InputError as error:
            message = gettext("“{text}” was not recorded. {reason}")
            self._context.notify(message.format(text=self.text()[:20], reason=error))
            self.selectAll()
            return
        self._close_editor()
        if text != self._initial_text and roll != team.rolls.get_roll(index):
            self._context.lab.edit_teams(
                lambda editor: editor.splice_rolls(
                    team, index, index + 1, Rolls.from_rolls(experiment, [roll])
                )
            )

    def _close_if_stale(self) -> None:
        teams = self._context.selection.data_set.teams
        if len(teams) != 1 or teams[0] is not self._team:
            self._close_editor()

    def _close_editor(self) -> None:
        if self._is_open:
            self._is_open = False
            if self.hasFocus():
                self._table.setFocus()
            self.hide()
            self.deleteLater()
