from fractions import Fraction

import pytest

from dicelab.experiments.sums import Sum
from dicelab.presentation.summary import build_summary_rows, format_mean_with_margin
from dicelab.statistics.descriptive import SampleStatistics


@pytest.mark.parametrize(
    ("count", "total", "total_of_squares", "expected"),
    [
        (36, 251, 1961, "6.97 ± 0.82"),
        (2, 14, 100, "7.0 ± 2.0"),
        (2, -2469, 234**2 + 2235**2, "−1,200 ± 2,000"),
        (404, 0, 404, "0.00 ± 0.10"),  # the margin is 0.0996
        (3, 21, 147, "7.000 ± 0.000"),
    ],
)
def test_mean_ends_at_second_digit_of_margin(count, total, total_of_squares, expected):
    assert format_mean_with_margin(SampleStatistics(count, total, total_of_squares, 0, 0)) == expected


def test_copied_mean_keeps_its_precision():
    statistics = SampleStatistics(36, 251, 1961, 2, 12)
    assert statistics.mean == Fraction(251, 36)
    rows = build_summary_rows(statistics, Sum(2, 6).get_distribution(), round_to_margin=False)
    assert rows[0].observed == "6.972 ± 0.818"
