"""The main window. It composes the features, and handles the keys that no control accepts."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import cast, override

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow, QWidget

from dicelab.gui.collect.controller import CollectController
from dicelab.gui.document.controller import DocumentController
from dicelab.gui.entry.entry_card import get_typed_text
from dicelab.gui.shell.actions import ActionRegistry
from dicelab.gui.shell.digit_row import DigitRowFilter
from dicelab.gui.shell.menus import MenuTable
from dicelab.gui.shell.preferences import Preferences
from dicelab.gui.shell.report_commands import ReportCommands, create_report_backend
from dicelab.gui.shell.top_bar import TopBar
from dicelab.gui.shell.window_commands import WindowCommands
from dicelab.gui.shell.workspace import Workspace
from dicelab.gui.state.context import AppContext, generate_random_seed
from dicelab.gui.state.selection import PanelId
from dicelab.gui.teams.commands import TeamCommands
from dicelab.gui.transfer.commands import TransferCommands
from dicelab.gui.widgets.controls import ENTER_KEYS, create_column
from dicelab.gui.widgets.toast import Toast
from dicelab.lab.roll_entry import ENTER
from dicelab.storage.lab_file import LAB_SUFFIX
lazy from dicelab.gui.lessons.panel import LessonPanel
lazy from dicelab.gui.sampling.panel import SamplesPanel

_PRESENTER_ZOOM = 1.45  # on a 1024×768 screen, and proportionally more on a larger one
_FRAME_SIZE = QSize(16, 40)
_THEME_UPDATE_DELAY_MS = 30


class MainWindow(QMainWindow):
    def __init__(
        self, clock: Callable[[], float] = monotonic, generate_seed: Callable[[], int] = generate_random_seed
    ) -> None:
        super().__init__()
        self.context = context = AppContext(self, clock, generate_seed)
        self.preferences = Preferences(self)
        self._restore_geometry()
        self._fit_text()
        self.commands = WindowCommands(self, context, self.preferences)
        self.workspace = Workspace(context)
        self.transfer = TransferCommands(context, self.workspace.histogram.plot)
        self.report = ReportCommands(context, self, self.transfer.confirm_pending_input)
        self.team_commands = TeamCommands(context, self)
        self.top_bar = TopBar(
            context, self.report.save_report, self.commands.toggle_presenting, self.show_race
        )
        self.setCentralWidget(central_widget := QWidget())
        central_widget.setLayout(layout := create_column(self.top_bar, (self.workspace, 1), spacing=0))
        central_widget.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        central_widget.setFocusProxy(self.workspace)
        self.workspace.entry_card.rename_requested.connect(self.team_commands.rename_team)
        self.workspace.entry_card.print_requested.connect(self.report.print_report)
        self.workspace.entry_card.hand_in_requested.connect(self.transfer.copy_hand_in_lines)
        self.commands.event_edit_requested.connect(self.workspace.edit_event)
        self.commands.panel_opened.connect(self.workspace.panels.focus_input)
        self.toast = Toast(self)
        context.notifier.message_posted.connect(self.toast.show_message)
        context.view_options.presenting_changed.connect(self._apply_presenter_mode)
        self.document = DocumentController(context, self)
        layout.insertWidget(layout.indexOf(self.workspace), self.document.recovery_bar)
        self.collector = CollectController(
            context, self.workspace, self.document.get_autosaved_state, create_report_backend
        )
        layout.insertWidget(layout.indexOf(self.workspace), self.collector.bar_container)
        menu_table = MenuTable(
            context,
            self.commands,
            self.document,
            self.transfer,
            self.report,
            self.team_commands,
            self.collector,
        )
        self.action_registry = ActionRegistry(self, context, menu_table.build_menus())
        self.collector.status_changed.connect(self.action_registry.update_states)
        self._digit_row_filter = DigitRowFilter(self)
        self._install_page_shortcuts()
        self.setAcceptDrops(True)
        self.workspace.setFocus()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open a single lab file. Import any other `paths` into the current lab."""
        if len(paths) == 1 and paths[0].suffix.lower() == LAB_SUFFIX:
            self.document.open_path(paths[0])
        elif paths:
            QTimer.singleShot(0, self, lambda: self.transfer.import_paths(list(paths)))

    def show_race(self) -> None:
        self.context.selection.wait_until_ready()
        self._open_lesson_panel().show_race()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        context, text, panel = self.context, get_typed_text(event), self.workspace.panels.current_panel
        if panel.isVisible() and panel.handle_window_key(event):
            return
        if context.roll_entry.is_roll_prefix(text):
            for character in text:
                context.roll_entry.type_character(character)
            self.workspace.entry_card.field.setFocus()
        elif text.isalpha():
            self.workspace.start_expression(text)
        elif text == " ":
            context.selection.run_when_ready(context.simulator.roll_once)
        elif event.key() in ENTER_KEYS and context.roll_entry.has_input:
            context.roll_entry.type_character(ENTER)
        elif event.key() == Qt.Key.Key_Escape:
            if context.view_options.is_presenting:
                context.view_options.set_presenting(False)
            self.workspace.setFocus()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._digit_row_filter)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()
        self.toast.update_position()

    @override
    def focusNextPrevChild(self, forward: bool) -> bool:
        self.workspace.set_tab_order(self.top_bar)  # on demand, because controls are added and removed
        return super().focusNextPrevChild(forward)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the source would delete its data
        event.accept()
        self.transfer.import_mime_data(event.mimeData())

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.selection.wait_until_ready()
        self.context.simulator.stop_simulation()
        event.setAccepted(self.document.confirm_close())
        if event.isAccepted():
            self.collector.close_socket()
            self.context.simulator.abort_simulation()
            if not self.context.view_options.is_presenting:
                QSettings().setValue("geometry", self.saveGeometry())

    def _apply_presenter_mode(self) -> None:
        is_presenting = self.context.view_options.is_presenting
        self.top_bar.setVisible(not is_presenting)
        self.menuBar().setVisible(not is_presenting)
        # Delayed, so that layout and restyling do not block the event loop in one stretch.
        QTimer.singleShot(_THEME_UPDATE_DELAY_MS, self, self._fit_text)
        full_screen, state = Qt.WindowState.WindowFullScreen, self.windowState()
        self.setWindowState(state | full_screen if is_presenting else state & ~full_screen)
        self.workspace.setFocus()

    def _fit_text(self) -> None:
        if self.context.view_options.is_presenting:
            screen = self.screen().size()
            zoom = _PRESENTER_ZOOM * min(screen.width() / 1024, screen.height() / 768)
            self.preferences.fit_to_width(screen.width(), zoom)
        else:
            self.preferences.fit_to_width(self.width())

    def _restore_geometry(self) -> None:
        available_size = self.screen().availableSize() - _FRAME_SIZE
        self.setMinimumSize(QSize(940, 560).boundedTo(available_size))
        self.resize(QSize(1366, 790).boundedTo(available_size))
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)

    def _open_lesson_panel(self) -> LessonPanel:
        self.context.selection.select_panel(PanelId.LESSON)
        return cast("LessonPanel", self.workspace.panels.current_panel)

    def _install_page_shortcuts(self) -> None:
        """Bind Page Down and Page Up, the keys of a presentation remote, in lessons and presenter mode."""
        self._page_shortcuts = [
            QShortcut(QKeySequence(key), self, partial(self._handle_page_key, is_forward), autoRepeat=False)
            for key, is_forward in (("PgDown", True), ("PgUp", False))
        ]
        self.context.selection.panel_changed.connect(self._update_page_shortcuts)
        self.context.view_options.presenting_changed.connect(self._update_page_shortcuts)
        self._update_page_shortcuts()

    def _update_page_shortcuts(self) -> None:
        is_lesson_open = self.context.selection.panel is PanelId.LESSON
        for shortcut in self._page_shortcuts:
            shortcut.setEnabled(is_lesson_open or self.context.view_options.is_presenting)

    def _handle_page_key(self, is_forward: bool) -> None:
        if self.context.selection.panel is PanelId.LESSON:
            lesson = self._open_lesson_panel()
            (lesson.go_forward if is_forward else lesson.go_back)()
        elif self.context.selection.panel is PanelId.SAMPLES:
            cast("SamplesPanel", self.workspace.panels.current_panel).draw_samples(is_batch=not is_forward)
        elif is_forward:
            self.context.simulator.roll_once()
        else:
            self.context.simulator.toggle_running()
