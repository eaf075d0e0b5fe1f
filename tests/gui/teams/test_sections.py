import csv
from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from dicelab.gui.state.selection import PanelId
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.self_check import Quantity
from dicelab.presentation.chart_spec import Intervals
from tests.gui.report.test_output import extract_text
from tests.gui.teams.teams_page import IDEAL, LOADED, TeamsPage

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def page(app):
    return TeamsPage(app, IDEAL, IDEAL, LOADED, IDEAL, [2, 4], sections=["P10", "P2", "P10", "P2", ""])


def get_sections(app):
    return [team.section for team in app.selection.teams]


def choose_save_path(monkeypatch, path):
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(path), ""))


def test_nothing_shows_until_a_section_exists(app):
    page = TeamsPage(app, IDEAL, IDEAL, LOADED)

    def get_visibility():
        page_count = sum(button.isVisible() for button in page.figure.page_control.buttons)
        return (
            page.selector.section_button.isVisible(),
            "Section" in page.table.table_model.headers,
            page_count,
        )

    assert get_visibility() == (False, False, 3)
    page.click_row(0)
    page.assign_section("Period 1")
    assert get_visibility() == (True, True, 4)
    page.click_button("Sections")
    page.press_keys("Ctrl+Z")
    assert get_visibility() == (False, False, 3)
    assert page.figure.grid.isVisible()


def test_statistics_and_verdict_follow_the_section(app, page):
    page.choose_section(1)
    assert (page.names, page.headline) == (["Team 2", "Team 4"], "No team stands out")
    assert page.panel.total_label.text() == "Section: P2. Pooled: 72 rolls from 2 teams."
    assert page.selector.whole_class.buttons[0].text() == "P2"
    app.trigger_action("edit.copy_statistics")
    assert "Section: P2" in QApplication.clipboard().text()
    assert (app.data_set.trial_count, app.data_set.statistics.mean) == (72, 7)
    fairness = app.open_panel(PanelId.FAIRNESS)
    assert fairness.verdict_box.headline.text() == "No clear sign of loaded dice"
    assert "only “Section: P2”" in fairness.remark_label.text()
    page.choose_section(2)
    assert fairness.verdict_box.headline.text() == "Team 3 stands out"
    page.choose_section(0)
    assert (app.data_set.trial_count, app.data_set.section) == (146, None)


def test_export_and_hand_in_follow_the_section(app, page, tmp_path, monkeypatch):
    choose_save_path(monkeypatch, path := tmp_path / "rolls.csv")
    page.choose_section(1)
    app.trigger_action("file.export")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert {(row["Team"], row["Section"]) for row in rows} == {("Team 2", "P2"), ("Team 4", "P2")}
    assert app.notices[-1] == "Exported 72 rolls (Section: P2) to rolls.csv."
    app.trigger_action("teams.hand_in")
    assert len(QApplication.clipboard().text().splitlines()) == 2


@pytest.mark.parametrize("command_id", ["file.save_report", "file.print_teams"])
def test_reports_follow_the_section(app, page, tmp_path, monkeypatch, command_id):
    choose_save_path(monkeypatch, path := tmp_path / "report.pdf")
    page.choose_section(1)
    app.trigger_action(command_id)
    text = extract_text(path)
    assert "Section: P2" in text or command_id != "file.save_report"
    assert [number for number in range(1, 6) if f"Team {number}" in text] == [2, 4]


def test_typed_rolls_and_new_teams_stay_in_the_section(app, page):
    page.choose_section(2)
    app.type_keys("9\n")
    app.trigger_action("teams.add")
    assert [len(outcomes) for outcomes in app.team_outcomes] == [36, 36, 37, 36, 2, 0]
    assert (get_sections(app)[-1], app.selection.section) == ("P10", "P10")


def test_the_class_widens_when_its_section_is_emptied(app, page):
    page.choose_section(1)
    page.press_keys("Ctrl+A", "Del")
    assert (app.selection.section, page.names) == (None, ["Team 1", "Team 3", "Team 5"])


def test_sections_are_compared(app, page):
    page.click_button("Sections")
    view = page.figure.sections_view
    rows = [(*row[:4], row[5]) for row in view.table.get_clipboard_rows()[1:]]
    assert rows == [
        ("P2", 2, 72, 7, 0),
        ("P10", 2, 72, Fraction(33, 4), 1),
        ("No section", 1, 2, 3, 0),
        ("Whole class", 5, 146, Fraction(252 * 3 + 342 + 6, 146), 1),
    ]
    assert sum(len(each.positions) for each in view.chart.spec.series if isinstance(each, Intervals)) == 4
    page.click_row(1, view=view.table)
    assert (app.data_set.section, page.names) == ("P10", ["Team 1", "Team 3"])
    assert view.isVisible()


def test_a_section_of_one_team_does_not_reveal_its_self_check(app, page):
    app.lab.update_settings(self_check_enabled=True)
    page.click_button("Sections")
    view = page.figure.sections_view
    assert view.table.table_model.format_row(2)[3:5] == ["–", "–"]
    assert "No section" not in [label for _, label in view.chart.spec.y_axis.ticks]


def test_section_chart_has_no_interval_until_the_only_team_with_rolls_has_checked_its_values(app):
    page = TeamsPage(app, IDEAL, [], sections=["P1", "P2"])
    app.lab.update_settings(self_check_enabled=True)
    page.click_button("Sections")
    chart, interval_counts = page.figure.sections_view.chart, []
    for quantity in Quantity.DEVIATION_SUM, Quantity.MEAN, Quantity.VARIANCE:
        app.lab.reveal_quantity(app.selection.teams[0], quantity)
        intervals = [series for series in chart.spec.series if isinstance(series, Intervals)]
        interval_counts.append(sum(len(series.positions) for series in intervals))
        assert not chart.grab().isNull()
    assert interval_counts == [0, 0, 2]


def test_clicks_select_several_teams_to_leave_out_in_one_step(app, page):
    page.click_row(0)
    page.click_row(2, SHIFT)
    page.click_row(1, CONTROL)
    page.click_row(4, CONTROL)
    assert page.selected_rows == [0, 2, 4]
    page.click_button("Leave out")
    assert [team.is_pooled for team in app.selection.teams] == [False, True, False, True, False]
    assert (page.selected_rows, page.panel.pool_button.text()) == ([0, 2, 4], "Put back")
    page.press_keys("Ctrl+Z")
    assert all(team.is_pooled for team in app.selection.teams)
    assert app.notices[-1] == "Undone: leave out 3 teams"


def test_keys_select_several_teams_to_remove_in_one_step(app, page):
    original_teams = app.selection.teams
    page.press_keys("Home", "Down", "Shift+Down", "Shift+Down", "Del")
    assert (page.names, page.selected_rows) == (["Team 1", "Team 5"], [1])
    assert app.notices[-1] == "Removed 3 teams. Undo brings them back."
    page.press_keys("Ctrl+Z")
    assert app.selection.teams == original_teams


def test_tiles_select_several_teams_to_assign_in_one_step(app, page):
    page.click_row(0, view=page.figure.grid)
    page.click_row(4, CONTROL, view=page.figure.grid)
    assert page.selected_rows == [0, 4]
    page.assign_section(" p2 ")
    assert get_sections(app) == ["P2", "P2", "P10", "P2", "P2"]
    page.assign_section("")
    assert get_sections(app) == ["", "P2", "P10", "P2", ""]
    page.press_keys("Ctrl+Z", "Ctrl+Z")
    assert get_sections(app) == ["P10", "P2", "P10", "P2", ""]


def test_a_team_that_leaves_the_section_shown_is_replaced_by_the_class(app, page):
    page.choose_section(1)
    page.click_row(0)
    page.assign_section("P1")
    assert get_sections(app)[1] == "P1"
    assert (app.data_set.kind, app.data_set.section, page.names) == (DataSetKind.CLASS, "P2", ["Team 4"])


def test_the_selection_survives_sorting(app, page):
    page.click_row(0)
    page.click_row(2, CONTROL)
    page.click_heading(1)
    assert [page.names[row] for row in page.selected_rows] == ["Team 1", "Team 3"]
    assert page.selected_rows == [3, 4]
