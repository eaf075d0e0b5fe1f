"""Writes the open lab to its autosave file in the background."""

from contextlib import suppress
from threading import Lock

from PySide6.QtCore import QObject, QTimer, Signal

from dicelab.errors import InputError
from dicelab.gui.document.autosave import AutosaveFile
from dicelab.gui.document.snapshot import DocumentSnapshot
from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.i18n import gettext
from dicelab.lab.editor import LabState

DEBOUNCE_MILLISECONDS = 2_000  # the delay for simulations and settings, and between retries
_LOCK_TIMEOUT_SECONDS = 20
_EMPTY_SNAPSHOT = DocumentSnapshot(LabState())


class Autosaver(QObject):
    """Writes real rolls immediately and other changes after a delay. Changes during a write are coalesced."""

    failed = Signal(str)  # once, until a write succeeds again
    recovered = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.file = AutosaveFile.create_unique()
        self.error_message = ""  # of the latest background write
        self._pending = self._written = _EMPTY_SNAPSHOT
        self._write_lock = Lock()
        self._task = BackgroundTask(self)
        self._timer = QTimer(self, singleShot=True, interval=DEBOUNCE_MILLISECONDS)
        self._timer.timeout.connect(self._start_write)

    def get_written_state(self) -> LabState:
        """Return the latest state that is on disk."""
        return self._written.state

    def schedule_write(self, snapshot: DocumentSnapshot) -> None:
        if snapshot == self._pending:
            return
        previous, self._pending = self._pending, snapshot
        if (
            snapshot.state.rosters is not previous.state.rosters
            or snapshot.state.collections is not previous.state.collections
            or snapshot.origin != previous.origin
        ):
            self._start_write()
        elif not self._timer.isActive():
            self._timer.start()

    def flush_snapshot(self, snapshot: DocumentSnapshot | None = None) -> str:
        """Write `snapshot`, or else the pending one, on the calling thread. Return an error message or ''."""
        if snapshot and snapshot != self._pending:
            self._pending = snapshot
        if not self._write_lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS):
            return gettext("The disk is not responding.")
        try:
            pending = self._pending
            if pending is not _EMPTY_SNAPSHOT and not (pending is self._written and self.file.path.is_file()):
                self._write_snapshot(pending)
                self._written = pending
        except InputError as error:
            return str(error)
        finally:
            self._write_lock.release()
        return ""

    def close_file(self) -> None:
        """Release the file. Later snapshots go to a new file. Call `flush_snapshot` first."""
        self._timer.stop()
        self._task.cancel_task()
        self._pending = self._written = _EMPTY_SNAPSHOT
        self.file.release_lock()
        self.file = AutosaveFile.create_unique()

    def _write_snapshot(self, snapshot: DocumentSnapshot) -> None:
        with suppress(OSError):  # the write reports the error
            self.file.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.file.acquire_lock():
            self.file = AutosaveFile.create_unique()
            self.file.acquire_lock()
        self.file.write_snapshot(snapshot)

    def _start_write(self) -> None:
        self._timer.stop()
        self._task.submit_task(self.flush_snapshot, self._handle_result, sync_timeout_seconds=0)

    def _handle_result(self, error_message: str) -> None:
        previous_message, self.error_message = self.error_message, error_message
        if error_message:
            self._timer.start()
            if not previous_message:
                self.failed.emit(error_message)
        elif previous_message:
            self.recovered.emit()
