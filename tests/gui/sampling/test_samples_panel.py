import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.tenzi import TenziGame
from dicelab.gui.state.selection import PanelId
from dicelab.lab.rolls import Rolls, Team
from dicelab.probability.dice_bias import DiceBias
from tests import support


class SamplesPage:
    def __init__(self, app):
        self.app = app
        app.press_keys("Alt+6")
        self.panel = app.panel
        self.wait_until_idle()

    @property
    def run(self):
        return self.panel.controller.run

    @property
    def series(self):
        """The named series of the visible chart of the statistic."""
        charts = self.panel.charts
        chart = charts.interval_chart if charts.interval_chart.isVisible() else charts.distribution_chart
        return {series.name: series for series in chart.spec.series}

    def wait_until_idle(self):
        self.app.wait_until_idle()
        support.wait_for_tasks(self.panel)

    def click_buttons(self, *labels):
        for label in labels:
            support.click_button(self.panel, label)
            self.wait_until_idle()

    def enter_size(self, size):
        self.panel.size_field.setFocus()
        self.panel.size_field.selectAll()
        self.app.type_keys(f"{size}\r")
        self.wait_until_idle()


@pytest.fixture
def page(app):
    return SamplesPage(app)


def test_one_statistic_falls_into_the_histogram(page):
    page.click_buttons("Draw 1")
    mean, animation = page.run.latest_outcomes.mean(), page.panel.charts.animation
    assert page.panel.charts.sample_chart.spec.series[0].y.sum() == 36
    animation.setCurrentTime(animation.duration() // 2)
    assert not len(page.series["Samples"].y)
    assert page.series["Latest"].y[0] > 1
    animation.setCurrentTime(animation.duration())
    assert (page.series["Latest"].x, page.series["Latest"].y) == (pytest.approx([mean]), pytest.approx([1]))
    assert page.series["Samples"].y.tolist() == [1]


def test_samples_change_neither_the_teams_nor_the_simulation(page):
    page.click_buttons("+1,000", "+100")
    page.app.type_keys(" ")
    page.wait_until_idle()
    assert page.panel.count_label.text() == "1,101 samples of 36 rolls"
    assert (page.app.selection.simulation.trial_count, page.app.team_outcomes) == (0, [])
    page.click_buttons("Clear")
    assert page.run.sample_count == 0


def test_sample_size_redraws_the_exact_curve(page):
    page.click_buttons("+100")
    page.enter_size(1)
    assert page.series["Exact"].y * 36 == pytest.approx([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
    page.enter_size(20_000)
    assert page.app.notices == ["The sample size must be from 1 to 10000."]
    page.enter_size(100)
    QTest.keyClick(page.panel.normal_box, Qt.Key.Key_Space)
    assert "σ/√N = 0.242" in page.series
    assert max(page.series["Normal"].y) == pytest.approx(max(page.series["Exact"].y), rel=0.01)


def test_other_statistics_describe_the_same_samples(page):
    page.enter_size(5)
    page.click_buttons("+100,000")
    latest_outcomes = page.run.latest_outcomes
    page.click_buttons("Variance")
    means = [page.series[name].value for name in ("Mean, N − 1", "Mean, N", "Exact")]
    assert means == pytest.approx([35 / 6, 14 / 3, 35 / 6], rel=0.01)
    page.click_buttons("Count")
    assert page.series["Exact"].y[0] == pytest.approx(100_000 * (5 / 6) ** 5)
    page.panel.event_field.setFocus()
    page.panel.event_field.selectAll()
    page.app.type_keys("even\r")
    page.wait_until_idle()
    assert page.series["Exact"].y[0] == pytest.approx(100_000 / 32)
    assert np.array_equal(page.run.latest_outcomes, latest_outcomes)


def test_intervals_mark_their_misses(page):
    page.enter_size(5)
    page.click_buttons("Intervals", "+100,000")
    hits, misses = page.panel.charts.interval_chart.spec.series[:2]
    assert len(hits.positions) + len(misses.positions) == 100
    assert ((misses.low > 7) | (misses.high < 7)).all()
    assert ((hits.low < 7.001) & (hits.high > 6.999)).all()
    assert f"Misses: {len(misses.positions)} of 100" in page.series
    assert "of 100,000 intervals: 87." in page.panel.coverage_label.text()
    QTest.keyClick(page.panel.method_box, Qt.Key.Key_End)
    assert "of 100,000 intervals: 98." in page.panel.coverage_label.text()


def test_teams_of_the_sample_size_are_marked(page):
    experiment = page.app.selection.experiment
    outcomes = {"Owls": [6, 7] * 18, "Lynx": [12] * 36, "Late": [7] * 35}
    teams = tuple(Team(name, Rolls.from_arrays(experiment, values)) for name, values in outcomes.items())
    page.app.lab.edit_teams(lambda editor: editor.set_rosters({experiment: teams}))
    marks = page.series["2 teams"]
    assert dict(zip(marks.labels, marks.x, strict=True)) == {"Owls": 6.5, "Lynx": 12}
    assert page.panel.charts.distribution_chart.spec.x_axis.limits[1] > 12
    page.app.lab.update_settings(self_check_enabled=True)
    assert "2 teams" not in page.series


def test_hidden_exact_values_stay_hidden(page):
    page.click_buttons("+100")
    page.app.trigger_action("view.hide_exact")
    for label in "Mean", "Variance", "Count", "Intervals":
        page.click_buttons(label)
        assert "Exact" not in page.series
        assert [row[2] for row in page.panel.table.get_clipboard_rows()[1:]] == ["?", "?"]
    assert not page.panel.coverage_label.isVisible()


@pytest.mark.parametrize(
    ("bias", "exact_mean"), [(DiceBias((1, 1, 1, 1, 1, 3)), 8.25), (DiceBias(mystery_seed=2), 7)]
)
def test_exact_curve_follows_only_a_visible_bias(page, bias, exact_mean):
    page.app.context.simulator.restart_simulation(bias=bias)
    page.wait_until_idle()
    page.enter_size(10_000)
    page.click_buttons("+100")
    exact = page.series["Exact"]
    assert np.average(exact.x, weights=exact.y) == pytest.approx(exact_mean, abs=0.001)
    assert abs(page.run.statistic_mean - 7) > 0.1
    assert page.series["Samples"].y.sum() == 100


def test_presenter_keys_draw_samples(page):
    page.app.trigger_action("view.present")
    page.app.press_keys("PgDown", "PgUp")
    page.wait_until_idle()
    assert page.run.sample_count == 1_001


def test_closing_the_panel_stops_a_long_run(page):
    page.enter_size(10_000)
    support.click_button(page.panel, "+100,000")
    page.app.open_panel(PanelId.EXACT)
    page.wait_until_idle()
    assert page.run.sample_count < 100_000


@pytest.mark.parametrize("text", ["", "0 * d6 + 3", "product(3d6) - 50", "d6^10 + d8", "until(d6 = 6)"])
def test_every_view_paints_for_any_experiment(page, text):
    page.app.select_experiment(ExpressionExperiment.from_text(text) if text else TenziGame(10))
    page.panel.normal_box.setChecked(True)
    for size in 1, 2:
        page.enter_size(size)
        for label in "Variance", "Count", "Intervals", "Mean":
            page.click_buttons(label)
            page.panel.charts.grab()
            page.click_buttons("+100")
        assert page.run.histogram.weights.sum() == 400


def test_latest_sample_yields_to_the_distribution_where_both_would_be_illegible(app):
    app.press_keys("Ctrl+4")
    charts = SamplesPage(app).panel.charts
    assert charts.sample_chart.isVisible()
    app.press_keys(*["Ctrl+="] * 5)
    support.wait_until(lambda: not charts.sample_chart.isVisible(), timeout_seconds=5)
    assert charts.distribution_chart.isVisible()
    app.press_keys(*["Ctrl+-"] * 5)
    support.wait_until(charts.sample_chart.isVisible, timeout_seconds=5)
