from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest
from PySide6.QtWidgets import QFileDialog

from dicelab.experiments import create_experiment
from dicelab.storage.lab_file import read_lab
from tests.gui.document.support import (
    DEFAULT_BUTTON,
    SUM,
    read_autosaved_outcomes,
    read_outcomes,
    write_outcomes,
)


def test_save_new_and_open(app, path):
    app.type_keys("4\n6\n")
    assert app.window.isWindowModified()
    app.press_keys("Ctrl+S")
    assert read_outcomes(path) == [4, 6]
    app.press_keys("Ctrl+1", "Ctrl+2")
    assert (app.window.windowTitle(), app.window.isWindowModified()) == ("A&B lab[*] — Dice Lab", False)
    app.press_keys("Ctrl+N")
    assert (app.outcomes, app.window.windowTitle()) == ([], "Untitled[*] — Dice Lab")
    app.press_keys("Ctrl+O")
    app.type_keys("12\n")
    assert (app.outcomes, app.window.isWindowModified()) == ([4, 6, 12], True)
    app.press_keys("Ctrl+Z")
    assert not app.window.isWindowModified()
    assert app.get_recent_actions("A&&B lab")


@pytest.mark.parametrize("command_id", ["file.new", "file.new_class"])
@pytest.mark.parametrize(
    ("label", "expected", "is_saved", "unsaved_count"),
    [
        ("Cancel", [7], False, 0),
        ("Discard", [], False, 0),
        ("Save As…", [], True, 0),
        ("Not Now", [], False, 1),
    ],
)
def test_leaving_unsaved_rolls_asks_first(app, path, command_id, label, expected, is_saved, unsaved_count):
    app.type_keys("7\n")
    assert "1 real roll" in app.answer_dialog(label, partial(app.trigger_action, command_id))
    assert (app.outcomes, path.exists()) == (expected, is_saved)
    assert len(app.get_recent_actions("Unsaved")) == unsaved_count


def test_new_keeps_the_rolls_if_saving_them_fails(full_directories, app, path):
    full_directories.add(path.parent)
    app.type_keys("7\n")
    app.answer_dialog("Save As…", app.document.start_new_lab)
    assert app.outcomes == [7]
    assert "The disk is full" in app.warnings[0].text()


def test_new_asks_if_the_saved_file_was_deleted(app, path):
    app.document.open_path(write_outcomes(path, [4]))
    path.unlink()
    app.answer_dialog("Cancel", app.document.start_new_lab)
    assert app.outcomes == [4]


def test_opening_the_same_file_and_saving_first_keeps_the_changes(app, path):
    app.document.open_path(write_outcomes(path, [4]))
    app.type_keys("7\n")
    app.answer_dialog("Save", app.document.open_lab)
    assert app.outcomes == read_outcomes(path) == [4, 7]


def test_a_damaged_file_changes_nothing(app, path):
    app.type_keys("7\n")
    path.write_bytes(write_outcomes(path, [4]).read_bytes().replace(b'"goal":36,', b""))
    app.press_keys("Ctrl+O")
    assert app.warnings[0].text() == "“A&B lab.dicelab” is damaged: the entry “goal” is missing."
    assert (app.outcomes, app.document.path) == ([7], None)


@pytest.mark.parametrize(("label", "expected"), [("Cancel", [9]), ("Replace", [4, 7])])
def test_save_detects_an_external_change(app, path, label, expected):
    app.document.open_path(write_outcomes(path, [4]))
    app.type_keys("7\n")
    write_outcomes(path, [9])
    assert "has been changed" in app.answer_dialog(label, app.document.save_lab)
    assert read_outcomes(path) == expected


def test_an_appended_suffix_does_not_overwrite_without_asking(app, path, monkeypatch):
    write_outcomes(path, [9])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path.with_suffix("")), ""))
    assert "already exists" in app.answer_dialog("Cancel", app.document.save_lab)
    assert read_outcomes(path) == [9]


@pytest.mark.parametrize(
    ("label", "is_open", "saved", "autosaved"),
    [
        ("Cancel", True, [4], [[4, 7]]),
        (DEFAULT_BUTTON, False, [4, 7], [[4, 7]]),
        ("Not Now", False, [4], [[4, 7]]),
        ("Discard", False, [4], []),
    ],
)
def test_quitting_asks_about_changes_to_a_file(app, path, profile, label, is_open, saved, autosaved):
    app.document.open_path(write_outcomes(path, [4]))
    app.type_keys("7\n")
    app.answer_dialog(label, app.window.close)
    app.document.flush_autosave()
    assert (app.window.isVisible(), read_outcomes(path)) == (is_open, saved)
    assert read_autosaved_outcomes(profile) == autosaved


def test_the_default_answer_does_not_write_rolls_into_a_prepared_lab(start_app, path):
    prepared_path = write_outcomes(path.with_name("prepared.dicelab"), [])
    first = start_app(prepared_path)
    first.type_keys("7\n")
    first.answer_dialog("Not Now", first.window.close)
    second = start_app(prepared_path)
    second.press_keys("F9")
    second.answer_dialog(DEFAULT_BUTTON, second.window.close)
    assert (read_outcomes(prepared_path), read_outcomes(path)) == ([], [7])


def test_a_template_opens_as_an_untitled_copy_without_rolls(start_app, path):
    teacher = start_app()
    teacher.lab.update_settings(target_roll_count=50)
    teacher.type_keys("7\n")
    teacher.trigger_action("file.save_template")
    assert (teacher.outcomes, teacher.document.path, teacher.window.isWindowModified()) == ([7], None, True)
    template_data = path.read_bytes()
    for outcome in 4, 9:
        app = start_app(path)
        assert (app.document.path, app.window.isWindowModified()) == (None, False)
        app.type_keys(f"{outcome}\n")
        assert (app.outcomes, app.lab.settings.target_roll_count) == ([outcome], 50)
        assert app.window.close()
    assert path.read_bytes() == template_data


def test_a_new_class_has_the_same_settings_and_no_file(app, path):
    minimum = create_experiment("min", 4)
    app.type_keys("7\n")
    app.select_experiment(minimum)
    app.lab.update_settings(target_roll_count=50)
    app.trigger_action("file.save", "file.new_class")
    assert (app.lab.state.rosters, app.document.path, read_outcomes(path)) == ({}, None, [7])
    assert (app.selection.experiment, app.lab.settings.target_roll_count) == (minimum, 50)


def test_save_records_a_roll_that_has_no_terminator(app, path):
    app.type_keys("2,2,11")
    app.press_keys("Ctrl+S")
    assert read_outcomes(path) == [2, 2, 11]


def test_quit_records_the_unterminated_roll_of_every_team(app, profile):
    app.type_keys("2,2,11")
    app.trigger_action("teams.add")
    app.type_keys("9")
    assert app.window.close()
    assert read_autosaved_outcomes(profile) == [[2, 2, 11, 9]]


def test_entry_mode_event_and_thresholds_are_unsaved_changes_and_are_stored(start_app, path):
    first = start_app(write_outcomes(path, []))
    for change_setting in (
        partial(first.press_keys, "Ctrl+D"),
        partial(first.selection.select_event, [2, 12]),
        partial(first.lab.update_settings, absolute_threshold=Fraction(5)),
    ):
        first.press_keys("Ctrl+S")
        assert not first.window.isWindowModified()
        change_setting()
        assert first.window.isWindowModified()
    first.answer_dialog("Save", first.window.close)
    assert read_lab(path).settings == replace(first.lab.settings, events={SUM: frozenset({2, 12})})
    for app_path in None, path:
        app = start_app(app_path)
        app.type_keys("5,6,4,4,")
        assert (app.outcomes, app.selection.event_outcomes) == ([11, 8], {2, 12})
        assert app.lab.settings.absolute_threshold == 5
