from concurrent.futures import CancelledError
from functools import partial
from threading import Event, get_ident

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from dicelab.gui.widgets.background_task import BackgroundTask, KeyedTask, report_progress, run_with_progress
from tests.support import click_button, wait_until

TIMEOUT_SECONDS = 30


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


@pytest.fixture
def release():
    """An event that blocks the task's function until it is set."""
    yield (event := Event())
    event.set()


def test_only_the_latest_result_is_delivered_on_the_gui_thread(parent, release):
    task, results = BackgroundTask(parent), []
    task.submit_task(lambda: release.wait(TIMEOUT_SECONDS), results.append)
    task.submit_task(get_ident, lambda worker_id: results.append((worker_id == get_ident(), get_ident())))
    assert task.is_busy
    release.set()
    wait_until(lambda: not task.is_busy)
    assert results == [(False, get_ident())]


class KeyedPage:
    """A `KeyedTask` with keys (source, version), whose function returns its key once `release` is set."""

    def __init__(self, parent, release):
        self.release, self.computed_keys, self.results = release, [], []
        self.task = KeyedTask(parent, self._record_result, lambda old, new: old[0] == new[0])

    def request_keys(self, *keys):
        for key in keys:
            self.task.request_result(key, partial(self._compute_result, key), 0)

    def finish_tasks(self):
        self.release.set()
        wait_until(lambda: not self.task.is_busy)
        self.release.clear()

    def _record_result(self):
        self.results.append(self.task.result)

    def _compute_result(self, key):
        self.release.wait(TIMEOUT_SECONDS)
        self.computed_keys.append(key)
        return key


def test_updates_wait_for_the_running_function_and_only_the_latest_runs(parent, release):
    page = KeyedPage(parent, release)
    page.request_keys(("a", 1), ("a", 2), ("a", 3))
    page.finish_tasks()
    page.request_keys(("a", 3))
    assert not page.task.is_busy
    assert page.computed_keys == [("a", 1), ("a", 3)]
    assert page.task.result == ("a", 3)


def test_a_result_stays_available_only_for_an_update(parent, release):
    page = KeyedPage(parent, release)
    page.request_keys(("a", 1))
    page.finish_tasks()
    page.request_keys(("a", 2))
    assert page.task.result == ("a", 1)
    page.request_keys(("b", 1))
    assert page.task.result is None
    page.finish_tasks()
    assert page.results == [("a", 1), ("b", 1)]


def test_a_cleared_key_is_computed_again(parent, release):
    page = KeyedPage(parent, release)
    page.request_keys(("a", 1))
    page.finish_tasks()
    page.task.clear_result()
    page.request_keys(("a", 1))
    assert page.task.result is None
    page.finish_tasks()
    assert page.computed_keys == [("a", 1)] * 2


def test_progress_fills_the_bar(parent, release):
    def report_and_wait():
        report_progress(0.25)
        return release.wait(TIMEOUT_SECONDS)

    def check_bar():
        if (bar := parent.findChild(QProgressBar)).value() == bar.maximum() / 4 > 0:
            release.set()

    (timer := QTimer(parent, interval=5, timeout=check_bar)).start()
    assert run_with_progress(parent, "Working…", report_and_wait) is True
    timer.stop()


def test_cancel_button_ends_the_function_at_its_next_report(parent, release):
    has_ended = Event()

    def wait_and_report():
        release.wait(TIMEOUT_SECONDS)
        with pytest.raises(CancelledError):
            report_progress(0.5)
        has_ended.set()

    QTimer.singleShot(50, parent, lambda: click_button(parent.findChild(QProgressDialog), "Cancel"))
    assert run_with_progress(parent, "Working…", wait_and_report) is None
    release.set()
    assert has_ended.wait(TIMEOUT_SECONDS)


def test_closing_the_dialog_does_not_abandon_a_task_that_is_not_cancellable(parent, release):
    def close_dialog():
        parent.findChild(QProgressDialog).reject()
        QTimer.singleShot(0, parent, release.set)

    QTimer.singleShot(0, parent, close_dialog)
    assert (
        run_with_progress(parent, "Saving…", lambda: release.wait(TIMEOUT_SECONDS), cancellable=False) is True
    )


def test_exception_of_a_slow_function_reaches_the_caller(parent, release):
    QTimer.singleShot(0, parent, release.set)
    with pytest.raises(ZeroDivisionError):
        run_with_progress(parent, "Working…", lambda: release.wait(TIMEOUT_SECONDS) / 0)
