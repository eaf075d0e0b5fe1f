"""Functions that drive the window with key and mouse events. tests/pages.py wraps them in page objects."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from dicelab.gui.widgets.background_task import BackgroundTask

_CONTROL_KEYS = {
    "\n": Qt.Key.Key_Return,
    "\b": Qt.Key.Key_Backspace,
    "\t": Qt.Key.Key_Tab,
    "\x1b": Qt.Key.Key_Escape,
}


def get_focused_widget(window):
    active_window = QApplication.activeWindow()
    if not (active_window and active_window.isVisible()) and window.isVisible():
        # With no window manager, nothing restores the focus when a progress dialog closes.
        top_window = QApplication.activeModalWidget() or window
        top_window.activateWindow()
        wait_until(lambda: QApplication.activeWindow() is top_window)
    return QApplication.focusWidget() or window.focusWidget() or window


def type_keys(window, text):
    """Type into the focused widget. \\n is Enter, \\b Backspace, \\t Tab and \\x1b Esc."""
    for character in text:
        if character in _CONTROL_KEYS:
            QTest.keyClick(get_focused_widget(window), _CONTROL_KEYS[character])
        else:
            QTest.keyClicks(get_focused_widget(window), character)


def press_keys(window, *keys):
    """Press named keys, such as "Ctrl+Z", "F5" or "PgDown"."""
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(get_focused_widget(window), combination.key(), combination.keyboardModifiers())
        window.context.selection.wait_until_ready()


def click_button(parent, text):
    """Click the only visible button labeled `text`."""
    (button,) = (
        child for child in parent.findChildren(QAbstractButton) if child.isVisible() and child.text() == text
    )
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def replace_text(window, field, text):
    """Select the text of `field`, and type `text` over it."""
    field.setFocus()
    field.selectAll()
    type_keys(window, text)


def trigger_action(window, command_id):
    """Choose the menu command with this ID. The IDs are in dicelab/gui/shell/menus.py."""
    actions = window.action_registry.actions
    assert command_id in actions, f"command_id={command_id!r} is not one of {list(actions)}"
    assert actions[command_id].isEnabled(), f"command_id={command_id!r} is disabled"
    actions[command_id].trigger()
    window.context.selection.wait_until_ready()


def wait_until(condition, timeout_seconds=30):
    """Run the event loop until `condition` is true, releasing the GIL between iterations."""
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"condition is false after timeout_seconds={timeout_seconds}"
        QApplication.processEvents()
        time.sleep(0.002)


def wait_for_tasks(widget):
    """Wait until no background task of `widget` or its descendants is running."""
    wait_until(lambda: not any(task.is_busy for task in widget.findChildren(BackgroundTask)))


def wait_until_idle(window):
    """Wait until the pending experiment is selected and every requested trial is counted."""
    window.context.selection.wait_until_ready()
    wait_until(lambda: not window.context.simulator.is_busy)
    QApplication.processEvents()


def get_statistics_rows(window):
    """The statistics card: each row's name, with its observed and exact texts."""
    lines = window.workspace.statistics.statistic_rows
    return {line.name_label.text(): (line.observed_label.text(), line.exact_label.text()) for line in lines}
