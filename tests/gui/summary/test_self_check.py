"""Try first, then check, in the window."""

import re

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from dicelab.gui.state.selection import PanelId

# The mean, the variance, the standard deviation, the sum of squares and a deviation of 4, 6, 12.
VALUE_PATTERN = re.compile(r"7\.3|4\.16|34\.6|3\.33")


@pytest.fixture
def form(app):
    app.trigger_action("teams.self_check")
    app.type_keys("4,6,12,")
    return app.window.workspace.statistics.self_check


def submit_answer(app, text):
    app.type_keys(text)
    app.press_keys("Return")


def get_visible_text(app):
    app.trigger_action("edit.copy_statistics")
    labels = [label.text() for label in app.window.findChildren(QLabel) if label.isVisible()]
    cells = [cell for row in app.panel.table.get_clipboard_rows() for cell in row]
    rows = [cell for row in app.panel.table.get_all_rows() for cell in row]
    numbers = [str(float(cell)) for cell in cells if not isinstance(cell, str | None)]
    running_mean = app.window.workspace.running_mean.plot.accessibleDescription()
    return " ".join([*labels, *rows, *numbers, running_mean, QApplication.clipboard().text()])


@pytest.mark.parametrize("panel", [PanelId.DEVIATIONS, PanelId.TEAMS])
@pytest.mark.parametrize("shows_class", [False, True])
def test_no_view_shows_a_hidden_value(app, form, panel, shows_class):
    if shows_class:
        app.selection.select_class()
    app.open_panel(panel)
    app.wait_until_idle()
    assert not VALUE_PATTERN.search(get_visible_text(app))
    app.trigger_action("teams.self_check")
    assert VALUE_PATTERN.search(get_visible_text(app))


def test_answers_are_diagnosed_and_reveal_one_value_each(app, form):
    form.fields["mean"].setFocus()
    submit_answer(app, "7,33")
    assert app.statistics["Mean"][0] == "7.333"
    submit_answer(app, "1")
    assert "deviations from 7" in form.feedback_label.text()
    app.click_button("Give up: show the sum of deviations")
    submit_answer(app, "11.56")
    assert "divided by N." in form.feedback_label.text()
    assert app.statistics["Variance (N − 1)"][0] == "?"
    submit_answer(app, "17.33")
    assert app.statistics["Mean"][0] == "7.3 ± 4.8"
    assert app.team_outcomes == [[4, 6, 12]]
    app.type_keys("5,")
    assert app.statistics["Mean"][0] == "?"


@pytest.mark.parametrize("keys", [[], ["F5"], ["Alt+3"], ["Alt+3", "F5"], ["Alt+4"]])
def test_tab_leads_from_the_roll_field_to_every_answer_in_any_layout(app, form, keys):
    app.press_keys(*keys)
    app.wait_until_idle()
    app.type_keys("2\b\t7.33\n0\n17.33\n")
    assert not app.context.hidden_quantities
    assert app.team_outcomes == [[4, 6, 12]]
