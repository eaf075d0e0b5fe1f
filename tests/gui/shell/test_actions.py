"""Command IDs, enabled states and keyboard layouts."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from dicelab.gui.shell.digit_row import DIGIT_KEY_CODES
from dicelab.gui.state.selection import PanelId

TOP_ROWS = {"english": "12345", "french": "&é\"'(", "czech": "+ěščř"}


def press_digit_key(window, layout, digit, modifier):
    """Send the top-row key `digit` as the platform does: its key code, with the layout's character."""
    character, key_code = TOP_ROWS[layout][digit - 1], DIGIT_KEY_CODES[digit - 1]
    event = QKeyEvent(
        QEvent.Type.KeyPress, ord(character.upper()), modifier, key_code, key_code, 0, character
    )
    QApplication.sendEvent(window.windowHandle(), event)
    window.context.selection.wait_until_ready()


def test_command_ids_and_shortcuts_are_unique(window):
    assert len(window.action_registry.actions) == len(window.actions())
    shortcuts = [shortcut.toString() for action in window.actions() for shortcut in action.shortcuts()]
    assert len(shortcuts) == len(set(shortcuts))


def test_commands_are_enabled_only_when_they_can_act(app):
    command_ids = "edit.undo", "edit.redo", "teams.remove", "file.export"

    def get_enabled_ids():
        return set(filter(app.is_action_enabled, command_ids))

    assert get_enabled_ids() == set()
    app.type_keys("7,")
    assert get_enabled_ids() == {"edit.undo", "teams.remove", "file.export"}
    app.trigger_action("edit.undo", "edit.undo")
    assert get_enabled_ids() == {"edit.redo"}


@pytest.mark.parametrize("layout", TOP_ROWS)
def test_digit_shortcuts_work_on_any_layout_while_typing(app, layout):
    app.type_keys("7,")
    for digit, panel in enumerate(list(PanelId)[:5], 1):
        press_digit_key(app.window, layout, digit, Qt.KeyboardModifier.AltModifier)
        assert app.selection.panel is panel
    for digit, topic_key in enumerate(["tenzi", "sums", "minimum"], 1):
        press_digit_key(app.window, layout, digit, Qt.KeyboardModifier.ControlModifier)
        assert app.selection.topic.key == topic_key
    assert app.window.preferences.text_scale == 1


def test_top_row_key_without_a_modifier_types_its_character(app):
    app.type_keys("3")
    press_digit_key(app.window, "czech", 1, Qt.KeyboardModifier.NoModifier)
    app.type_keys("4\n")
    assert app.tray_faces == (3, 4)
