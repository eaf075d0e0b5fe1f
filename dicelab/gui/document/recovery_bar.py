"""The non-modal bar that offers to continue an unsaved lab."""

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from dicelab.gui.document.recovery import OrphanedAutosave
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import create_button, create_label, create_row
from dicelab.i18n import gettext

_CONTINUE_KEY = "F9"
_DISMISSED_SETTING = "dismissed_autosave"


class RecoveryBar(QFrame):
    """Hidden unless it has an offer. The offer is withdrawn when the user starts to enter other rolls."""

    continue_requested = Signal(object)  # the offered `AutosaveFile`

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setObjectName("recoverybar")
        self._context = context
        self._offer: OrphanedAutosave | None = None
        self.label = create_label(wrap=True)
        continue_button = create_button(
            gettext("Continue ({key})").format(key=_CONTINUE_KEY), self._request_continue, "primary"
        )
        QShortcut(QKeySequence(_CONTINUE_KEY), self, self._request_continue)  # only while visible
        dismiss_button = create_button(
            gettext("Dismiss"), self._dismiss_offer, tooltip=gettext("It stays under File ▸ Open Recent")
        )
        self.setLayout(create_row((self.label, 1), continue_button, dismiss_button, margins=(16, 5, 12, 5)))
        self.hide()
        context.lab.loaded.connect(self.withdraw_offer)
        context.lab.teams_changed.connect(self.withdraw_offer)
        context.view_options.presenting_changed.connect(self._update_visibility)

    def show_offer(self, orphan: OrphanedAutosave) -> None:
        """Offer `orphan`, unless the user has dismissed it before."""
        if QSettings().value(_DISMISSED_SETTING) == orphan.file.path.stem:
            return
        self._offer = orphan
        message = (
            gettext("Continue the unsaved changes to “{title}” from {time}: {teams}, {rolls}")
            if orphan.snapshot.path
            else gettext("Continue the lab from {time}: {teams}, {rolls}")
        )
        self.label.setText(orphan.format_message(message))
        self._update_visibility()

    def _request_continue(self) -> None:
        if self._offer:
            self.continue_requested.emit(self._offer.file)

    def _dismiss_offer(self) -> None:
        if self._offer:
            QSettings().setValue(_DISMISSED_SETTING, self._offer.file.path.stem)
        self.withdraw_offer()

    def withdraw_offer(self) -> None:
        self._offer = None
        self._update_visibility()

    def _update_visibility(self) -> None:
        self.setVisible(self._offer is not None and not self._context.view_options.is_presenting)
