from collections import Counter

import pytest

from dicelab import limits
from dicelab.errors import InputError
from dicelab.presentation.dice_text import get_weight_presets
from dicelab.probability.dice_bias import NO_BIAS, DiceBias, parse_weights, validate_weights
from dicelab.probability.die import Die


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("1,1,3", (1, 1, 3)),
        (" 2; 2  6 ", (1, 1, 3)),
        ("0.1, .2, 0.7", (1, 2, 7)),
        ("1/3 1/6 1/2", (2, 1, 3)),
        ("0,0,5", (0, 0, 1)),
    ],
)
def test_weights_are_reduced_to_smallest_integers(text, weights):
    assert parse_weights(text, 3) == weights


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "need 3 weights, not 0"),
        ("1,1,1,1", "need 3 weights, not 4"),
        ("0,0,0", "at least one must be above 0"),
        ("1,1,999999", "1,000,000 at most"),
        *(
            (f"1,1,{invalid_weight}", "is not a weight")
            for invalid_weight in ("-1", "nan", "inf", "1e999", "1/0", "x", "²", "9" * 5000)
        ),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_weights_are_rejected(text, message):
    with pytest.raises(InputError, match=message):
        parse_weights(text, 3)


def test_presets_are_loaded_and_allowed_for_any_die():
    for side_count in limits.SIDE_COUNT_RANGE:
        assert all(
            len(set(validate_weights(weights, side_count))) > 1
            for weights in get_weight_presets(Die.from_side_count(side_count)).values()
        )


def test_fair_dice_have_no_weights_to_show():
    assert NO_BIAS.get_true_weights(3) == (1, 1, 1)
    assert NO_BIAS.get_visible_weights(3) == DiceBias((1, 1, 1)).get_visible_weights(3) == ()
    assert DiceBias((1, 1, 3)).get_visible_weights(3) == (1, 1, 3)


def test_half_of_all_mysteries_are_fair_and_any_face_may_be_heavy():
    weight_counts = Counter(
        DiceBias(mystery_seed=mystery_seed).get_true_weights(6) for mystery_seed in range(1, 1201)
    )
    assert 540 < weight_counts.pop((1,) * 6) < 660
    assert sorted(weights.index(2) for weights in weight_counts) == [0, 1, 2, 3, 4, 5]


def test_a_mystery_shows_its_weights_only_once_revealed():
    assert DiceBias.create_mystery(1).is_hidden
    assert DiceBias.create_mystery(1) == DiceBias.create_mystery(1) != DiceBias.create_mystery(2)
    assert DiceBias(mystery_seed=2).get_visible_weights(6) == ()
    assert DiceBias(mystery_seed=2, is_revealed=True).get_visible_weights(6) == (1, 1, 1, 1, 1, 2)
