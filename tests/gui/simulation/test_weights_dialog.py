import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dicelab.experiments import create_experiment
from dicelab.gui.simulation.weights_dialog import edit_weights
from tests.support import click_button


def run_dialog(window, operate_dialog, side_count=6, last_key=Qt.Key.Key_Return):
    """Open the dialog on fair dice, call `operate_dialog` with it, press `last_key` and return the result."""

    def drive_dialog():
        dialog = QApplication.activeModalWidget()
        try:
            operate_dialog(dialog)
            QTest.keyClick(dialog.focusWidget(), last_key)
        finally:
            if dialog.isVisible():
                dialog.reject()

    QTimer.singleShot(0, drive_dialog)
    return edit_weights(window, create_experiment("sum", 2, side_count), ())


def replace_text(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)


@pytest.mark.parametrize("side_count", [2, 6, 100])
def test_preset_button_sets_weights(window, side_count):
    assert run_dialog(window, lambda dialog: click_button(dialog, f"Heavy {side_count}"), side_count) == (
        *[1] * (side_count - 1),
        3,
    )


def test_each_face_shows_its_probability(window):
    def operate_dialog(dialog):
        replace_text(dialog.face_rows[5].weight_field, "3")
        assert [face.probability_label.text() for face in dialog.face_rows[4:]] == [
            "1/8 = 0.125",
            "3/8 = 0.375",
        ]
        assert dialog.weights_field.text() == "1, 1, 1, 1, 1, 3"

    assert run_dialog(window, operate_dialog) == (1, 1, 1, 1, 1, 3)


def test_typed_decimals_become_whole_weights(window):
    def operate_dialog(dialog):
        replace_text(dialog.weights_field, "0.5 0.25 1/4")
        assert [face.weight_field.value() for face in dialog.face_rows] == [2, 1, 1]

    assert run_dialog(window, operate_dialog, 3) == (2, 1, 1)


@pytest.mark.parametrize("text", ["0 0", "1", "1 2 3", "1 -1", "1 9999999"])
def test_invalid_weights_show_an_error_and_cannot_be_accepted(window, text):
    def operate_dialog(dialog):
        replace_text(dialog.weights_field, text)
        QTest.keyClick(dialog.weights_field, Qt.Key.Key_Return)
        assert dialog.isVisible()
        assert dialog.error_label.text()

    assert run_dialog(window, operate_dialog, 2) is None


def test_escape_changes_nothing(window):
    assert (
        run_dialog(window, lambda dialog: click_button(dialog, "Rising"), last_key=Qt.Key.Key_Escape) is None
    )
