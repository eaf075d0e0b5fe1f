import shutil
import threading

import pytest
from PySide6.QtWidgets import QApplication

from dicelab.gui.document import autosave
from dicelab.storage.lab_file import read_lab
from tests.gui.document.support import read_autosaved_outcomes
from tests.support import wait_until


def test_a_roll_is_written_automatically_on_a_worker_thread(app, profile, monkeypatch):
    thread_ids, write = [], autosave.write_lab
    monkeypatch.setattr(
        autosave, "write_lab", lambda *args: (thread_ids.append(threading.get_ident()), write(*args))
    )
    app.type_keys("7\n")
    wait_until(lambda: read_autosaved_outcomes(profile) == [[7]])
    assert thread_ids
    assert threading.get_ident() not in thread_ids


def test_a_simulation_is_autosaved(full_directories, app, profile):
    app.window.context.simulator.add_trials(36)
    app.wait_until_idle()
    wait_until(lambda: any(read_lab(path).simulations for path in profile.glob("autosave/*.dicelab")))


def test_rolls_survive_deletion_of_the_data_directory_before_quitting(start_app, profile):
    first = start_app()
    first.type_keys("4\n6\n")
    assert first.document.flush_autosave()
    shutil.rmtree(profile)
    assert first.window.close()
    second = start_app()
    second.press_keys("F9")
    assert second.outcomes == [4, 6]


def test_the_lock_is_restored_after_deletion_of_the_data_directory(start_app, profile):
    first = start_app()
    first.type_keys("4\n")
    assert first.document.flush_autosave()
    shutil.rmtree(profile)
    assert first.document.flush_autosave()
    assert (start_app().outcomes, read_autosaved_outcomes(profile)) == ([], [[4]])


def test_a_failure_is_reported_once_and_retried(full_directories, app, profile):
    full_directories.add(profile / "autosave")
    app.type_keys("4\n6\n")
    wait_until(lambda: app.warnings)
    assert "The disk is full" in app.warnings[0].text()
    assert "not autosaved" in app.window.windowTitle()
    assert QApplication.activeModalWidget() is None
    app.warnings[0].accept()
    app.activate_window()
    app.type_keys("12\n")
    assert not app.document.flush_autosave()
    full_directories.clear()
    wait_until(lambda: "not autosaved" not in app.window.windowTitle())
    assert (read_autosaved_outcomes(profile), app.warnings) == ([[4, 6, 12]], [])


@pytest.mark.parametrize(
    ("label", "is_open", "is_saved"), [("Cancel", True, False), ("Save As…", False, True)]
)
def test_quitting_asks_if_rolls_would_be_lost(full_directories, app, profile, path, label, is_open, is_saved):
    full_directories.add(profile / "autosave")
    app.type_keys("7\n")
    wait_until(lambda: app.warnings)
    app.warnings[0].accept()
    app.answer_dialog(label, app.window.close)
    assert (app.window.isVisible(), path.exists()) == (is_open, is_saved)
