"""The tray and the outcome grid, for the dice of an expression."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.presentation.chart_spec import Band, Intervals, Line


def roll_once(app):
    """Simulate one trial, and return the tray's last frame with the counted outcome."""
    app.type_keys(" ")
    app.wait_until_idle()
    app.window.workspace.tray.grab()
    return app.window.workspace.tray.frames[-1], app.selection.simulation.recent_outcomes[-1]


@pytest.mark.parametrize(
    "text", ["4d6dl1", "d4 + d{-5,0,70} + coin", "3d2!", "3d6rr<4", "[d8, d20, 2dF]kh2", "30 coins"]
)
def test_dice_that_are_not_dimmed_add_up_to_the_counted_outcome(app, tab, text):
    app.trigger_action("view.animate")
    tab.commit_expression(text)
    for _ in range(3):
        frame, outcome = roll_once(app)
        values = [die.faces[face - 1] for die, face in zip(frame.dice, frame.faces, strict=True)]
        assert (
            sum(value for index, value in enumerate(values) if index not in frame.dropped_indices) == outcome
        )
        assert frame.caption.endswith(str(outcome).replace("-", "−"))


def test_tray_describes_typed_values_and_dims_the_dropped_die(app, tab):
    tab.commit_expression("[coin, d{-2,9}, d6]dl1")
    app.press_keys("Ctrl+D")
    app.type_keys("1-25")
    tray = app.window.workspace.tray
    assert tray.accessibleDescription() == "Dice show H, −2 (dropped), 5. 1 + 5 = 6"


def test_grid_shows_every_pair_of_unlike_dice(app, tab):
    tab.commit_expression("dF * d4")
    app.click_button("Show grid")
    grid = tab.bar.grid_view
    QTest.mouseClick(grid, Qt.MouseButton.LeftButton, pos=grid.get_cell_rect(1, 4).center().toPoint())
    assert app.selection.event_outcomes == {-4}
    assert grid.accessibleDescription() == "Result −4\n(−1, 4)\n1 of 12 ways"
    frame, _ = roll_once(app)
    assert grid.latest_faces == frame.faces
    for text in "3d6", "2d6!":
        tab.commit_expression(text)
        assert not grid.isVisible()
        assert not tab.bar.grid_button.isVisible()


def test_no_line_or_band_covers_impossible_outcomes(app, tab):
    tab.commit_expression("product(3d6)")
    app.trigger_action("simulate.add_1000")
    app.wait_until_idle()
    series = app.window.workspace.histogram.plot.spec.series
    assert not any(isinstance(each, Line | Band) for each in series)
    (intervals,) = (each for each in series if isinstance(each, Intervals))
    assert list(intervals.positions) == list(app.selection.experiment.support)


def test_grid_replaces_the_tray_under_a_presented_histogram(app, tab):
    tab.select_gallery_entry("sicherman")
    app.click_button("Show grid")
    app.trigger_action("view.present")
    assert tab.bar.grid_view.isVisible()
    assert not app.window.workspace.tray.isVisible()
