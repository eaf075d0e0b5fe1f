"""Catan payouts: a settlement earns one card for each adjacent token that shows the rolled sum."""

from collections.abc import Sequence
from fractions import Fraction

from dicelab.i18n import format_count, format_plural, gettext
from dicelab.lab.data_set import DataSet
from dicelab.lessons.figures import NumericText, TableFigure
from dicelab.lessons.sums.two_dice import COMBINATION_COUNT, DISTRIBUTION, TWO_DICE, count_combinations
from dicelab.presentation.formatting import format_decimal

TOKENS = tuple(total for total in TWO_DICE.support if total != 7)  # 7 moves the robber
NO_TOKEN = 0


def get_spot_name(index: int) -> str:
    # Translators: A location for a settlement in the game Catan.
    return gettext("Spot {letter}").format(letter="AB"[index])


def get_payout_probability(spot: Sequence[int]) -> Fraction:
    return DISTRIBUTION.get_probability(spot)


def get_expected_cards(spot: Sequence[int]) -> Fraction:
    """Return the expected number of cards per roll. A repeated token pays once per occurrence."""
    return Fraction(sum(map(count_combinations, spot)), COMBINATION_COUNT)


def build_comparison_table(spots: Sequence[Sequence[int]], rolls: DataSet | None = None) -> TableFigure:
    rows: list[tuple[str, ...]] = [
        (
            heading,
            *(
                NumericText(value, f"{value * COMBINATION_COUNT}/{COMBINATION_COUNT}")
                for value in map(measure, spots)
            ),
        )
        for heading, measure in (
            (gettext("Chance a roll pays"), get_payout_probability),
            (gettext("Cards per roll"), get_expected_cards),
        )
    ]
    if rolls:
        count = rolls.trial_count
        means = (get_expected_cards(spot) * count for spot in spots)
        totals = (sum(rolls.count_event([number]) for number in spot) for spot in spots)
        expected = (NumericText(mean, format_decimal(mean, 1)) for mean in means)
        observed = (NumericText(total, format_count(total)) for total in totals)
        rows += [
            (gettext("Cards expected"), *expected),
            (format_plural("Paid in {count} roll", "Paid in {count} rolls", count), *observed),
        ]
    return TableFigure(("", *map(get_spot_name, range(len(spots)))), rows)
