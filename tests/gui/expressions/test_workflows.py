"""The features of the other tabs, on negative, sparse, wide and unbounded expressions."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from dicelab.gui.summary.roll_editor import RollEditor
from tests import support
from tests.script_runner import run_script

OUTCOMES = {
    "d6 - d6": [-3, 5, 0, -5],
    "product(2d6)": [36, 1, 12, 8],
    "d100 * d100 * 1000 - 70000": [-69000, 9930000, 0, 30000],
    "d6! - d6!": [-14, 0, 20, 1],
}


@pytest.fixture(params=OUTCOMES)
def outcomes(app, tab, request):
    """Commit an expression and type real rolls, which are returned."""
    tab.commit_expression(request.param)
    app.type_keys("".join(f"{outcome}\n" for outcome in OUTCOMES[request.param]))
    assert app.team_outcomes == [OUTCOMES[request.param]]
    return OUTCOMES[request.param]


@pytest.fixture
def set_dialog_path(monkeypatch, tmp_path):
    def set_file_name(name):
        for dialog in "getSaveFileName", "getOpenFileName":
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(tmp_path / name), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / name)], ""))
        return tmp_path / name

    return set_file_name


def choose_dice_kind(app, label):
    menu = app.window.workspace.dice_card.kind_button.menu()
    menu.aboutToShow.emit()
    (action,) = (action for action in menu.actions() if action.text() == label)
    action.trigger()
    app.wait_until_idle()


def test_rolls_survive_hand_in_export_and_saving(app, outcomes, set_dialog_path):
    experiment = app.selection.experiment
    set_dialog_path("rolls.csv")
    app.trigger_action("teams.hand_in", "file.export")
    for command_id in "edit.paste", "file.import":
        app.trigger_action("teams.remove", "topic.sums", command_id)
        app.wait_until_idle()
        assert (app.selection.experiment, app.team_outcomes) == (experiment, [outcomes])
    set_dialog_path("lab.dicelab")
    app.trigger_action("file.save", "file.new", "topic.sums", "file.open")
    assert (app.selection.experiment, app.team_outcomes) == (experiment, [outcomes])
    assert app.window.workspace.expression_bar.field.text() == experiment.text


def test_panels_script_and_report_show_the_rolls(app, outcomes, set_dialog_path, capsys):
    app.trigger_action("edit.copy_script")
    run_script(QApplication.clipboard().text())
    printed_numbers = re.findall(r"-?\d+\.\d+", capsys.readouterr().out)
    assert np.mean(outcomes) in map(float, printed_numbers)
    app.trigger_action("teams.add")
    app.type_keys(f"{outcomes[0]}\n{outcomes[1]}\n")
    app.selection.select_class()
    assert sum(app.window.workspace.histogram.plot.spec.series[0].y) == 6
    for panel_id in app.selection.available_panels:
        app.open_panel(panel_id)
        app.window.grab()
    path = set_dialog_path("report.pdf")
    app.trigger_action("file.save_report")
    support.wait_until(path.exists)
    assert path.read_bytes().startswith(b"%PDF")


def test_seed_repeats_and_loaded_dice_change_the_simulation(app, outcomes):
    def simulate_counts():
        app.simulation.enter_seed(7)
        app.trigger_action("simulate.add_1000")
        app.wait_until_idle()
        return app.data_set.counts.tolist()

    fair_counts = simulate_counts()
    app.trigger_action("simulate.reset")
    assert simulate_counts() == fair_counts
    choose_dice_kind(app, "Loaded: Rising")
    assert simulate_counts() != fair_counts
    assert sum(app.window.workspace.histogram.plot.spec.series[0].y) == 1000


def test_a_minus_sign_is_never_dropped(app, tab):
    app.type_keys("-3\n")
    assert (app.team_outcomes, app.entry.text) == ([[]], "-3")
    tab.commit_expression("d6 - d6")
    app.type_keys("-3\n")
    app.panel.table.setFocus()
    app.type_keys("-2\n")
    assert app.team_outcomes == [[-3, -2]]


def test_each_die_mode_does_not_apply_to_a_variable_number_of_dice(app, tab):
    tab.commit_expression("2dF")
    app.press_keys("Ctrl+D")
    app.type_keys("-1-1")
    assert app.team_outcomes == [[-2]]
    tab.commit_expression("until(d6 = 6)")
    app.type_keys("12\n")
    assert app.team_outcomes == [[12]]


@pytest.mark.parametrize(
    ("text", "keys", "expected_text"), [("2d{-4,0,9}", "9-4", "9 -4"), ("d6 * 2", "4", "8")]
)
def test_roll_editor_shows_values_and_keeps_an_unedited_roll(app, tab, text, keys, expected_text):
    tab.commit_expression(text)
    app.press_keys("Ctrl+D")
    app.type_keys(keys)
    table, rolls = app.panel.table, app.selection.team.rolls
    position = table.visualRect(table.model().index(0, 1)).center()
    for click in QTest.mouseClick, QTest.mouseDClick:
        click(table.viewport(), Qt.MouseButton.LeftButton, pos=position)
    assert table.findChild(RollEditor).text() == expected_text
    app.type_keys("\n")
    assert app.selection.team.rolls is rolls


def test_loaded_dice_are_named_by_their_values(app, tab):
    tab.commit_expression("coin")
    choose_dice_kind(app, "Loaded: Heavy H")
    assert app.data_set.biased_distribution.mean == 0.75
    tab.commit_expression("d6 + d8")
    assert not app.window.workspace.dice_card.kind_button.isEnabled()


@pytest.mark.parametrize(
    ("text", "expected_prompt"),
    [("d6 + d8", "7  or  3+4, then Enter"), ("d6 - d6", None), ("coin + d6", None), ("2d{0..9}", None)],
)
def test_prompt_offers_joined_faces_only_where_they_are_valid(app, tab, text, expected_prompt):
    tab.commit_expression(text)
    assert app.entry.card.field.placeholderText() == (expected_prompt or "Each result, then Enter")
