"""The statistics card, the Deviations table with its roll editor, and the Exact table."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dicelab.experiments import create_experiment
from dicelab.gui.state.selection import PanelId


def copy_table(app):
    """Press Ctrl+C in the open panel's table, and return the cells on the clipboard."""
    app.panel.table.setFocus()
    app.press_keys("Ctrl+C")
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


def test_deviations_table_shows_and_copies_the_variance_calculation(app):
    app.type_keys("4,6,12,4,")
    assert app.panel.variance_label.text() == "s² = 43 / (4 − 1) = 14.333"
    assert list(app.panel.table.get_all_rows())[4] == ["4", "4", "−2.500", "6.250"]
    assert [label.text() for label in app.panel.total_labels] == ["Total", "", "0", "43"]
    assert copy_table(app)[3:] == [
        ["3", "12", "5.5", "30.25"],
        ["4", "4", "-2.5", "6.25"],
        ["Total", "", "0", "43"],
    ]
    app.click_button("Grouped")
    rows = copy_table(app)
    assert (rows[1], rows[-1]) == (["4", "2", "-2.5", "12.5"], ["Total", "4", "0", "43"])


def test_deviations_table_scrolls_to_the_latest_roll_in_whole_rows(app):
    app.type_keys("7," * 40)
    table = app.panel.table
    rows = table.get_visible_rows()
    assert rows[-1] == 39
    assert table.rowViewportPosition(rows[0]) == 0
    assert table.rowViewportPosition(39) + table.rowHeight(39) <= table.viewport().height()


def test_roll_is_corrected_and_deleted_from_the_table(app):
    app.type_keys("4,6,12,")
    app.panel.table.setFocus()
    app.press_keys("Home", "Down", "Return")
    app.type_keys("99\n")
    assert app.notices[-1] == "“99” was not recorded. It must be from 2 to 12."
    app.type_keys("5\n")
    assert app.team_outcomes == [[4, 5, 12]]
    app.press_keys("Return")
    app.type_keys("8\x1b")
    assert app.team_outcomes == [[4, 5, 12]]
    app.press_keys("Home", "Del")
    assert app.team_outcomes == [[5, 12]]
    assert app.notices[-1] == "Deleted roll 1. Undo restores it."
    app.trigger_action("edit.undo", "edit.undo")
    assert app.team_outcomes == [[4, 6, 12]]


def test_exact_table_copies_all_columns(app):
    app.type_keys("7,7,8,")
    app.open_panel(PanelId.EXACT)
    rows = copy_table(app)
    assert [row[1] for row in rows[1:]] == list("12345654321")
    assert rows[6] == ["7", "6", "'1/6", "0.166666666666667", "0.583333333333333", "0.5", "2"]
    assert app.panel.note_label.text() == "36 ways"


@pytest.mark.parametrize(("dice_count", "expected_outcome"), [(2, 3), (3, 4)])
def test_click_in_the_exact_table_selects_and_highlights_the_outcome(app, dice_count, expected_outcome):
    app.select_experiment(create_experiment("sum", dice_count))
    table = app.open_panel(PanelId.EXACT).table
    second_row = table.visualRect(table.model().index(1, 0))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=second_row.center())
    assert app.selection.event_outcomes == {expected_outcome}
    assert table.highlighted_rows == {1}


def test_presenter_mode_shows_only_the_mean_and_variance(app):
    app.type_keys("4,6,12,")
    app.trigger_action("view.present")
    rows = [row for row in app.window.workspace.statistics.statistic_rows if row.isVisible()]
    assert [(row.name_label.text(), row.observed_label.text()) for row in rows] == [
        ("Mean", "7.333"),
        ("Variance", "17.333"),
    ]


def test_typing_continues_after_a_correction_with_faces(app):
    app.type_keys("4,5,6,")
    table = app.panel.table
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.model().index(1, 1)).center()
    )
    app.type_keys("\n15\n")
    assert app.team_outcomes == [[4, 5, 6]]
    app.type_keys("6+5\n")
    assert app.team_outcomes == [[4, 11, 6]]
    app.press_keys("Up", "Del")
    assert app.team_outcomes == [[11, 6]]
    app.type_keys("9\n")
    assert app.team_outcomes == [[11, 6, 9]]
    app.press_keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.team_outcomes == [[4, 5, 6]]


def test_shortcut_selects_the_latest_roll_for_correction(app):
    app.type_keys("7," * 38 + "4,5,")
    app.press_keys("Alt+1", "Up", "F2")
    app.type_keys("9\n")
    app.type_keys("6,")
    assert app.team_outcomes == [[7] * 38 + [9, 5, 6]]


def test_delete_after_tab_removes_the_marked_roll(app):
    app.type_keys("4,5,6,")
    app.panel.grouping_control.buttons[0].setFocus()
    app.press_keys("Tab")
    assert [index.row() for index in app.panel.table.selectionModel().selectedRows()] == [2]
    app.press_keys("Del")
    assert app.team_outcomes == [[4, 5]]


def test_latest_roll_stays_visible_when_the_table_shrinks(app):
    app.type_keys("7," * 40)
    for height in 1000, 700:
        app.window.resize(1366, height)
        for _ in range(3):  # each pass propagates the layout by one level
            app.wait_until_idle()
        assert app.panel.table.get_visible_rows()[-1] == 39
