"""Exact distributions compared with that of the selected experiment, which has the letter A."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from dicelab.i18n import gettext, pgettext
from dicelab.presentation.chart_spec import ColorRole, Marker
from dicelab.presentation.formatting import (
    format_exact,
    format_exact_probability,
    format_number,
    format_percent,
)
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.probability.distribution import Distribution


class ComparisonStyle(NamedTuple):
    letter: str
    symbol: str  # the marker, as text
    marker: Marker
    color: ColorRole


COMPARISON_STYLES = (
    ComparisonStyle("A", "●", Marker.CIRCLE, ColorRole.EXACT),
    ComparisonStyle("B", "■", Marker.SQUARE, ColorRole.SUCCESS),
    ComparisonStyle("C", "▲", Marker.TRIANGLE, ColorRole.LOADED),
    ComparisonStyle("D", "×", Marker.CROSS, ColorRole.TEXT),
    ComparisonStyle("E", "○", Marker.HOLLOW_CIRCLE, ColorRole.MUTED),
)


def describe_moments(distribution: Distribution) -> str:
    # Translators: The expected value and the standard deviation of an exact distribution.
    return gettext("Mean {mean}, std deviation {deviation}").format(
        mean=format_exact(distribution.mean, 3, rounded=distribution.is_approximate),
        deviation=format_number(distribution.standard_deviation),
    )


def build_comparison_table(distributions: Sequence[Distribution]) -> TableSpec:
    """Return P(X > Y), P(X = Y) and P(X < Y) for every pair. This can be slow on wide supports."""
    rows = [
        (f"P({first_style.letter} {operator} {second_style.letter})", probability, is_rounded)
        for (first, first_style), (second, second_style) in combinations(
            zip(distributions, COMPARISON_STYLES, strict=False), 2
        )
        for is_rounded in [first.is_approximate or second.is_approximate]
        for operator, probability in zip(">=<", first.compare_with(second), strict=True)
    ]
    return TableSpec(
        [
            ColumnSpec("event", gettext("Event"), lambda index: rows[index][0], str, is_text=True),
            ColumnSpec(
                "probability",
                gettext("Probability"),
                lambda index: format_exact_probability(rows[index][1], rounded=rows[index][2]),
                str,
            ),
            ColumnSpec(
                "percent",
                pgettext("heading of percentages", "Chance"),
                lambda index: format_percent(rows[index][1], rounded=rows[index][2]),
                str,
            ),
        ],
        len(rows),
    )
