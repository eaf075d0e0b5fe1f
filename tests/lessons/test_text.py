from dicelab.lessons.text import insert_nonbreaking_spaces


def test_line_breaks_are_allowed_only_at_equals_signs_of_long_formulas():
    assert [*map(str.split, insert_nonbreaking_spaces("a = 6 or N − 1").split(" "))] == [
        ["a", "=", "6"],
        ["or"],
        ["N", "−", "1"],
    ]
    assert insert_nonbreaking_spaces("P(2) = 5/9 − 2/9 = 3/9").count(" ") == 4
