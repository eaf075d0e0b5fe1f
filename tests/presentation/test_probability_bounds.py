"""A probability is displayed as 0 or 1 only if it is exactly that."""

from fractions import Fraction

import numpy as np
import pytest

from dicelab.cli import main
from dicelab.experiments import create_experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.presentation.comparison import build_comparison_table
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.presentation.fairness_text import format_chi_square
from dicelab.presentation.formatting import (
    format_exact,
    format_exact_probability,
    format_expected_count,
    format_p_equation,
    format_probability,
)
from dicelab.presentation.report.worksheet_questions import build_questions
from dicelab.presentation.tables import build_exact_table
from dicelab.statistics.chi_square import run_chi_square_test


def test_a_probability_that_would_round_to_one_is_a_bound():
    values = 0.99994, Fraction("0.99995"), 1 - Fraction(1, 10**400), 1
    assert list(map(format_probability, values)) == ["0.9999", "> 0.9999", "> 0.9999", "1"]
    assert format_probability(0.99998, 6) == "0.999980"
    assert format_p_equation(0.99998) == "p > 0.9999"
    assert format_exact_probability(1 - Fraction(1, 6**6)) == "46655/46656 > 0.9999"
    assert format_exact_probability(1 - Fraction(1, 6**20)) == "> 0.9999"


def test_other_quantities_still_round_to_one():
    value = 1 - Fraction(1, 10**9)
    assert (format_exact(value), format_expected_count(value)) == ("1.0000", "1.000")


@pytest.mark.parametrize("mode", CumulativeMode)
@pytest.mark.parametrize("setup", [("sum", 10, 6, ""), ("tenzi-game", 200, 100, "keep")])
def test_only_the_row_of_all_outcomes_is_certain(setup, mode):
    experiment = create_experiment(*setup)
    exact = experiment.get_distribution()
    table = build_exact_table(DataSet.from_simulation(Simulation.create_empty(experiment, 1)), exact, mode)
    table = table.select_columns(["probability", "cumulative"])
    last_row = table.row_count - 1
    texts = {
        (row, text)
        for row in (*range(20), *range(last_row - 19, last_row + 1))
        for text in table.format_row(row)
        if text in ("0", "0.0000", "1", "1.0000")
    }
    certain_rows = [0] if mode is CumulativeMode.AT_LEAST else [last_row] * (not exact.is_unbounded)
    assert texts == {(row, "1") for row in certain_rows}


def test_a_truncated_tail_makes_no_comparison_certain():
    distributions = [ExpressionExperiment.from_text(text).get_distribution() for text in ("d6!", "d6 + 9000")]
    greater, _, less = build_comparison_table(distributions).format_rows()
    assert (greater[1:], less[1:]) == (["< 0.0001", "< 0.1%"], ["> 0.9999", "> 99.9%"])


def test_a_close_fit_with_many_bins_has_no_p_value_of_one():
    counts, probabilities = np.full(50, 10), np.full(50, 0.02)
    assert format_chi_square(run_chi_square_test(range(50), counts, probabilities)).endswith("p = 1")
    counts[:2] = 9, 11
    assert format_chi_square(run_chi_square_test(range(50), counts, probabilities)).endswith("p > 0.9999")


def test_a_worksheet_bounds_a_nearly_certain_streak():
    experiment = create_experiment("max", 100, 6, "")
    questions = build_questions(experiment, experiment.get_distribution(), 36, is_fair=True)
    assert any("p > 0.9999. Multiply 10 factors of p: > 0.9999." in each.answer for each in questions)


def test_the_terminal_bounds_cumulative_values_and_events(capsys):
    assert main(["exact", "sum", "--dice", "20", "--event", "21+"]) == 0
    output = capsys.readouterr().out
    assert "1.000000" not in output
    assert output.endswith(") > 0.999999\n")
