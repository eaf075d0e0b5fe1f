from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.gui.state.selection import PanelId
from dicelab.presentation.chart_spec import Band, Bars, Line
from tests.support import click_button, wait_until

WAYS = Counter(map(sum, product(range(1, 7), repeat=2)))
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def histogram(app):
    return app.window.workspace.histogram


def get_legend(histogram):
    return [series.name for series in histogram.plot.spec.series if series.name]


def get_bar_position(histogram, outcome):
    return histogram.plot.map_to_pixel(outcome, 0.001).toPoint()


def drag_over_bars(histogram, first, last):
    viewport = histogram.plot.viewport()
    QTest.mousePress(viewport, LEFT, pos=get_bar_position(histogram, first))
    QTest.mouseMove(viewport, get_bar_position(histogram, last))
    QTest.mouseRelease(viewport, LEFT, pos=get_bar_position(histogram, last))


def type_event(app, text):
    app.press_keys("Ctrl+K")
    app.type_keys(f"{text}\n")


def get_running_series(app, series_type):
    return next(
        each for each in app.window.workspace.running_mean.plot.spec.series if type(each) is series_type
    )


def get_latest_marks(histogram):
    marks = [each for each in histogram.plot.spec.series if isinstance(each, Bars) and each.is_outlined]
    return [(x, y, label) for each in marks for x, y, label in zip(each.x, each.y, each.labels, strict=True)]


def test_default_event_appears_only_with_a_question_that_uses_it(app, histogram):
    app.open_panel(PanelId.FAIRNESS)
    assert not histogram.plot.spec.series[0].selected
    assert not histogram.event_bar.isVisible()
    click_button(app.panel, "Event")
    assert histogram.plot.spec.series[0].selected == {7}
    assert "Event: 7" in get_legend(histogram)
    assert not app.lab.settings.events


def test_hidden_exact_values_hide_the_default_event_but_not_a_chosen_one(app, histogram):
    click_button(app.open_panel(PanelId.FAIRNESS), "Event")
    app.press_keys("Ctrl+E", "Ctrl+K")
    assert not histogram.plot.spec.series[0].selected
    assert histogram.event_bar.field.text() == ""
    app.type_keys("7\n")
    assert histogram.plot.spec.series[0].selected == {7}
    assert histogram.event_bar.exact_label.text() == "Exact: ?"


@pytest.mark.parametrize(("first", "last"), [(10, 12), (12, 10), (10, 15)])
def test_drag_selects_a_range_and_shows_its_probability(app, histogram, first, last):
    app.type_keys("4,11,12,7,")
    drag_over_bars(histogram, first, last)
    assert app.selection.event_outcomes == {10, 11, 12}
    assert "Event: 10–12" in get_legend(histogram)
    assert histogram.event_bar.exact_label.text() == "Exact: 1/6 ≈ 0.1667"
    assert histogram.event_bar.observed_label.text() == "Observed 2 of 4: 0.5000"


def test_drag_to_the_last_bar_includes_the_unplotted_tail(app, histogram):
    app.select_experiment(ExpressionExperiment.from_text("until(d6 = 6)"))
    drag_over_bars(histogram, 5, 60)
    assert histogram.event_bar.field.text() == "5+"
    assert histogram.event_bar.exact_label.text() == f"Exact: {(5 / 6) ** 4:.4f}"


def test_shift_and_arrows_select_a_range_and_delete_clears_it(app, histogram):
    histogram.plot.setFocus()
    app.press_keys("Home", "Right", "Shift+Right", "Shift+Right", "Shift+Right", "Shift+Left")
    assert app.selection.event_outcomes == {3, 4, 5}
    app.press_keys("Del")
    assert not app.selection.visible_event
    assert not app.lab.settings.events


@pytest.mark.parametrize(
    ("text", "name", "probability"),
    [("10+", "10–12", "1/6 ≈ 0.1667"), (">=10", "10–12", "1/6 ≈ 0.1667"), ("even", "even", "1/2 = 0.5")],
)
def test_typed_event_enters_no_roll(app, histogram, text, name, probability):
    app.click_button("Event…")
    app.type_keys(f"{text}\n")
    assert f"Event: {name}" in get_legend(histogram)
    assert histogram.event_bar.exact_label.text() == f"Exact: {probability}"
    assert not app.selection.teams
    app.click_button("✕")
    assert not histogram.event_bar.isVisible()
    assert not histogram.plot.spec.series[0].selected


@pytest.mark.parametrize(("text", "expected"), [("<4", {2, 3}), ("10+", {10, 11, 12}), ("2,12", {2, 12})])
def test_typing_on_the_focused_histogram_starts_an_event(app, histogram, text, expected):
    histogram.plot.setFocus()
    app.type_keys(f"{text}\n")
    assert app.selection.event_outcomes == expected
    assert not app.team_outcomes


def test_digits_after_a_drag_are_still_rolls(app, histogram):
    drag_over_bars(histogram, 5, 9)
    app.type_keys("10,")
    assert app.team_outcomes == [[10]]


def test_invalid_event_shows_its_error_and_no_stale_probability(app, histogram):
    type_event(app, "7")
    type_event(app, "13")
    assert "from 2 to 12" in histogram.event_bar.field.error_label.text()
    assert not histogram.event_bar.exact_label.text()


@pytest.mark.parametrize(("label", "is_counted"), [("At least", int.__ge__), ("At most", int.__le__)])
def test_histogram_and_exact_table_are_cumulative_together(app, histogram, label, is_counted):
    rolls = [4, 11, 12, 7, 7]
    app.type_keys("4,11,12,7,7,")
    panel = app.open_panel(PanelId.EXACT)
    click_button(panel, label)
    counts = [sum(is_counted(roll, limit) for roll in rolls) for limit in range(2, 13)]
    ways = [sum(WAYS[total] for total in WAYS if is_counted(total, limit)) for limit in range(2, 13)]
    bars, exact, *_ = histogram.plot.spec.series
    assert bars.y.tolist() == counts
    assert exact.y == pytest.approx(np.array(ways) * 5 / 36)
    headings, *rows = panel.table.get_clipboard_rows()
    assert headings[0] == label
    assert [(row[1], row[3], row[-1]) for row in rows] == [
        (way, Fraction(way, 36), count) for way, count in zip(ways, counts, strict=True)
    ]
    QTest.mouseClick(histogram.plot.viewport(), LEFT, pos=get_bar_position(histogram, 9))
    assert app.selection.event_outcomes == {total for total in WAYS if is_counted(total, 9)}
    assert (histogram.plot.spec.series[0].selected, panel.table.highlighted_rows) == ({9}, {7})


@pytest.mark.parametrize("text", ["d100 * d10 - 500", "product(2d6)", "100d6", "3d6!"])
def test_cumulative_bars_agree_with_the_event_that_they_select(app, histogram, text):
    app.select_experiment(ExpressionExperiment.from_text(text))
    app.press_keys("F7")
    app.wait_until_idle()
    for _ in range(2):
        app.press_keys("Ctrl+U")
        bars = histogram.plot.spec.series[0]
        index = np.flatnonzero(bars.y)[np.count_nonzero(bars.y) // 2]
        QTest.mouseClick(histogram.plot.viewport(), LEFT, pos=get_bar_position(histogram, bars.x[index]))
        assert np.isin(app.data_set.ordered_outcomes, [*app.selection.event_outcomes]).sum() == bars.y[index]


def test_running_proportion_of_real_rolls_and_its_band(app):
    app.type_keys("4,11,12,7,")
    type_event(app, "10+")
    click_button(app.window.workspace.running_mean, "Event")
    assert get_running_series(app, Line).y == pytest.approx([0, 1 / 2, 2 / 3, 2 / 4])
    band = get_running_series(app, Band)
    margins = 2 * np.sqrt(5 / 36 / band.x)
    assert band.high == pytest.approx(1 / 6 + margins)
    assert band.low == pytest.approx(np.maximum(1 / 6 - margins, 0))
    app.press_keys("Ctrl+G")
    assert get_running_series(app, Line).y[-1] == 8.5


def test_running_proportion_covers_trials_simulated_before_the_event_was_chosen(app):
    app.press_keys("F7")
    app.wait_until_idle()
    is_even = app.data_set.ordered_outcomes % 2 == 0
    app.press_keys("F8", "Ctrl+G")
    app.wait_until_idle()
    app.type_keys("even\n")
    wait_until(lambda: len(get_running_series(app, Line).x) > 100)
    line = get_running_series(app, Line)
    early_counts = line.x[line.x <= 1000].astype(int)
    assert line.y[: early_counts.size] == pytest.approx([is_even[:count].mean() for count in early_counts])
    assert (line.x[-1], line.y[-1]) == (101_000, app.data_set.counts[::2].sum() / 101_000)


def test_presenter_mode_shows_the_event_and_its_running_proportion(app, histogram):
    app.press_keys("F5", "Ctrl+G")
    app.type_keys("odd\n")
    assert histogram.event_bar.isVisible()
    assert app.window.workspace.running_mean.isVisible()
    app.press_keys("Ctrl+G")
    assert not app.window.workspace.running_mean.isVisible()


def test_bar_just_rolled_is_marked_briefly(app, histogram):
    app.type_keys("4,9,9,")
    assert get_latest_marks(histogram) == [(9, 2, "+1")]
    wait_until(lambda: not get_latest_marks(histogram), timeout_seconds=5)
    app.press_keys("Ctrl+Z", "F6")
    app.wait_until_idle()
    assert not get_latest_marks(histogram)
    app.press_keys("Ctrl+R")
    app.wait_until_idle()
    assert [mark[0] for mark in get_latest_marks(histogram)] == [app.data_set.ordered_outcomes[-1]]
