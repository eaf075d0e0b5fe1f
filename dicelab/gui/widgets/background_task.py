"""The one mechanism for running slow functions off the GUI thread, with cancellation and progress."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from dicelab.errors import InputError
from dicelab.gui.widgets.dialogs import ProgressDialog

_RESULT_POLL_INTERVAL_MS = 4


@dataclass
class _RunState:
    """The state that the GUI thread and the worker thread share for one run."""

    is_cancelled: bool = False
    progress: float | None = None


_current_run: ContextVar[_RunState] = ContextVar("current_run")


def report_progress(fraction: float) -> None:
    """Record the completed `fraction` of the calling task. Outside a task, do nothing.

    Raises `CancelledError` if the task was cancelled, which ends the task's function.
    """
    if run := _current_run.get(None):
        if run.is_cancelled:
            raise CancelledError
        run.progress = max(run.progress or 0.0, fraction)


def catch_input_error[T](function: Callable[[], T]) -> T | InputError:
    """Return the result of `function` or its `InputError`, which a task would raise in the event loop."""
    try:
        return function()
    except InputError as error:
        return error


class BackgroundTask(QObject):
    """Runs one function at a time on a worker thread. Starting another cancels the previous one.

    The function must not use Qt widgets. Its result, or its exception, is delivered on the GUI thread.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1, "background-task")
        self._pending: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._run = _RunState()
        self._has_dialog = False
        # A signal from the worker thread would crash if the GUI thread deleted this object during the emit.
        self._result_timer = QTimer(self, interval=_RESULT_POLL_INTERVAL_MS)
        self._result_timer.timeout.connect(self._poll_result)

    @property
    def is_busy(self) -> bool:
        return self._pending is not None

    @property
    def progress(self) -> float | None:
        """The latest fraction passed to `report_progress`, or None."""
        return self._run.progress

    def submit_task[T](
        self, function: Callable[[], T], on_result: Callable[[T], object], sync_timeout_seconds: float = 0.02
    ) -> None:
        """Run `function` on the worker thread, and pass its result to `on_result` on the GUI thread.

        Blocks for up to `sync_timeout_seconds`, so that a fast function causes no flicker.
        """
        self.cancel_task()
        self._run = run = _RunState()

        def call_function() -> T:
            with _current_run.set(run):
                return function()

        future = self._executor.submit(call_function)
        self._pending = future, on_result
        self._result_timer.start()
        self.wait_for_result(sync_timeout_seconds)

    def cancel_task(self) -> None:
        """Discard the pending result. The function ends at its next call of `report_progress`."""
        pending, self._pending = self._pending, None
        if pending:
            self._run.is_cancelled = True
            pending[0].cancel()

    def wait_for_result(self, timeout_seconds: float) -> None:
        """Block for up to `timeout_seconds`, and deliver the result if it is ready."""
        if self._pending:
            wait([self._pending[0]], timeout_seconds)
            self._deliver_result()

    def wait_with_dialog(self, parent: QWidget | None, label: str, *, cancellable: bool = True) -> None:
        """Show a modal progress dialog until the function ends or the user cancels it."""
        dialog = ProgressDialog(parent, label, lambda: self.progress, self._is_finished)
        if not cancellable:
            dialog.setCancelButton(None)

        self._has_dialog = True  # so that an exception reaches the caller, not the dialog's event loop
        while self._pending and not dialog.exec():
            if cancellable:
                self.cancel_task()
        self._has_dialog = False
        dialog.deleteLater()
        self._deliver_result()

    def _is_finished(self) -> bool:
        return not self._pending or self._pending[0].done()

    def _poll_result(self) -> None:
        if not self._pending:
            self._result_timer.stop()
        elif not self._has_dialog:
            self._deliver_result()

    def _deliver_result(self) -> None:
        if self._pending and self._pending[0].done():
            (future, on_result), self._pending = self._pending, None
            on_result(future.result())


class KeyedTask[K, T](BackgroundTask):
    """Computes a result for the latest requested key, and calls `on_result` when one arrives.

    If `is_update(old_key, new_key)`, the old result stays available and a running function is not restarted:
    while phones send rolls or a simulation runs, none would ever finish. The latest request runs after it.
    """

    def __init__(
        self,
        parent: QObject,
        on_result: Callable[[], object],
        is_update: Callable[[K, K], bool] = lambda old_key, new_key: False,
    ) -> None:
        super().__init__(parent)
        self._on_result, self._is_update = on_result, is_update
        self._request: tuple[K, Callable[[], T]] | None = None
        self._submitted_key: K | None = None
        self._latest: tuple[K, T] | None = None

    @property
    def result(self) -> T | None:
        """The result of `get_result` for the latest requested key."""
        return self.get_result(self._request[0]) if self._request else None

    def get_result(self, key: K) -> T | None:
        """Return the latest result if it is for `key`, or for a key that `key` updates."""
        if self._latest and (self._latest[0] == key or self._is_update(self._latest[0], key)):
            return self._latest[1]
        return None

    def request_result(self, key: K, function: Callable[[], T], sync_timeout_seconds: float = 0.02) -> None:
        """Run `function`, whose result `key` determines, unless it has already been submitted for `key`."""
        self._request, submitted_key = (key, function), self._submitted_key
        is_deferred = self.is_busy and submitted_key is not None and self._is_update(submitted_key, key)
        if key != submitted_key and not is_deferred:
            self._submitted_key = key
            self.submit_task(function, partial(self._store_result, key), sync_timeout_seconds)

    def clear_result(self) -> None:
        """Cancel the request, and discard the result."""
        self.cancel_task()
        self._request = self._submitted_key = self._latest = None

    def _store_result(self, key: K, result: T) -> None:
        self._latest = key, result
        if self._request:
            self.request_result(*self._request, 0)
        self._on_result()


def run_with_progress[T](
    window: QWidget, label: str, function: Callable[[], T], *, cancellable: bool = True
) -> T | None:
    """Return the result of `function`, or None if the user cancels. A slow one shows a progress dialog."""
    results: list[T] = []
    task = BackgroundTask(window)
    try:
        task.submit_task(function, results.append, sync_timeout_seconds=0.03)
        if task.is_busy:
            task.wait_with_dialog(window, label, cancellable=cancellable)
    finally:
        task.deleteLater()
    return results[0] if results else None
