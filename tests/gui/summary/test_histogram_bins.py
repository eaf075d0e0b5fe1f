from PySide6.QtCore import Qt

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.gui.summary.histogram import HistogramView


def show_histogram(app, text):
    app.select_experiment(ExpressionExperiment.from_text(text))
    app.selection.select_event([])
    return app.window.findChild(HistogramView)


def test_arrow_keys_skip_impossible_outcomes(app, qtbot):
    view = show_histogram(app, "product(2d6)")
    for key in Qt.Key.Key_End, Qt.Key.Key_Left, Qt.Key.Key_Return:
        qtbot.keyClick(view, key)
    assert app.selection.event_outcomes == {30}


def test_click_selects_every_outcome_of_a_bin(app, qtbot):
    view = show_histogram(app, "d100 * d10 - 500")
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.map_to_pixel(-395.5, 0.001).toPoint()
    )
    products = {first * second - 500 for first in range(1, 101) for second in range(1, 11)}
    assert app.selection.event_outcomes == products & set(range(-400, -390))
    assert "−400 to −392" in view.describe_outcome(-400)
