import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dicelab.cli.summary import format_summary
from dicelab.experiments.sums import Sum
from dicelab.experiments.tenzi import TenziGame
from dicelab.gui.state.selection import PanelId
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_comparison import assess_fairness
from dicelab.presentation.report.verdict import build_verdict_section
from dicelab.probability.dice_bias import DiceBias
from tests.gui.shell.test_layout import get_scrolling_widgets
from tests.support import wait_for_tasks

IDEAL_SUMS = [first + second for first in range(1, 7) for second in range(1, 7)]


def open_question(app):
    panel = app.open_panel(PanelId.FAIRNESS)
    app.click_button("How many?")
    wait_for_tasks(panel.question)
    return panel.question


def get_required_count(question):
    wait_for_tasks(question)
    return int(re.match(r"About ([\d,]+) rolls", question.answer_label.text())[1].replace(",", ""))


def select_one_of_twelve_teams(app, sums=IDEAL_SUMS):
    teams = tuple(Team(f"Team {number}", Rolls.from_arrays(Sum(2), sums)) for number in range(12))
    app.lab.edit_teams(lambda editor: editor.set_rosters({Sum(2): teams}))
    app.selection.select_team(app.selection.teams[0].id)


def test_loaded_simulated_dice_are_the_default(app):
    app.select_experiment(Sum(1))
    app.context.simulator.restart_simulation(bias=DiceBias((1, 1, 1, 1, 1, 2)))
    app.wait_until_idle()
    question = open_question(app)
    assert get_required_count(question) == pytest.approx(142, abs=3)
    assert question.chart.isVisible()


def test_real_rolls_offer_the_presets(app):
    select_one_of_twelve_teams(app)
    question = open_question(app)
    assert question.dice_box.currentText() == "Heavy 6"
    assert re.search(r"times sooner.*36 rolls so far, the power is 1[89]%", question.detail_label.text())
    assert "among 12 teams" in question.note_label.text()
    heavy_count = get_required_count(question)
    question.dice_box.setCurrentIndex(1)
    QTest.keyClick(question.dice_box, Qt.Key.Key_Down)
    assert get_required_count(question) > 30 * heavy_count


def test_dice_that_cannot_be_loaded_are_explained(app):
    app.select_experiment(TenziGame(10))
    question = open_question(app)
    assert "fair dice only" in question.answer_label.text()
    assert not question.chart.isVisible()


def test_no_sign_verdict_names_a_missed_bias_everywhere(app):
    select_one_of_twelve_teams(app)
    panel = app.open_panel(PanelId.FAIRNESS)
    wait_for_tasks(panel)
    sentence = re.search(
        r"Dice whose 6 is 3 times .* only 1[89]% .* 36 rolls\.", panel.verdict_box.sentence.text()
    )
    assert sentence[0] in " ".join(format_summary(app.data_set, app.selection.teams).split())
    section = build_verdict_section(assess_fairness(app.data_set, app.selection.teams), frozenset({7}))
    assert sentence[0] in repr(section)


def test_each_question_fits_under_the_missed_bias(app):
    select_one_of_twelve_teams(app, [*IDEAL_SUMS[:30], *[4] * 6])
    panel = app.open_panel(PanelId.FAIRNESS)
    for button in panel.question_control.buttons:
        app.click_button(button.text())
        wait_for_tasks(panel)
        assert not get_scrolling_widgets(app), button.text()
