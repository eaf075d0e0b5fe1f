from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from dicelab.gui.charts.export import copy_plot, save_plot
from dicelab.gui.charts.view import ChartView
from dicelab.gui.widgets.theme import LIGHT_COLORS
from dicelab.presentation.chart_spec import Axis, Band, Bars, ChartSpec, ColorRole, Line, Marker
from tests.support import wait_for_tasks, wait_until

RED = QColor(LIGHT_COLORS.error)


def create_red_chart():
    view = ChartView("A & <b>")
    series = Bars([1], [1], color=ColorRole.ALERT), Line([1], [1], marker=Marker.CIRCLE)
    view.set_spec(ChartSpec(series, Axis("Sum")))
    return view


class RedWidget(QWidget):
    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.fillRect(100, 50, 200, 200, RED)
            painter.drawText(10, 20, "Sum")


@pytest.fixture(params=[create_red_chart, RedWidget])
def plot(request, qtbot, profile):
    qtbot.addWidget(widget := request.param())
    widget.resize(400, 300)
    with qtbot.waitExposed(widget):
        widget.show()
    return widget


def save_to_path(plot, monkeypatch, path, file_filter):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), file_filter))
    save_plot(plot, plot)


def assert_shows_the_plot(image):
    assert (image.width(), image.height()) == (800, 600)
    assert image.pixelColor(400, 300) == RED
    assert image.pixelColor(1, 598) == QColor("white")


def test_a_plot_is_copied_at_twice_its_size(plot):
    copy_plot(plot)
    assert_shows_the_plot(QGuiApplication.clipboard().image())
    QGuiApplication.clipboard().clear()


def test_a_plot_is_saved_as_png(plot, monkeypatch, tmp_path):
    save_to_path(plot, monkeypatch, tmp_path / "plot", "PNG picture (*.png)")
    assert_shows_the_plot(QImage(str(tmp_path / "plot.png")))


def test_a_plot_is_saved_as_shapes_and_text(plot, monkeypatch, tmp_path):
    save_to_path(plot, monkeypatch, tmp_path / "plot", "SVG drawing (*.svg)")
    drawing = ElementTree.parse(tmp_path / "plot.svg")
    assert not drawing.findall(".//{*}image")
    assert "Sum" in [text.text for text in drawing.findall(".//{*}text")]
    image = QImage(800, 600, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(tmp_path / "plot.svg")).render(painter)
    assert_shows_the_plot(image)


def test_the_bar_under_the_pointer_is_not_marked_in_the_copy(app):
    plot, clipboard = app.window.workspace.histogram.plot, QGuiApplication.clipboard()
    app.trigger_action("edit.copy_histogram")
    unhighlighted, on_screen = clipboard.image(), plot.grab().toImage()
    QTest.mouseMove(plot.viewport(), plot.rect().center())
    assert plot.grab().toImage() != on_screen
    app.trigger_action("edit.copy_histogram")
    assert clipboard.image() == unhighlighted
    clipboard.clear()


def test_a_write_error_is_reported(plot, monkeypatch, tmp_path):
    save_to_path(plot, monkeypatch, tmp_path / "gone" / "plot.png", "")
    assert "folder does not exist" in plot.findChild(QMessageBox).text()


@pytest.mark.parametrize(("panel", "title"), [("histogram", "Histogram"), ("running_mean", "Running mean")])
def test_saved_plot_names_its_experiment_and_data_set(app, monkeypatch, tmp_path, panel, title):
    app.trigger_action("topic.sums")
    app.type_keys("4,6,12,")
    texts = export_texts(getattr(app.window.workspace, panel).plot, monkeypatch, tmp_path)
    assert texts[:2] == [title, "Sum of 2 dice: Team A, N = 3"]


def export_texts(plot, monkeypatch, tmp_path):
    save_to_path(plot, monkeypatch, tmp_path / "plot.svg", "")
    return [text.text for text in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")]


@pytest.mark.parametrize(("keys", "mark"), [("", "Press Space to roll, or type a real roll"), ("4,", "+1")])
def test_saved_histogram_omits_marks_for_the_screen(app, monkeypatch, tmp_path, keys, mark):
    plot = app.window.workspace.histogram.plot
    app.type_keys(keys)
    assert mark in repr(plot.spec)
    assert mark not in export_texts(plot, monkeypatch, tmp_path)


def test_saved_fairness_charts_name_their_dice_and_event(app, monkeypatch, tmp_path):
    app.type_keys("4,6,12,")
    app.press_keys("Alt+3")
    app.click_button("Close enough?")
    app.click_button("Plot against N")
    assert export_texts(app.panel.figure, monkeypatch, tmp_path)[:2] == [
        "How often fair dice fail each rule",
        "Sum of 2 dice: Team A, N = 3 · Event: 7",
    ]
    app.click_button("How many?")
    wait_for_tasks(app.panel.question)
    texts = export_texts(app.panel.figure, monkeypatch, tmp_path)
    assert texts[0] == "Sum of 2 dice · Heavy 6"
    assert texts.count("The chance of catching the loaded dice") == 1


def test_saved_comparison_names_each_expression(app, monkeypatch, tmp_path):
    app.press_keys("Ctrl+4", "Alt+7")
    app.panel.field.setFocus()
    app.type_keys("max(d6, d8) + min(d4, d10) - 1\n")
    wait_until(lambda: app.context.visible_comparisons)
    texts = export_texts(app.window.workspace.histogram.plot, monkeypatch, tmp_path)
    assert texts[2].endswith("B  max(d6, d8) + min(d4, d10) - 1")


def test_saved_lesson_chart_names_its_step(app, monkeypatch, tmp_path):
    app.press_keys("Ctrl+L")
    lesson = app.panel
    while not (charts := [each for each in lesson.figure_stack.views if isinstance(each, ChartView)]):
        app.press_keys("PgDown")
        app.wait_until_idle()
        wait_for_tasks(lesson)
        assert not lesson.state.is_last
    assert lesson.state.step.title in export_texts(charts[0], monkeypatch, tmp_path)[:2]


def test_whiskers_wait_for_ten_trials_and_can_be_hidden(app):
    app.type_keys("4,6,12," * 3)
    assert not any(isinstance(each, Band) for each in app.window.workspace.histogram.plot.spec.series)
    app.type_keys("7,")
    for expected in False, True:
        app.trigger_action("view.whiskers")
        assert (
            any(isinstance(each, Band) for each in app.window.workspace.histogram.plot.spec.series)
            is expected
        )
