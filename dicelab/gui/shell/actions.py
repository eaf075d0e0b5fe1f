"""Builds menus, shortcuts and enabled states from a table of commands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMainWindow, QMenu

from dicelab.gui.state.context import AppContext


@dataclass(frozen=True)
class Command:
    id: str
    label: str
    run: Callable[[], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    is_checked: Callable[[], bool] | None = None
    is_enabled: Callable[[], object] | None = None
    auto_repeat: bool = False


@dataclass(frozen=True)
class Submenu:
    label: str
    populate: Callable[[QMenu], None]


type MenuItem = Command | Submenu | None  # None is a separator


class ActionRegistry(QObject):
    """Owns one `QAction` per command. `actions` maps command IDs to them."""

    def __init__(
        self, window: QMainWindow, context: AppContext, menus: Mapping[str, Sequence[MenuItem]]
    ) -> None:
        super().__init__(window)
        self._selection = selection = context.selection
        self._commands: list[Command] = []
        self.actions: dict[str, QAction] = {}
        for title, items in menus.items():
            menu = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self.update_states)
            for item in items:
                if item is None:
                    menu.addSeparator()
                elif isinstance(item, Submenu):
                    submenu = menu.addMenu(item.label)
                    submenu.aboutToShow.connect(partial(item.populate, submenu))
                else:  # also added to the window, so that the shortcut works while the menu bar is hidden
                    window.addAction(self._add_action(menu, item))
        for signal in (
            selection.data_set_changed,
            selection.pending_changed,
            context.lab.settings_changed,
            context.roll_entry.input_changed,
        ):
            signal.connect(self.update_states)
        self.update_states()

    def _add_action(self, menu: QMenu, command: Command) -> QAction:
        self._commands.append(command)
        self.actions[command.id] = action = menu.addAction(command.label)
        action.setAutoRepeat(command.auto_repeat)
        action.setCheckable(command.is_checked is not None)
        action.setShortcuts(
            [
                sequence
                for key in command.keys
                for sequence in (
                    [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
                )
            ]
        )
        action.triggered.connect(lambda: self._run_command(command))
        return action

    def update_states(self) -> None:
        """Update each action. During a change of experiment all are enabled, and are checked when run."""
        for command in self._commands:
            action = self.actions[command.id]
            if command.is_enabled:
                action.setEnabled(self._selection.is_preparing or bool(command.is_enabled()))
            if command.is_checked:
                action.setChecked(command.is_checked())

    def _run_command(self, command: Command) -> None:
        """Commit the focused field first, so that `command` does not act on its old value."""
        field = QApplication.focusWidget()
        if isinstance(field, QLineEdit | QAbstractSpinBox):
            field.clearFocus()
            if field.isVisible():
                field.setFocus()
        self._selection.run_when_ready(
            lambda: command.run() if command.is_enabled is None or command.is_enabled() else None
        )
