"""The `QApplication`, with the identity that Qt and the desktop use."""

from collections.abc import Sequence
from pathlib import Path
from typing import override

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from dicelab import __version__, process_tuning
from dicelab.gui.widgets.focus_ring import attach_focus_ring
from dicelab.resource_paths import RESOURCE_DIRECTORY


class Application(QApplication):
    file_opened = Signal(Path)  # macOS sends a double-clicked file this way

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        """On macOS, each process argument that is not in `arguments` also arrives as a file-open event."""
        super().__init__(["dicelab", *arguments])
        self.setOrganizationName("dicelab")
        self.setApplicationName("dicelab")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("dicelab")
        self.setWindowIcon(QIcon(str(RESOURCE_DIRECTORY / "icon.png")))
        self.focusChanged.connect(attach_focus_ring)
        process_tuning.remove_pyside_import_hook()
        process_tuning.shorten_switch_interval()

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)
