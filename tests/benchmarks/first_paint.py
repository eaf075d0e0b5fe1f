"""As a script, opens Dice Lab or a baseline window with two plots, and exits after the first paint."""

import os
import sys

import dicelab.process_tuning  # noqa: F401 (before PySide, as in the app)

# isort: split
from PySide6.QtCore import QEvent, QObject, QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget


def set_profile_directory(directory):
    """Redirect settings and autosaves to `directory`, away from the user's own."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, directory)
    QStandardPaths.writableLocation = lambda _: directory


class _ExitWhenPainted(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False


def _exec_until_painted(app, original_exec=QApplication.exec):
    for window in app.topLevelWidgets():
        window.installEventFilter(_ExitWhenPainted(window))
    original_exec()


def _run_baseline_window():
    import pyqtgraph

    app, window = QApplication([]), QWidget()
    layout = QVBoxLayout(window)
    for _ in range(2):
        layout.addWidget(plot := pyqtgraph.PlotWidget())
        plot.plot([1, 3, 2])
    window.resize(1366, 790)
    window.show()
    app.exec()


def _run_dice_lab():
    from dicelab.cli import main

    main(sys.argv[3:])


if __name__ == "__main__":
    QApplication.exec = _exec_until_painted
    set_profile_directory(sys.argv[2])
    {"baseline": _run_baseline_window, "dicelab": _run_dice_lab}[sys.argv[1]]()
