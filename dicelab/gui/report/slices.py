"""Runs work that must stay on the GUI thread, such as painting charts, in slices between events."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from time import monotonic
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from dicelab.gui.widgets.dialogs import ProgressDialog

# A generator that yields the completed fraction after each short step, and returns its result.
type Steps[T] = Generator[float, None, T]

_SLICE_SECONDS = 0.01


class SlicedTask(QObject):
    """Advances one generator from the event loop, in the context, and so the language, of `submit_task`."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.progress = 0.0
        self._steps: Steps[Any] | None = None
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._run_slice)

    @property
    def is_busy(self) -> bool:
        return self._steps is not None

    def submit_task[T](
        self, steps: Steps[T], on_result: Callable[[T], object], on_error: Callable[[Exception], object]
    ) -> None:
        self.cancel_task()
        self._steps = steps
        self._on_result = on_result
        self._on_error = on_error
        self._context = copy_context()
        self._timer.start()

    def cancel_task(self) -> None:
        """Close the generator, which ends its `with` blocks."""
        self._timer.stop()
        steps, self._steps = self._steps, None
        if steps:
            steps.close()

    def _run_slice(self) -> None:
        deadline = monotonic() + _SLICE_SECONDS
        try:
            while self._steps and monotonic() < deadline:
                self.progress = self._context.run(next, self._steps)
        except StopIteration as stop:
            self.cancel_task()
            self._on_result(stop.value)
        except Exception as error:
            self.cancel_task()
            self._on_error(error)


def run_in_slices[T](window: QWidget, label: str, steps: Steps[T]) -> T | None:
    """Return the result of `steps` after showing a progress dialog, or None if the user cancels."""
    results: list[T] = []
    errors: list[Exception] = []
    dialog = ProgressDialog(window, label, lambda: task.progress, lambda: not task.is_busy)
    task: SlicedTask = SlicedTask(dialog)
    task.submit_task(steps, results.append, errors.append)
    dialog.exec()
    task.cancel_task()
    dialog.deleteLater()
    if errors:
        raise errors[0]
    return results[0] if results else None


def run_to_completion[T](steps: Steps[T]) -> T:
    """Return the result of `steps` without processing events."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result


def call_in_thread[T](function: Callable[[], T]) -> Steps[T]:
    """Return the result of `function`, which must not use Qt widgets, from a worker thread."""
    executor = ThreadPoolExecutor(1, "report")
    future = executor.submit(copy_context().run, function)
    executor.shutdown(wait=False)
    while not wait([future], _SLICE_SECONDS).done:
        yield 0
    return future.result()


def scale_progress[T](steps: Steps[T], start: float, length: float) -> Steps[T]:
    """Delegate to `steps`, whose progress becomes the range from `start` to `start + length`."""
    try:
        while True:
            yield start + length * next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        steps.close()
