"""The chart renderer, checked by the pixels that it draws."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from dicelab.gui.charts.view import ChartView
from dicelab.gui.widgets.theme import theme
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, Marker, Scale

ALERT = {"color": ColorRole.ALERT}
AXES = Axis("x", Scale.DISCRETE, limits=(0, 10)), Axis("y", limits=(0, 10))
# Each series, a data point that it covers, and one that it does not.
SERIES_CASES = [
    (charts.Bars([2, 5], [Fraction(3), 6], **ALERT), (5, 5.8), (2, 3.2)),
    (charts.Bars([5], [60], **ALERT), (5, 9.8), (5.35, 9.8)),
    (charts.Bars([5], [6], width=2, is_outlined=True, **ALERT), (4, 3), (5, 3)),
    (charts.Points([5], [6], has_stems=True, **ALERT), (5, 3), (5, 7)),
    (charts.Line([0, 10], [0, 10], width=4, **ALERT), (4, 4), (4, 5)),
    (charts.Band([0, 10], [1, 1], [2, 9], **ALERT), (9, 7), (1, 7)),
    (charts.Intervals([5], [2], [6], **ALERT), (5, 3), (3, 5)),
    (charts.Intervals([5], [2], [6], is_horizontal=True, **ALERT), (3, 5), (5, 3)),
    (charts.ReferenceLine(3, style=charts.LineStyle.SOLID, width=3, **ALERT), (7, 3), (3, 7)),
    (charts.Arrow(2, 8, 5, "label", **ALERT), (7.9, 5), (8.3, 5)),
    *[
        (charts.Points([5], [6], marker=marker, **ALERT), (5, 6), (5, 3))
        for marker in (Marker.CIRCLE, Marker.DIAMOND, Marker.SQUARE, Marker.TRIANGLE)
    ],
]


@pytest.fixture
def view(qtbot):
    view = ChartView()
    qtbot.addWidget(view)
    view.resize(600, 400)
    return view


def get_color(view, x, y):
    position = view.map_to_pixel(x, y)
    return view.grab().toImage().pixelColor(int(position.x()), int(position.y())).name()


@pytest.mark.parametrize(("series", "inside", "outside"), SERIES_CASES)
def test_series_is_drawn_at_its_coordinates(view, series, inside, outside):
    view.set_spec(ChartSpec([replace(series, name="Legend entry")], *AXES))
    assert get_color(view, *inside) == theme.colors.error
    assert get_color(view, *outside) != theme.colors.error


def test_reused_items_keep_nothing_of_the_previous_chart(view, qtbot):
    for series, *_ in SERIES_CASES:
        spec = ChartSpec([replace(series, name="Legend entry")], *AXES)
        new_view = ChartView()
        qtbot.addWidget(new_view)
        new_view.resize(view.size())
        for each in view, new_view:
            each.set_spec(spec)
        assert view.grab().toImage() == new_view.grab().toImage()


def test_cached_background_follows_the_axes(view):
    view.show()
    images = []
    for title in "first", "second", "first":
        view.set_spec(ChartSpec([charts.Bars([1], [1])], Axis(title)))
        images.append(view.grab().toImage())
    assert images[0] == images[2] != images[1]


def test_new_values_create_no_items(view):
    item_counts = set()
    for height in range(1, 9):
        view.set_spec(ChartSpec([charts.Bars([1, 2], [height, 3]), charts.Line([1, 2], [3, height])], *AXES))
        view.grab()
        item_counts.add(len(view.scene().items()))
    assert len(item_counts) == 1


def test_one_small_count_among_more_bars_than_pixels_is_visible(view):
    heights = np.zeros(10_000)
    heights[[10, 7_001]] = 10**6, 1
    view.set_spec(ChartSpec([charts.Bars(np.arange(heights.size), heights)]))
    image, base = view.grab().toImage(), view.map_to_pixel(7_001, 0).toPoint()
    colors = {image.pixelColor(base.x() + offset, base.y() - 1).name() for offset in range(-2, 3)}
    assert theme.colors.bar in colors


def test_log_axis_spaces_powers_of_ten_equally(view):
    view.set_spec(ChartSpec([charts.Line([1, 1000], [0, 1])], Axis(scale=Scale.LOG)))
    steps = np.diff([view.map_to_pixel(10**power, 0).x() for power in range(4)])
    assert steps == pytest.approx([steps[0]] * 3)
    assert view.map_to_data(view.map_to_pixel(50, 0.25)) == pytest.approx((50, 0.25))


@pytest.mark.parametrize("size", [(1, 1), (40, 30), (600, 400)])
@pytest.mark.parametrize("scale", Scale)
def test_empty_chart_has_a_plot_area_at_any_size(view, size, scale):
    view.resize(*size)
    view.set_spec(ChartSpec([charts.Line([], [], name="Empty")], Axis("x", scale), Axis("y", scale)))
    view.grab()
    assert view.get_plot_area().isValid()


def test_title_and_points_are_accessible(view):
    view.set_spec(ChartSpec([charts.Bars([2, 3], [Fraction(1, 4), 0.5], name="Exact")], title="Sums"))
    assert (view.accessibleName(), view.accessibleDescription()) == ("Sums", "Exact: 0.25 at 2, 0.5 at 3")
