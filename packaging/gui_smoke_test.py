"""The part of the smoke test that runs inside the bundle, on the files that smoke_test.py wrote.

It drives the window through command IDs, so that it does not depend on the GUI's classes.
"""

import faulthandler
import io
import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import Any, NoReturn
from urllib.parse import urlsplit

from PySide6.QtCore import QEvent, QSettings, QStandardPaths, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLabel,
    QListWidget,
    QMainWindow,
    QTextBrowser,
    QWidget,
)

import dicelab
from dicelab.cli import main
from dicelab.server.addresses import Address

LAB_FILE_NAME = "class.dicelab"
WORKBOOK_FILE_NAME = "rolls.xlsx"
LOG_FILE_NAME = "gui.log"
SUCCESS_MESSAGE = "The GUI smoke test passed."

_WAIT_TIMEOUT_SECONDS = 30
_TEST_TIMEOUT_SECONDS = 200
_logger = logging.getLogger(__name__)


def run_gui_smoke_test(directory: Path) -> int:
    """Start the application on the lab file in `directory`, with the test steps as its event loop."""
    log_file = (directory / LOG_FILE_NAME).open("w", encoding="utf-8")  # a windowed executable has no stderr
    logging.basicConfig(stream=log_file, format="%(message)s", level=logging.INFO)
    faulthandler.dump_traceback_later(_TEST_TIMEOUT_SECONDS, file=log_file, exit=True)
    # Isolate the test from the user's own settings and autosaves.
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(directory))
    _patch_method(QStandardPaths, "writableLocation", lambda _: str(directory))
    _patch_method(QApplication, "exec", lambda _: _run_steps(directory))
    try:
        return main([str(directory / LAB_FILE_NAME)])
    except Exception as error:
        _exit_with_error(error)


def _run_steps(directory: Path) -> int:
    sys.excepthook = lambda _type, error, _traceback: _exit_with_error(error)
    threading.excepthook = lambda arguments: _exit_with_error(arguments.exc_value)
    (window,) = (widget for widget in QApplication.topLevelWidgets() if isinstance(widget, QMainWindow))
    _logger.info("Platform: %s", QApplication.platformName())
    for step in _type_roll, _import_workbook, _export_files, _collect_roll, _simulate_each_tab, _show_manual:
        _logger.info(step.__doc__)
        step(window, directory)
    for check in _import_all_modules, _check_libraries:
        _logger.info(check.__doc__)
        check()
    _trigger_command(window, "file.save")
    assert window.close()
    _logger.info(SUCCESS_MESSAGE)
    return 0


def _type_roll(window: QMainWindow, _directory: Path) -> None:
    """Open a lab file and type a roll."""
    _wait_until(window.windowHandle().isExposed)
    assert not window.windowIcon().pixmap(32).isNull()
    for character in "12,":
        key = QKeyEvent(
            QEvent.Type.KeyPress, Qt.Key(ord(character)), Qt.KeyboardModifier.NoModifier, character
        )
        QApplication.sendEvent(window.focusWidget(), key)
    _wait_until(lambda: "17.333" in _get_visible_text(window))  # the variance of 4, 6 and 12


def _import_workbook(window: QMainWindow, directory: Path) -> None:
    """Import a workbook."""
    _patch_method(QFileDialog, "getOpenFileNames", lambda *_: ([str(directory / WORKBOOK_FILE_NAME)], ""))
    _trigger_command(window, "file.import")
    _wait_until(lambda: _shows_trial_count(window, 3 + 360))  # the whole class


def _export_files(window: QMainWindow, directory: Path) -> None:
    """Export a PDF, an SVG and a PNG file."""
    for command_id, file_name, expected_bytes in (
        ("file.save_report", "report.pdf", b"/FontFile"),
        ("file.save_histogram", "plot.svg", b"</svg>"),
        ("file.save_histogram", "plot.png", b"IEND"),
    ):
        path = directory / file_name
        _patch_method(QFileDialog, "getSaveFileName", lambda *_, path=path: (str(path), ""))
        _trigger_command(window, command_id)
        _wait_until(path.exists)
        assert expected_bytes in path.read_bytes(), file_name


def _collect_roll(window: Any, _directory: Path) -> None:
    """Collect a roll over HTTP, on loopback."""
    url = urlsplit(window.collector.start_service(Address("127.0.0.1")))

    def send_request(path: str, body: object = None, token: str = "") -> bytes:
        connection = HTTPConnection(url.netloc, timeout=_WAIT_TIMEOUT_SECONDS)
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        response = connection.getresponse()
        assert response.status == 200, (path, response.status)
        return response.read()

    def run_phone() -> None:
        assert b"/page.js" in send_request("/")
        assert send_request("/page.js")
        join_request = {"code": url.fragment, "name": "Foxes", "nonce": "0" * 32}
        token = json.loads(send_request("/api/join", join_request))["token"]
        send_request("/api/sync", {"operations": [{"sequence": 1, "new": {"text": "3+4"}}]}, token)

    future = ThreadPoolExecutor(1).submit(run_phone)
    _wait_until(future.done)
    future.result()
    _trigger_command(window, "teams.stop_collecting")
    _wait_until(lambda: _shows_trial_count(window, 3 + 360 + 1))


def _simulate_each_tab(window: QMainWindow, _directory: Path) -> None:
    """Simulate on each tab, and open each panel."""
    for topic_command in _find_commands(window, "topic."):
        _trigger_command(window, topic_command)
        _wait_until(lambda: not _shows_trial_count(window, 1000))
        _trigger_command(window, "simulate.add_1000")
        _wait_until(lambda: _shows_trial_count(window, 1000))
        for panel_command in _find_commands(window, "panel."):
            _trigger_command(window, panel_command)


def _show_manual(window: QMainWindow, _directory: Path) -> None:
    """Show each page of the manual."""
    _trigger_command(window, "help.manual")
    (dialog,) = (
        widget for widget in QApplication.topLevelWidgets() if widget.isVisible() and widget != window
    )
    (contents,), (page,) = dialog.findChildren(QListWidget), dialog.findChildren(QTextBrowser)
    assert contents.count() > 0
    for row in range(contents.count()):
        contents.setCurrentRow(row)
        assert page.toPlainText().startswith(contents.item(row).text())
    dialog.close()


def _import_all_modules() -> None:
    """Import every module, and resolve its lazy imports."""
    for module_info in walk_packages(dicelab.__path__, "dicelab."):
        if module_info.name != "dicelab.__main__":
            module = import_module(module_info.name)
            for name in dir(module):
                getattr(module, name)


def _check_libraries() -> None:
    """Use the libraries that load modules or data files by name."""
    import chardet
    import lark
    import segno
    from babel.numbers import format_decimal

    assert "é".encode("idna") == b"xn--9ca"  # sockets encode host names with this codec
    assert format_decimal(1234.5, locale="en_GB") == "1,234.5"
    assert chardet.detect("Équipe numéro un, à côté".encode("cp1252"))["encoding"]
    assert lark.Lark("start: INT\n%import common.INT", parser="lalr").parse("6").children == ["6"]
    segno.make("Dice Lab").save(image := io.BytesIO(), kind="png")
    assert image.getvalue().startswith(b"\x89PNG")


def _get_actions(window: Any) -> dict[str, QAction]:
    return dict(window.action_registry.actions)


def _find_commands(window: QMainWindow, prefix: str) -> list[str]:
    """Return the IDs of the enabled commands that start with `prefix`."""
    actions = _get_actions(window)
    command_ids = [key for key, action in actions.items() if key.startswith(prefix) and action.isEnabled()]
    assert command_ids, f"No enabled command starts with {prefix!r}."
    return command_ids


def _trigger_command(window: QMainWindow, command_id: str) -> None:
    action = _get_actions(window)[command_id]
    _wait_until(action.isEnabled)
    action.trigger()
    QApplication.processEvents()
    window.repaint()


def _get_visible_text(widget: QWidget) -> str:
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def _shows_trial_count(window: QMainWindow, count: int) -> bool:
    return not {f"{count:,} rolls", f"{count:,} games"}.isdisjoint(_get_visible_text(window).splitlines())


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _WAIT_TIMEOUT_SECONDS
    QApplication.processEvents()
    while not condition():
        dialog = QApplication.activeModalWidget()
        assert dialog is None, f"Unexpected modal dialog: {_get_visible_text(dialog)}"
        assert time.monotonic() < deadline, f"The condition was false for {_WAIT_TIMEOUT_SECONDS} seconds."
        time.sleep(0.005)
        QApplication.processEvents()


def _patch_method(owner: type, name: str, replacement: Callable[..., object]) -> None:
    setattr(owner, name, replacement)


def _exit_with_error(error: BaseException | None) -> NoReturn:
    _logger.error("Failed:", exc_info=error)
    for widget in QApplication.topLevelWidgets():
        if widget.isVisible():
            _logger.error("Visible labels: %s", _get_visible_text(widget).splitlines())
    os._exit(1)  # Qt would discard an exception raised in a slot
