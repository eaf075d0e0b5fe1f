import os
import re
import subprocess
import sys
from datetime import datetime

import pytest

from dicelab.gui.document.autosave import AutosaveFile
from dicelab.gui.shell.main_window import MainWindow
from tests.gui.document.support import DocumentPage, read_autosaved_outcomes, read_outcomes, write_outcomes
from tests.support import wait_until

TYPING_SCRIPT = """
import itertools, sys
from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from dicelab.gui.shell import main_window, startup
from tests.support import type_keys

QStandardPaths.writableLocation = lambda _: sys.argv[1]
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
keys = itertools.cycle("4,6,12,")

class TypingWindow(main_window.MainWindow):
    def showEvent(self, event):
        QTimer(self, interval=5, timeout=lambda: type_keys(self, next(keys))).start()

startup.MainWindow = TypingWindow
startup.run_application([])
"""


def type_and_quit(app, text):
    app.activate_window()
    app.type_keys(text)
    assert app.window.close()


@pytest.fixture
def crashed_path(profile):
    """An autosave with one roll, with the empty lock and the temporary file that a power cut leaves."""
    (directory := profile / "autosave").mkdir(parents=True)
    (directory / "old.lock").touch()
    os.utime(directory / "old.lock", (0, 10**9))
    (directory / ".old.dicelab.1234.tmp").touch()
    return write_outcomes(directory / "old.dicelab", [4])


def test_rolls_are_restored_after_a_kill_during_typing(start_app, profile, pytestconfig):
    with subprocess.Popen(
        [sys.executable, "-c", TYPING_SCRIPT, profile], cwd=pytestconfig.rootpath
    ) as process:
        try:
            wait_until(lambda: any(len(outcomes) >= 36 for outcomes in read_autosaved_outcomes(profile)), 40)
            assert start_app().outcomes == []  # the running process has locked its autosave
        finally:
            process.kill()
    outcomes = start_app().outcomes
    assert len(outcomes) >= 36
    assert outcomes == ([4, 6, 12] * len(outcomes))[: len(outcomes)]


def test_rolls_are_restored_after_a_power_cut(crashed_path, start_app, profile):
    app = start_app()
    assert (app.outcomes, app.offer, app.window.isWindowModified()) == ([4], None, True)
    assert read_autosaved_outcomes(profile) == [[4]]
    assert not list(crashed_path.parent.glob(".old*"))


def test_opening_a_file_after_a_crash_only_offers_the_crashed_lab(crashed_path, start_app, path):
    first = start_app(write_outcomes(path, [9]))
    assert first.outcomes == [9]
    assert first.offer.endswith("1 team, 1 roll")
    assert first.window.close()
    second = start_app()
    assert second.outcomes == []
    second.press_keys("F9")
    assert second.outcomes == [4]


def test_a_restart_shows_an_empty_lab_with_the_last_settings_and_offers_the_rolls(start_app, profile):
    first = start_app()
    first.lab.update_settings(target_roll_count=50)
    type_and_quit(first, "4\n6\n")
    second = start_app()
    assert (second.outcomes, second.lab.settings.target_roll_count) == ([], 50)
    assert not second.window.isWindowModified()
    assert re.fullmatch(r"Continue the lab from [\d: -]+: 1 team, 2 rolls", second.offer)
    second.press_keys("F9")
    assert (second.outcomes, second.offer, second.window.isWindowModified()) == ([4, 6], None, True)
    assert read_autosaved_outcomes(profile) == [[4, 6]]


def test_the_next_class_does_not_join_the_last_which_stays_under_open_recent(start_app, profile):
    type_and_quit(start_app(), "4\n")
    (autosave_path,) = profile.glob("autosave/*.dicelab")
    os.utime(autosave_path, (0, datetime(2026, 9, 14, 10, 42).timestamp()))
    second = start_app()
    second.type_keys("9\n")
    second.press_keys("F9")
    assert (second.outcomes, second.offer) == ([9], None)
    (action,) = second.get_recent_actions("Unsaved")
    assert action.text() == "Unsaved: Untitled, 2026-09-14 10:42: 1 team, 1 roll"
    second.answer_dialog("Not Now", action.trigger)
    assert (second.outcomes, read_autosaved_outcomes(profile)) == ([4], [[4], [9]])


def test_opening_a_file_again_shows_the_file_and_offers_its_unsaved_changes(start_app, path):
    first = start_app(write_outcomes(path, [4]))
    first.type_keys("7\n")
    first.answer_dialog("Not Now", first.window.close)
    second = start_app(path)
    assert (second.outcomes, second.window.isWindowModified()) == ([4], False)
    assert "“A&B lab”" in second.offer
    second.press_keys("F9")
    assert (second.outcomes, second.document.path, second.window.isWindowModified()) == (
        [4, 7],
        path.resolve(),
        True,
    )
    second.press_keys("Ctrl+S")
    assert read_outcomes(path) == [4, 7]


def test_a_saved_lab_is_not_offered_and_leaves_only_the_settings(start_app, path, profile):
    first = start_app()
    first.lab.update_settings(target_roll_count=50)
    first.type_keys("7\n")
    first.press_keys("Ctrl+S")
    assert first.window.close()
    for _ in range(2):
        app = start_app()
        assert (app.outcomes, app.offer, app.lab.settings.target_roll_count) == ([], None, 50)
        assert app.window.close()
    assert [read_outcomes(each) for each in profile.glob("autosave/*")] == [[]]


def test_a_dismissed_offer_does_not_return_and_unsaved_labs_can_be_deleted(start_app, profile):
    type_and_quit(start_app(), "4\n")
    second = start_app()
    second.click_button("Dismiss")
    assert second.offer is None
    assert second.window.close()
    third = start_app()
    assert (third.offer, len(third.get_recent_actions("Unsaved"))) == (None, 1)
    third.answer_dialog("Delete", third.get_recent_actions("Delete")[0].trigger)
    assert read_autosaved_outcomes(profile) == []


def test_a_start_reads_only_the_latest_of_many_unsaved_labs(start_app, profile, monkeypatch):
    (directory := profile / "autosave").mkdir(parents=True)
    for index in range(30):
        os.utime(write_outcomes(directory / f"{index}.dicelab", [7] * (index + 1)), (0, 10**9 + index))
    read_names, read_snapshot = [], AutosaveFile.read_snapshot
    monkeypatch.setattr(
        AutosaveFile, "read_snapshot", lambda file: read_names.append(file.path.stem) or read_snapshot(file)
    )
    app = start_app()
    assert (read_names, app.outcomes) == (["29"], [])
    assert app.offer.endswith("30 rolls")
    assert len(app.get_recent_actions("Unsaved")) == 30


def test_two_processes_keep_both_labs(start_app, profile):
    first = start_app()
    first.type_keys("4\n")
    first.document.flush_autosave()
    second = start_app()
    assert (second.offer, second.get_recent_actions("Unsaved")) == (None, [])
    type_and_quit(second, "9\n9\n")
    assert first.window.close()
    assert read_autosaved_outcomes(profile) == [[4], [9, 9]]
    assert len(start_app().get_recent_actions("Unsaved")) == 2


def test_a_lab_that_another_window_has_continued_is_not_opened_twice(start_app):
    type_and_quit(start_app(), "4\n")
    first, second = start_app(), start_app()
    second.press_keys("F9")
    first.activate_window()
    first.press_keys("F9")
    assert (first.outcomes, second.outcomes) == ([], [4])
    assert "another window" in first.warnings[0].text()


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [(b'{"format":"dicelab","ver', "its end is missing"), (b'{"format":"dicelab","version":99}', "newer")],
)
def test_an_unreadable_autosave_is_quarantined(open_window, crashed_path, profile, data, expected_message):
    crashed_path.write_bytes(data)
    app = DocumentPage(MainWindow())
    app.document.restore_autosave()
    wait_until(lambda: app.warnings)
    (quarantined_path,) = profile.glob("kept aside/*")
    assert quarantined_path.read_bytes() == data
    assert expected_message in app.warnings[0].text()
    assert str(quarantined_path) in app.warnings[0].text()
    app.window.deleteLater()
