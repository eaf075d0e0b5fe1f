"""Handles uncaught exceptions: flushes the autosave, logs the traceback and warns the user once."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from traceback import extract_tb
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from dicelab import __version__
from dicelab.gui.document.autosave import get_data_directory
from dicelab.gui.widgets.dialogs import show_warning
from dicelab.i18n import gettext

_MAX_LOG_BYTES = 200_000


def install_crash_handler(window: QWidget, flush: Callable[[], bool]) -> None:
    """Install the exception hooks. `flush` writes the autosave, and returns whether that succeeded."""
    handler = _CrashHandler(window, flush)
    sys.excepthook = handler.handle_exception
    threading.excepthook = lambda args: handler.handle_exception(
        args.exc_type, args.exc_value, args.exc_traceback
    )


class _CrashHandler(QObject):
    _exception_caught = Signal(bool)

    def __init__(self, window: QWidget, flush: Callable[[], bool]) -> None:
        super().__init__(window)
        self._window, self._flush = window, flush
        self._seen_locations: set[object] = set()
        self._is_warning_open = False
        # Queued, because a dialog can be opened neither while painting nor from another thread.
        self._exception_caught.connect(self._show_warning, Qt.ConnectionType.QueuedConnection)

    def handle_exception(
        self, error_type: type[BaseException], error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        is_saved = False
        with suppress(Exception):  # the exception may come from saving itself
            is_saved = self._flush()
        location = error_type, *((frame.filename, frame.lineno) for frame in extract_tb(traceback)[-1:])
        if location in self._seen_locations:  # a timer or a paint event may raise many times a second
            return
        self._seen_locations.add(location)
        error = error or error_type()
        sys.__excepthook__(error_type, error, traceback)
        _log_exception(error)
        with suppress(RuntimeError):  # the window may have been deleted
            self._exception_caught.emit(is_saved)

    def _show_warning(self, is_saved: bool) -> None:
        if self._is_warning_open:
            return
        self._is_warning_open = True
        advice = (
            gettext("Your rolls are safe. If anything looks wrong, close Dice Lab and start it again.")
            if is_saved
            else gettext("Save your rolls now, with File ▸ Save As. Then close Dice Lab and start it again.")
        )
        details = gettext("Details: {path}").format(path=_get_log_path())
        box = show_warning(
            self._window, gettext("Something went wrong in Dice Lab."), f"{advice}\n\n{details}"
        )
        box.finished.connect(self._mark_warning_closed)

    def _mark_warning_closed(self) -> None:
        self._is_warning_open = False


def _get_log_path() -> Path:
    return get_data_directory() / "errors.log"


def _log_exception(error: BaseException) -> None:
    with suppress(OSError):
        _get_log_path().parent.mkdir(parents=True, exist_ok=True)
        log_handler = RotatingFileHandler(
            _get_log_path(), "a", _MAX_LOG_BYTES, 1, "utf-8", errors="backslashreplace"
        )
        log_handler.setFormatter(logging.Formatter(f"%(asctime)s Dice Lab {__version__} on {sys.platform}"))
        log_handler.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
        log_handler.close()
