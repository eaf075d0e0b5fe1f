import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from dicelab.gui.shell import crash_handler
from tests.support import wait_until

pytestmark = pytest.mark.qt_no_exception_capture


@pytest.fixture
def parent(qtbot, profile, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    qtbot.addWidget(widget := QWidget())
    return widget


def raise_error():
    raise ValueError("test error")


def test_a_repeated_exception_saves_the_rolls_and_warns_once(parent, profile):
    flushes = []
    crash_handler.install_crash_handler(parent, lambda: not flushes.append((profile / "errors.log").exists()))
    timer = QTimer(parent, interval=1, timeout=raise_error)
    timer.start()
    wait_until(lambda: len(flushes) > 10)
    (box,) = parent.findChildren(QMessageBox)
    assert "Your rolls are safe" in box.text()
    box.accept()
    wait_until(lambda: len(flushes) > 30)
    timer.stop()
    assert not any(each.isVisible() for each in parent.findChildren(QMessageBox))
    assert flushes[0] is False
    assert (profile / "errors.log").read_text("utf-8").count("\nValueError: test error") == 1


def test_an_exception_in_a_thread_and_in_saving_does_not_claim_the_rolls_are_safe(parent):
    crash_handler.install_crash_handler(parent, raise_error)
    threading.Thread(target=raise_error).start()
    wait_until(lambda: parent.findChild(QMessageBox))
    assert "Save your rolls now" in parent.findChild(QMessageBox).text()
