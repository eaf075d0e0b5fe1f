"""The histogram, the tables, the selector, presenter mode, themes and help."""

import re
from dataclasses import asdict

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QScrollArea, QWidget

from dicelab.experiments import create_experiment
from dicelab.gui.shell.help_dialog import HELP_PAGES, get_help_page_path
from dicelab.gui.widgets.theme import DARK_COLORS, LIGHT_COLORS, theme
from dicelab.lab.data_set import DataSetKind
from dicelab.presentation.chart_spec import ColorRole
from tests.support import (
    click_button,
    get_focused_widget,
    get_statistics_rows,
    press_keys,
    trigger_action,
    type_keys,
    wait_until,
    wait_until_idle,
)


def test_bars_are_chosen_by_click_and_by_keyboard(window):
    type_keys(window, "4,4,12,")
    plot = window.workspace.histogram.plot
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.map_to_pixel(4, 1).toPoint())
    assert window.context.selection.event_outcomes == {4}
    assert plot.describe_outcome(4) == "Sum 4: 2 rolls\nExpected: 0.250\nProbability: 1/12 ≈ 0.0833"
    plot.setFocus()
    press_keys(window, "End", "Left", "Return")
    assert window.context.selection.event_outcomes == {4, 11}


def test_a_wide_range_is_framed_but_keeps_every_observed_bar(window):
    window.context.selection.select_experiment(create_experiment("sum", 100))
    wait_until_idle(window)
    plot = window.workspace.histogram.plot
    assert 280 < plot.spec.series[0].x[0] < 310
    type_keys(window, "100\n")
    assert plot.spec.series[0].x[0] == 100


def test_a_long_fraction_is_copied_whole(window):
    press_keys(window, "Ctrl+1", "Ctrl+Shift+C")
    assert get_statistics_rows(window)["Mean"][1] == "3.4447"
    assert "17357555/5038848" in QApplication.clipboard().text()


def test_forty_teams_go_into_a_list(window):
    press_keys(window, *["Ctrl+T"] * 40)
    selector = window.workspace.selector
    assert selector.team_list.isVisible()
    selector.team_list.setFocus()
    press_keys(window, "Up")
    assert window.context.selection.data_set.name == "Team AM"
    press_keys(window, "Ctrl+Right", "Ctrl+Right")
    assert window.context.selection.data_set.kind is DataSetKind.CLASS


def test_leaving_out_and_removing_can_be_undone(window):
    type_keys(window, "4,5,")
    press_keys(window, "Ctrl+T")
    type_keys(window, "6,")
    trigger_action(window, "teams.leave_out")
    click_button(window, "Whole class")
    assert window.context.selection.data_set.trial_count == 2
    trigger_action(window, "teams.remove")
    press_keys(window, "Ctrl+Z", "Ctrl+Z")
    click_button(window, "Whole class")
    assert window.context.selection.data_set.trial_count == 3


def test_presenter_mode_is_driven_by_page_keys(window):
    press_keys(window, "F5", "Ctrl+E", "PgDown")
    wait_until_idle(window)
    assert window.isFullScreen()
    assert not window.workspace.simulation_card.isVisible()
    assert window.workspace.tray.isVisible()
    assert window.context.selection.data_set.trial_count == 1
    assert get_statistics_rows(window)["Mean"][1] == "?"
    assert ColorRole.EXACT not in [series.color for series in window.workspace.histogram.plot.spec.series]
    press_keys(window, "Ctrl+E", "Esc")
    assert not window.isFullScreen()
    wait_until(lambda: theme.scale == 1)
    assert get_statistics_rows(window)["Mean"][1] == "7"


def test_theme_and_text_size_are_remembered(open_window):
    first = open_window()
    trigger_action(first, "view.dark_theme")
    press_keys(first, "Ctrl++")
    theme.apply_style(first, LIGHT_COLORS, 1)
    open_window()
    assert (theme.colors, theme.scale) == (DARK_COLORS, 1.15)


def compute_luminance(color):
    parts = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in QColor(color).getRgbF()[:3]
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


@pytest.mark.parametrize("colors", [LIGHT_COLORS, DARK_COLORS])
def test_text_has_contrast(colors):
    named = asdict(colors) | {"white": "#ffffff"}
    foregrounds = "text", "muted", "accent", "exact", "loaded", "success", "error"
    pairs = [
        (foreground, background)
        for foreground in foregrounds
        for background in ("card", "window", "alternate_row")
    ]
    pairs += [("text", "selection"), ("accent", "selection"), ("on_accent", "accent"), ("white", "tray")]
    for pair in pairs:
        dark, light = sorted(compute_luminance(named[name]) + 0.05 for name in pair)
        assert light / dark >= 4.5, pair


@pytest.mark.parametrize("panel", range(1, 6))
def test_tab_reaches_named_controls_in_reading_order(window, panel):
    type_keys(window, "7,\x1b")
    press_keys(window, f"Alt+{panel}", "Tab")
    stops = []
    while get_focused_widget(window) not in stops:
        stops.append(get_focused_widget(window))
        press_keys(window, "Tab")
    for stop in stops:
        assert stop.accessibleName() or (isinstance(stop, QAbstractButton) and stop.text()), stop
        assert any(type(child).__name__ == "_FocusRing" for child in stop.children())
    workspace = window.workspace
    expected_stops = [
        workspace.simulation_card.roll_button,
        workspace.entry_card.field,
        workspace.dice_card.editor.sides_field,
        workspace.selector.add_team_button,
    ]
    assert [stop for stop in stops if stop in expected_stops] == expected_stops


@pytest.mark.parametrize("text_scale_steps", [0, 3])
@pytest.mark.parametrize("size", [(1024, 700), (1366, 768)])
def test_no_control_is_clipped(open_window, size, text_scale_steps):
    window = open_window(*size)
    press_keys(window, *["Ctrl++"] * text_scale_steps)
    for tab in "123":
        press_keys(window, f"Ctrl+{tab}", "Ctrl+T", "Ctrl+T", "Ctrl+T")
        for panel in "12345":
            press_keys(window, f"Alt+{panel}")
            wait_until_idle(window)
            QApplication.processEvents()
            for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
                if isinstance(widget, QScrollArea):
                    assert widget.widget().width() <= widget.viewport().width(), (tab, panel)
                elif isinstance(widget, QAbstractButton) or (
                    type(widget) is QLabel and not widget.wordWrap()
                ):
                    required_width = (
                        widget.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, widget.text()).width()
                    )
                    assert required_width <= widget.width(), (tab, panel, widget.text())


def test_help_lists_every_key(window):
    press_keys(window, "F1")
    text = window.commands.help_dialog.page.toPlainText()
    for action in window.actions():
        keys = [
            key.toString(QKeySequence.SequenceFormat.PortableText).replace("Return", "Enter")
            for key in action.shortcuts()
        ]
        assert not keys or any(key in text for key in keys), action.text()


def test_the_manual_has_no_lost_pages_or_dead_links():
    directory = get_help_page_path("keys").parent
    assert sorted(page.stem for page in directory.iterdir()) == sorted(HELP_PAGES)
    for page in HELP_PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", get_help_page_path(page).read_text("utf-8")):
            assert (directory / target).exists(), (page, target)
