from fractions import Fraction

from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.lessons.sums import catan
from dicelab.lessons.sums.two_dice import TWO_DICE, count_combinations


def test_tokens_have_the_dots_printed_in_the_game():
    dots = {token: count_combinations(token) for token in catan.TOKENS}
    assert dots == {2: 1, 3: 2, 4: 3, 5: 4, 6: 5, 8: 5, 9: 4, 10: 3, 11: 2, 12: 1}


def test_repeated_token_doubles_cards_but_not_payout_probability():
    assert catan.get_payout_probability((5, 5, 8)) == Fraction(9, 36)
    assert catan.get_expected_cards((5, 5, 8)) == Fraction(13, 36)


def test_comparison_table_lists_expected_and_observed_payouts():
    rolls = DataSet.from_team(Team("A", Rolls.from_rolls(TWO_DICE, map(Roll, [5, 7, 8, 5, 12, 4]))))
    table = catan.build_comparison_table([(5, 5, 8), (12, catan.NO_TOKEN, catan.NO_TOKEN)], rolls)
    assert [row[1:] for row in table.rows] == [
        ("9/36", "1/36"),
        ("13/36", "1/36"),
        ("2.2", "0.2"),
        ("5", "1"),
    ]
