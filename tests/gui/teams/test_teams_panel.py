import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtWidgets import QApplication

from dicelab.gui.widgets.theme import theme
from dicelab.lab.data_set import DataSetKind
from dicelab.presentation.chart_spec import Intervals
from tests.gui.teams.teams_page import IDEAL, LOADED, TeamsPage, answer_text_dialog, click_menu_item


@pytest.fixture
def page(app):
    return TeamsPage(app, *[IDEAL] * 6, LOADED, *[IDEAL] * 5)


def test_without_teams_it_says_how_to_start(app):
    page = TeamsPage(app)
    assert page.headline == "No teams yet"
    app.type_keys("7\n")
    page.wait_until_idle()
    assert page.names == ["Team A"]
    assert page.get_row(0) == ["Team A", "1", "7.00", "–", "Too few"]
    assert app.window.workspace.histogram.isVisible()


def test_the_loaded_team_is_flagged_and_all_tiles_are_visible(page):
    assert page.headline == "Team 7 stands out"
    assert page.get_row(0) == ["Team 1", "36", "7.00", "6.00", "No sign"]
    assert page.get_row(6) == ["Team 7", "36", "9.50", "6.43", "Very unusual"]
    grid = page.figure.grid
    QApplication.processEvents()
    assert grid.viewport().rect().contains(grid.visualRect(grid.tile_model.index(11)))


def test_a_heading_sorts_then_reverses_then_restores(app, page):
    def sort_and_get_first_name(column):
        page.click_heading(column)
        return page.get_row(0)[0]

    assert [sort_and_get_first_name(column) for column in (0, 0, 4, 2, 2, 2)] == [
        f"Team {number}" for number in (1, 12, 7, 1, 7, 1)
    ]
    assert app.selection.data_set.kind is DataSetKind.CLASS


def test_actions_follow_the_selected_team_through_a_sort_and_can_be_undone(app, page):
    original_teams = app.selection.teams
    page.click_heading(4)
    page.press_keys("Home")
    assert app.selection.data_set.name == "Team 7"
    page.click_button("Leave out")
    assert page.get_row(0)[1] == "(36)"
    assert page.panel.total_label.text().startswith("Pooled: 396 rolls from 11 teams.")
    assert next(each for each in page.table.get_clipboard_rows() if each[0] == "Team 7")[1] == 36
    page.press_keys("Del")
    assert page.headline == "No team stands out"
    assert len(app.selection.teams) == 11
    page.press_keys("Ctrl+Z", "Ctrl+Z")
    assert app.selection.teams == original_teams


def test_renaming_by_keyboard(app):
    page = TeamsPage(app, IDEAL, LOADED)
    page.press_keys("Down")

    answer_text_dialog("<b>A&B</b>")
    page.press_keys("F2")
    page.wait_until_idle()
    assert page.names == ["Team 1", "<b>A&B</b>"]
    assert page.headline == "<b>A&B</b> stands out"
    assert page.panel.verdict_box.headline.textFormat() == Qt.TextFormat.PlainText


def test_a_tile_opens_that_team_beside_the_class(app):
    page = TeamsPage(app, IDEAL, LOADED)
    figure = page.figure
    page.press_keys("End", "Return", view=figure.grid)
    assert figure.team_chart.isVisible()
    team_bars, class_bars, _ = figure.team_chart.spec.series
    assert (team_bars.name, team_bars.y[-1], class_bars.y[-1]) == ("Team 2", 0.5, 19 / 72)


def test_a_simulation_restores_the_histogram(app, page):
    assert not app.window.workspace.histogram.isVisible()
    page.click_button("Simulation")
    assert app.window.workspace.histogram.isVisible()
    page.click_button("Compare")
    assert page.figure.isVisible()
    page.click_button("Hide plots")
    assert app.window.workspace.histogram.isVisible()


def test_another_experiment_never_shows_these_teams(app, page):
    app.trigger_action("topic.minimum")
    assert page.headline == "No teams yet"
    assert page.figure is None
    assert not page.table.isVisible()


@pytest.mark.parametrize("label", ["All teams", "Team and class", "Means"])
def test_hiding_exact_values_removes_their_color_from_each_plot(app, page, label):
    def has_exact_color():
        QApplication.processEvents()
        image = page.figure.pages.grab().toImage()
        return np.any(np.frombuffer(image.constBits(), np.uint32) == QColor(theme.colors.exact).rgb())

    page.click_button(label)
    assert has_exact_color()
    app.press_keys("Ctrl+E")
    assert not has_exact_color()


@pytest.mark.parametrize("rolls", [[[], []], [[], [7], [2, 2], [2, 12]], [IDEAL] * 1000], ids=len)
def test_every_plot_draws_with_few_rolls_and_with_many_teams(app, rolls):
    page = TeamsPage(app, *rolls)
    figure = page.figure
    for label in "Team and class", "Means", "All teams":
        page.click_button(label)
        assert not figure.grab().isNull()
    intervals = [series for series in figure.means_chart.spec.series if isinstance(series, Intervals)]
    assert sum(len(series.positions) for series in intervals) == sum(map(bool, rolls)) + any(rolls)


def test_with_the_class_shown_no_team_is_selected(app):
    app.type_keys("4,")
    app.trigger_action("teams.add", "teams.next")
    page = TeamsPage(app)
    page.wait_until_idle()
    assert page.names == ["Team A", "Team B"]
    page.click_button("Leave out")
    assert [team.is_pooled for team in app.selection.teams] == [True, True]
    assert page.selected_rows == []


def test_the_small_histograms_are_copied_from_their_menu(app):
    app.type_keys("4,")
    app.trigger_action("teams.add")
    page = TeamsPage(app)
    page.wait_until_idle()
    assert page.names == ["Team A", "Team B"]
    grid, position = page.figure.grid, QPoint(20, 20)
    QApplication.clipboard().clear()
    QApplication.sendEvent(
        grid.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, position, position)
    )
    click_menu_item(0)
    image, header_height = QApplication.clipboard().image(), 52
    assert (image.width(), image.height()) == (2 * grid.width(), 2 * (grid.height() + header_height))
