"""The expression field, its preview and the gallery, through key and mouse events."""

import subprocess
import sys
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.experiments.gallery import GALLERY
from dicelab.gui.expressions import field
from dicelab.presentation.chart_spec import ColorRole
from dicelab.presentation.cumulative import CumulativeMode
from tests import support


def test_tab_opens_on_a_working_example(app, tab):
    assert tab.field.text() == "abs(d6 - d6)"
    app.type_keys(" ")
    app.wait_until_idle()
    first, second = app.tray_faces
    assert app.data_set.count_event([abs(first - second)]) == app.data_set.trial_count == 1
    app.press_keys("Ctrl+2")
    assert not tab.field.isVisible()


def test_typing_previews_and_enter_commits_the_canonical_text(app, tab):
    tab.type_text("3D6>4")
    assert tab.status == "1 if the sum of 3 dice is over 4, else 0"
    (exact,) = (series for series in tab.bar.preview.spec.series if series.color is ColorRole.EXACT)
    assert list(exact.y) == pytest.approx([4 / 216, 212 / 216])
    assert (tab.preview_title, app.selection.experiment.text) == ("3d6 > 4", "abs(d6 - d6)")
    app.type_keys("\n")
    app.wait_until_idle()
    assert (tab.preview_title, app.selection.experiment.text, tab.field.text()) == (None, *["3d6 > 4"] * 2)


def test_error_is_marked_and_keeps_the_last_valid_preview(app, tab):
    tab.type_text("4d6")
    app.type_keys("k3\n")
    assert tab.status.startswith("Position 4:")
    assert (tab.preview_title, app.selection.experiment.text) == ("4d6", "abs(d6 - d6)")
    assert tab.field.cursorPositionAt(tab.field.get_error_rect().topLeft()) == 3
    app.click_button("4d6kh3")
    app.type_keys("\n")
    app.wait_until_idle()
    assert app.selection.experiment.text == "4d6kh3"


def test_keys_in_the_field_never_become_rolls(app, tab):
    app.type_keys("3")  # half-typed input, which Enter in the window would record
    tab.type_text("3 +\n\n 4\n")
    tab.type_text("2d6\n + 1\n 7 \n")
    assert app.selection.experiment.text == "2d6 + 1"
    assert app.lab.state.real_roll_count == 0
    assert not any(simulation.trial_count for simulation in app.lab.state.simulations.values())


def test_escape_restores_the_committed_expression(app, tab):
    tab.type_text("d20\x1b")
    assert (tab.field.text(), tab.preview_title) == ("abs(d6 - d6)", None)
    assert not tab.field.hasFocus()


def test_a_command_acts_on_the_previewed_expression(app, tab):
    tab.type_text("d20")
    app.press_keys("Ctrl+R")
    app.wait_until_idle()
    assert (app.selection.experiment.text, app.data_set.trial_count) == ("d20", 1)


@pytest.mark.parametrize(("keys", "expected_text"), [("", "d20"), ("\x1b", "abs(d6 - d6)")])
def test_slow_calculation_commits_later_unless_cancelled(app, tab, monkeypatch, keys, expected_text):
    release, evaluate = Event(), field.evaluate_expression
    monkeypatch.setattr(field, "evaluate_expression", lambda text: release.wait(10) and evaluate(text))
    support.replace_text(app.window, tab.field, "d20\n")
    support.wait_until(lambda: tab.status.startswith("Calculating"))
    app.type_keys(keys)
    release.set()
    support.wait_until(lambda: not tab.field.is_calculating)
    app.wait_until_idle()
    assert app.selection.experiment.text == tab.field.text() == expected_text


def test_f1_opens_a_reference_that_needs_no_scrolling(app, tab):
    app.window.resize(1024, 674)
    tab.field.setFocus()
    app.press_keys("F1")
    page = app.window.commands.help_dialog.page
    app.wait_until_idle()
    assert page.toPlainText().startswith("Dice notation in brief")
    assert page.document().size().height() <= page.viewport().height()


def test_gallery_entry_sets_expression_event_and_question(app, tab):
    tab.select_gallery_entry("chuck_a_luck")
    assert list(app.selection.experiment.support) == [-1, 1, 2, 3]
    assert app.selection.event_outcomes == {-1}
    assert tab.bar.question_label.text().endswith("is the game fair?")
    cards = tab.bar.gallery_dialog.cards
    support.wait_until(lambda: all(card.thumbnail.heights for card in cards))
    assert cards[0].thumbnail.heights == [1] * 6


def test_radioactive_dice_show_the_survival_curve(app, tab):
    tab.select_gallery_entry("radioactive")
    assert app.context.view_options.cumulative_mode is CumulativeMode.AT_LEAST
    probability = app.context.exact_distribution.get_probability(app.selection.event_outcomes)
    assert float(probability) == pytest.approx((5 / 6) ** 4)
    tab.select_gallery_entry("galileo")
    assert app.context.view_options.cumulative_mode is CumulativeMode.EXACTLY


def test_expressions_with_rolls_are_listed_for_return(app, tab):
    app.type_keys("3\n")
    assert not tab.bar.history_button.isVisible()
    tab.commit_expression("d8")
    tab.commit_expression("d20")
    app.click_button("With rolls")
    menu = tab.bar.history_menu
    (action,) = menu.actions()
    assert action.text() == "abs(d6 - d6)\t1 real, 0 simulated"
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    app.wait_until_idle()
    assert (tab.field.text(), app.team_outcomes) == ("abs(d6 - d6)", [[3]])


def test_click_just_below_the_field_edits_it(app, tab):
    QTest.mouseClick(tab.bar.status.label, Qt.MouseButton.LeftButton)
    assert tab.field.hasFocus()


def test_escape_in_the_field_does_not_end_presenter_mode(app, tab):
    app.press_keys("F5")
    tab.commit_expression("d20")
    assert app.context.view_options.is_presenting
    assert (tab.field.isVisible(), app.selection.experiment.text) == (True, "d20")


def test_preview_reveals_no_hidden_exact_values(app, tab):
    app.trigger_action("view.hide_exact")
    tab.type_text("d20")
    spec = tab.bar.preview.spec
    assert (tab.preview_title, spec.title) == ("d20", "")
    assert ColorRole.EXACT not in [series.color for series in spec.series]


def test_every_gallery_entry_opens(app, tab):
    for entry in (entry for group in GALLERY for entry in group.entries):
        tab.select_gallery_entry(entry.id)
        assert tab.field.text() == entry.text
        assert tuple(each.text for each in app.context.visible_comparisons) == entry.comparisons


def test_start_up_does_not_import_the_parser_library(tmp_path):
    code = """
import sys
from PySide6.QtCore import QSettings, QStandardPaths
from dicelab.gui.shell.application import Application
from dicelab.gui.shell.main_window import MainWindow
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
QStandardPaths.writableLocation = lambda _: sys.argv[1]
application = Application([])
window = MainWindow()
window.show()
application.processEvents()
print("lark" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "False"


def test_gallery_entry_is_not_covered_by_an_open_lesson(app, tab):
    app.press_keys("Ctrl+L")
    support.wait_until(lambda: app.panel.figure)
    tab.select_gallery_entry("galileo")
    assert app.window.workspace.histogram.isVisible()
    assert not app.context.view_options.hide_exact


def test_an_expression_typed_outside_the_field_is_not_a_roll(app, tab):
    tab.commit_expression("d6")
    app.type_keys("d4\n")
    support.wait_until(lambda: not tab.field.is_calculating)
    app.wait_until_idle()
    assert app.selection.experiment.text == "d4"
    app.type_keys("\x1b2d4\n")
    assert app.lab.state.real_roll_count == 0
