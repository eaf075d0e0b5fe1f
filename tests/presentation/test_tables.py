from fractions import Fraction

from dicelab.experiments import create_experiment
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Rolls, Team
from dicelab.presentation.tables import (
    build_deviation_table,
    build_exact_table,
    build_grouped_deviation_table,
)


def create_data_set(outcomes, *arguments):
    return DataSet.from_team(Team("A", Rolls.from_arrays(create_experiment(*arguments), outcomes)))


def test_exact_table_has_display_text_and_raw_values():
    data = create_data_set([4, 4, 12], "sum")
    table = build_exact_table(data, data.fair_distribution)
    assert table.row_count == 11
    assert table.format_row(2) == ["4", "3", "1/12", "0.0833", "0.1667", "0.250", "2"]
    rows = table.select_columns(["observed", "probability"]).get_value_rows()
    assert (rows[0], rows[3]) == (["Observed", "Decimal"], [2, Fraction(1, 12)])


def test_long_weights_are_abbreviated_only_in_display_text():
    data = create_data_set([], "sum", 40)
    table = build_exact_table(data, data.fair_distribution).select_columns(["ways", "fraction"])
    assert table.format_row(100) == ["4.92e29", "…"]
    assert sum(row[0] for row in table.get_value_rows()[1:]) == 6**40


def test_unbounded_exact_table_omits_weights_and_reaches_every_observed_outcome():
    data = create_data_set([9000], "tenzi-game")
    table = build_exact_table(data, data.fair_distribution).select_columns(["outcome", "ways", "observed"])
    assert table.format_row(table.row_count - 1) == ["9,000", "1"]


def test_deviation_tables():
    data = create_data_set([4, 12, 4], "sum")
    assert build_deviation_table(data).format_row(1) == ["2", "12", "+5.333", "28.444"]
    grouped_rows = build_grouped_deviation_table(data).format_rows()
    assert grouped_rows == [["4", "2", "−2.667", "14.222"], ["12", "1", "+5.333", "28.444"]]
