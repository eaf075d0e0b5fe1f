import gc
import itertools
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"  # takes precedence over the locale, also in subprocesses

import pytest
from hypothesis import HealthCheck, settings

from dicelab.i18n import set_language
from dicelab.i18n.language import ENGLISH

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def reset_language():
    """Undo the process-wide effect of `--language`."""
    yield
    set_language(ENGLISH)


@pytest.fixture(scope="session")
def qapp_cls():
    from dicelab.gui.shell.application import Application

    return Application


@pytest.fixture
def profile(qapp, tmp_path, monkeypatch):
    """Redirect settings and autosaves to an empty temporary directory."""
    from PySide6.QtCore import QSettings, QStandardPaths

    directory = tmp_path / "profile"
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(directory))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(directory))
    return directory


@pytest.fixture
def open_window(qtbot, qapp, profile, monkeypatch):
    """Return a function that opens the main window, with a `FakeClock` and the seeds 1001, 1002, ..."""
    from PySide6.QtCore import QEvent

    from dicelab.gui.shell.main_window import MainWindow
    from dicelab.server.addresses import Interface
    from tests.pages import FakeClock

    # Collecting from phones must never listen on a real network.
    monkeypatch.setattr(
        "dicelab.gui.collect.interfaces.list_interfaces", lambda: [Interface("lo", "127.0.0.1")]
    )
    windows, seeds = [], itertools.count(1001)

    def open_main_window(width=1366, height=768):
        window = MainWindow(FakeClock(), lambda: next(seeds))
        windows.append(window)
        window.document.restore_autosave()
        window.resize(width, height)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_main_window
    for window in windows:
        window.collector.close_socket()
        window.context.simulator.abort_simulation()
        window.document.flush_autosave()
        window.hide()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    windows.clear()
    gc.collect()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def app(window):
    """The page object of `window`."""
    from tests.pages import WindowPage

    return WindowPage(window)
