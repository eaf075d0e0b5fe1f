"""Makes Ctrl+digit and Alt+digit shortcuts work on layouts whose top row types other characters."""

import sys
from typing import override

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

# The physical keys 1 to 9: virtual key codes on macOS, scan codes on Windows, XKB key codes elsewhere.
DIGIT_KEY_CODES = {"darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25), "win32": tuple(range(2, 11))}.get(
    sys.platform, tuple(range(10, 19))
)
_KEY_EVENT_TYPES = frozenset({QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress})


class DigitRowFilter(QObject):
    """Matches the digit shortcuts of `window`'s actions by key position, before any widget gets the key.

    Qt matches by character, and the key 1 types "&" on a French layout and "+" on a Czech one.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() not in _KEY_EVENT_TYPES:
            return False
        if not (action := self._find_action(event)):
            return False
        event.accept()
        if event.type() is QEvent.Type.KeyPress and action.isEnabled() and not event.isAutoRepeat():
            action.trigger()
        return True

    def _find_action(self, event: QKeyEvent) -> QAction | None:
        key_code = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
        if key_code not in DIGIT_KEY_CODES or QApplication.activePopupWidget():
            return None
        digit_key = Qt.Key(Qt.Key.Key_1.value + DIGIT_KEY_CODES.index(key_code))
        shortcut = QKeySequence(QKeyCombination(event.modifiers(), digit_key))
        return next((action for action in self._window.actions() if shortcut in action.shortcuts()), None)
