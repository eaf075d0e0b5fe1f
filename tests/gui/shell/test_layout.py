from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLabel, QScrollBar

from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.theme import theme
from dicelab.lab.rolls import Rolls, Team
from tests.support import wait_until, wait_until_idle


def add_twelve_teams(app, outlier_count=0):
    experiment, generator = app.selection.experiment, np.random.default_rng(3)
    teams = tuple(
        Team(f"Team {number}", Rolls.from_arrays(experiment, generator.integers(1, 7, (2, 36)).sum(axis=0)))
        for number in range(1, 13)
    )
    outliers = [
        replace(team, rolls=Rolls.from_arrays(experiment, [12] * 36)) for team in teams[:outlier_count]
    ]
    teams = (*outliers, *teams[outlier_count:])
    app.lab.edit_teams(lambda editor: editor.set_rosters({experiment: teams}))
    app.selection.select_class()


def get_scrolling_widgets(app):
    for _ in range(3):  # each pass propagates the layout by one level
        app.wait_until_idle()
    bars = app.window.workspace.findChildren(QScrollBar)
    return [bar.parent().parent() for bar in bars if bar.isVisible() and bar.maximum()]


@pytest.mark.parametrize(
    "panel_id", [each for each in PanelId if each.is_full_height and each is not PanelId.COMPARE]
)
def test_full_height_panel_does_not_scroll_with_twelve_teams(app, panel_id):
    add_twelve_teams(app)
    panel = app.open_panel(panel_id)
    assert not get_scrolling_widgets(app)
    assert panel.height() > 500
    statistics = app.window.workspace.statistics
    assert statistics.count_label.isVisible()
    assert [row.name_label.text() for row in statistics.statistic_rows if row.isVisible()] == [
        "Mean",
        "Variance (N − 1)",
    ]
    app.open_panel(PanelId.EXACT)
    assert all(row.isVisible() for row in statistics.statistic_rows)


@pytest.mark.parametrize("outlier_count", [0, 1])
def test_each_question_fits_under_the_verdict(app, outlier_count):
    add_twelve_teams(app, outlier_count)
    panel, previous_question = app.open_panel(PanelId.FAIRNESS), None
    for button in panel.question_control.buttons:
        app.click_button(button.text())
        assert not get_scrolling_widgets(app)
        assert panel.question_control.y() == 0 < panel.verdict_box.y() < panel.question.y()
        assert not (previous_question and previous_question.isVisible())
        previous_question = panel.question


def is_fully_visible(widget):
    ancestor, is_inside = widget, widget.isVisible()
    while ancestor := ancestor.parentWidget():
        is_inside &= ancestor.rect().contains(QRect(widget.mapTo(ancestor, QPoint()), widget.size()))
    return is_inside


def test_text_reaches_200_percent_with_a_large_histogram_and_every_card_reachable(app):
    workspace = app.window.workspace
    app.press_keys(*["Ctrl+="] * 5)
    assert (theme.scale, app.notices) == (2, [])
    wait_until(lambda: workspace.histogram.width() > 650 and workspace.histogram.height() > 450)
    app.press_keys("F6", "Alt+1")
    wait_until(lambda: is_fully_visible(app.panel.variance_label), timeout_seconds=5)
    app.type_keys("4,1")
    wait_until(lambda: is_fully_visible(app.entry.card.field), timeout_seconds=5)
    app.press_keys(*["Ctrl+-"] * 5)
    cards = workspace.tray, workspace.simulation_card, workspace.dice_card, workspace.running_mean, app.panel
    wait_until(lambda: all(map(is_fully_visible, cards)), timeout_seconds=5)
    assert app.entry.card.field.hasFocus()


def test_focus_ring_contrasts_with_a_selected_button(app):
    button = app.window.workspace.selector.simulation.buttons[0]
    assert button.isChecked()
    button.setFocus()
    image = button.grab().toImage()
    colors = [image.pixelColor(button.width() // 2, y).name() for y in (0, 2, 5)]
    assert colors == [theme.colors.text, theme.colors.card, theme.colors.accent]


def test_not_defined_is_never_scaled_down(open_window):
    window = open_window(1024, 700)
    wait_until_idle(window)
    for row in window.workspace.statistics.statistic_rows:
        label = row.observed_label
        assert label.fontMetrics().horizontalAdvance("not defined") <= label.width()
        assert label.text() == "not defined"


def test_first_screen_has_aligned_statistics_and_no_notes_on_missing_data(app):
    app.window.resize(1024, 674)
    assert not get_scrolling_widgets(app)
    rows = app.window.workspace.statistics.statistic_rows
    assert len({row.observed_label.geometry().right() for row in rows}) == 1
    texts = [label.text() for label in app.window.findChildren(QLabel) if label.isVisible()]
    assert not [text for text in texts if text == "Total" or "N is 2" in text or "N of 2" in text]
    assert not app.panel.grouping_control.isVisible()


def test_worked_variance_stays_visible_beside_the_self_check_in_a_small_window(app):
    app.window.resize(1024, 674)
    app.trigger_action("teams.self_check")
    app.type_keys("4,6,12,")
    assert not get_scrolling_widgets(app)
    assert is_fully_visible(app.panel.variance_label)
