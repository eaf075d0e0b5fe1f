"""The open lab's link to its file and its autosave."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from dicelab.gui.document.autosaver import Autosaver
from dicelab.gui.document.snapshot import DocumentSnapshot, have_equal_settings
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.background_task import run_with_progress
from dicelab.gui.widgets.dialogs import show_warning
from dicelab.i18n import gettext
from dicelab.lab.editor import LabState
from dicelab.storage.lab_schema import OriginRecord


class Document(QObject):
    """Tracks whether the lab is modified, autosaves each change, and maintains the window title."""

    def __init__(self, context: AppContext, window: QWidget) -> None:
        super().__init__(window)
        self._context, self._window = context, window
        self.origin = OriginRecord()
        self.baseline: LabState | None = context.lab.state  # as loaded or saved; None if that is unknown
        self.autosaver = Autosaver(self)
        self.autosaver.failed.connect(self._report_autosave_failure)
        self.autosaver.recovered.connect(self._report_autosave_recovery)
        self._is_closed = False
        context.lab.state_changed.connect(self._handle_change)
        self._update_title()

    @property
    def path(self) -> Path | None:
        return DocumentSnapshot(self._context.lab.state, self.origin).path

    @property
    def has_edits(self) -> bool:
        """Whether the teams or settings differ from `baseline`."""
        state, baseline = self._context.lab.state, self.baseline
        return not (
            baseline
            and state.rosters == baseline.rosters
            and have_equal_settings(state.settings, baseline.settings)
        )

    @property
    def is_modified(self) -> bool:
        """`has_edits`, or for a lab with a file, whether its simulations differ from `baseline`."""
        baseline, simulations = self.baseline, self._context.lab.state.simulations
        return self.has_edits or bool(self.origin.url and baseline and simulations != baseline.simulations)

    def get_snapshot(self) -> DocumentSnapshot:
        origin = OriginRecord(self.origin.url, self.origin.digest, self.is_modified)
        return DocumentSnapshot(self._context.lab.state, origin)

    def load_snapshot(self, snapshot: DocumentSnapshot) -> None:
        """Replace the open lab with an unmodified one."""
        self.load_state(snapshot.state, snapshot.origin, snapshot.state)

    def load_state(self, state: LabState, origin: OriginRecord, baseline: LabState | None) -> None:
        self.origin, self.baseline = origin, baseline
        self._context.lab.load_state(state)
        self._handle_change()

    def mark_saved(self, state: LabState, origin: OriginRecord) -> None:
        self.origin, self.baseline = origin, state
        self._handle_change()

    def write_autosave(self, snapshot: DocumentSnapshot | None = None) -> str:
        """Write `snapshot` or the open lab, with a progress dialog if slow. Return an error message or ''."""
        snapshot = snapshot or self.get_snapshot()
        label = gettext("Saving the lab…")
        return (
            run_with_progress(
                self._window, label, lambda: self.autosaver.flush_snapshot(snapshot), cancellable=False
            )
            or ""
        )

    def flush_autosave(self) -> bool:
        """Write the open lab from any thread, and return whether it is on disk."""
        return self._is_closed or not self.autosaver.flush_snapshot(self.get_snapshot())

    def close_autosave(self) -> None:
        """Record a normal exit, and stop autosaving."""
        self._is_closed = True
        self.autosaver.close_file()

    def _handle_change(self) -> None:
        if not self._is_closed:
            self.autosaver.schedule_write(self.get_snapshot())
            self._update_title()

    def _update_title(self) -> None:
        snapshot = self.get_snapshot()
        title = snapshot.title.replace("[*]", "[*][*]") + "[*]"
        if self.autosaver.error_message:
            title = gettext("{title} (not autosaved)").format(title=title)
        self._window.setWindowTitle(f"{title} — Dice Lab")
        self._window.setWindowModified(snapshot.origin.modified)

    def _report_autosave_failure(self, reason: str) -> None:
        self._update_title()
        headline = gettext("Your rolls are not being saved automatically.")
        advice = gettext(
            "Dice Lab keeps trying. To be safe, use File ▸ Save As to save the lab somewhere else."
        )
        self._context.notify(headline)
        # The user is probably typing, so the warning must not take the keyboard focus.
        show_warning(self._window, headline, f"{reason}\n\n{advice}", is_modal=False)

    def _report_autosave_recovery(self) -> None:
        self._update_title()
        self._context.notify(gettext("Your rolls are being saved automatically again."))
