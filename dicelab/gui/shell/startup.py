"""Starts the GUI. Qt is imported lazily, after the preflight check."""

import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

lazy from PySide6.QtCore import QObject, QTimer

from dicelab import process_tuning
from dicelab.gui.shell import preflight
lazy from dicelab.experiments import EXPRESSION_TOPIC
lazy from dicelab.gui.shell.application import Application
lazy from dicelab.gui.shell.crash_handler import install_crash_handler
lazy from dicelab.gui.shell.language import install_language
lazy from dicelab.gui.shell.main_window import MainWindow
lazy from dicelab.gui.shell.side_panels import PANEL_SPECS
lazy from dicelab.gui.widgets.background_task import BackgroundTask
lazy from dicelab.server.addresses import Address

_PRELOAD_DELAY_MS = 200


def run_application(
    paths: Sequence[Path], *, language_tag: str | None = None, collect_address: Address | None = None
) -> int:
    """Show the main window, open `paths`, and return the exit status when the window closes.

    With `collect_address`, collect from phones and print the join URL, or raise `InputError`.
    """
    if error_message := preflight.get_startup_error():
        print(error_message, file=sys.stderr)
        return 1
    process_tuning.disable_automatic_gc()
    application = Application(sys.argv)
    install_language(application, language_tag)
    window = MainWindow()
    install_crash_handler(window, window.document.flush_autosave)
    window.document.restore_autosave(has_input_paths=bool(paths))
    window.open_paths(paths)
    if collect_address:
        print(window.collector.start_service(collect_address), flush=True)
    window.show()
    application.file_opened.connect(lambda path: window.open_paths([path]))
    schedule_preloading(window)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # otherwise Ctrl+C in the terminal has no effect
    process_tuning.freeze_startup_objects()
    application.eventDispatcher().aboutToBlock.connect(process_tuning.collect_garbage_if_due)
    return application.exec()


def schedule_preloading(parent: QObject) -> None:
    """Load, after the first paint, what the first use of a feature would otherwise wait for."""
    task = BackgroundTask(parent)

    def start_task() -> None:
        task.submit_task(_preload_on_worker, lambda _: process_tuning.freeze_startup_objects(), 0)

    QTimer.singleShot(_PRELOAD_DELAY_MS, parent, start_task)
    for index, spec in enumerate(PANEL_SPECS.values()):  # Qt classes must be created on the GUI thread
        QTimer.singleShot(600 + 100 * index, parent, partial(resolve_name, spec.class_path))


def _preload_on_worker() -> None:
    import_module("scipy.special")
    _ = EXPRESSION_TOPIC.default_experiment  # builds the expression parser
    import_module("dicelab.importing.sources")
    import_module("dicelab.server.handler")  # aiohttp; no port is opened
