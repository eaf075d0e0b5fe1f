from collections import Counter
from concurrent.futures import CancelledError
from fractions import Fraction
from itertools import count, product
from math import prod
from random import Random

import icepool
import pytest
from icepool import d

from dicelab.expressions.expression import Expression
from dicelab.probability.polynomials import multiply_polynomials
from tests.expressions.expression_support import (
    REDUCTIONS,
    compute_probabilities,
    generate_sample,
    list_brute_force_outcomes,
    normalize_weights,
)


def compute_moments(text):
    probabilities = compute_probabilities(text)
    mean = sum(outcome * probability for outcome, probability in probabilities.items())
    return mean, sum(outcome**2 * probability for outcome, probability in probabilities.items()) - mean**2


@pytest.mark.parametrize("seed", range(8))
def test_random_expressions_equal_brute_force(seed):
    random = Random(seed)
    for _ in range(40):
        sample = generate_sample(random)
        expected = normalize_weights(Counter(list_brute_force_outcomes(sample)))
        assert compute_probabilities(sample.text) == expected, sample.text


@pytest.mark.parametrize("seed", range(40))
def test_random_large_pools_equal_icepool(seed):
    random = Random(seed)
    kinds = {
        "d6": d(6),
        "d10": d(10),
        "d{1,1,4,9,10}": icepool.Die([1, 1, 4, 9, 10]),
        "d8ro<3": d(8).reroll([1, 2], depth=1),
        "d6rr2": d(6).reroll([2], depth="inf"),
    }
    counts = {kind: random.randint(3, 8) for kind in random.sample(list(kinds), random.randint(1, 2))}
    text = "[" + ", ".join(f"{size}{kind}" for kind, size in counts.items()) + "]"
    pool = icepool.Pool([kinds[kind] for kind, size in counts.items() for _ in range(size)])
    cases = [
        (text, pool.sum),
        (f"{text}kh3", pool.highest(3).sum),
        (f"{text}dh1", pool[:-1].sum),
        (f"{text}dl1dh1", pool[1:-1].sum),
        (f"nth_lowest({text}, 2)", pool[1:2].sum),
        (f"count({text} >= 4)", pool.keep_outcomes(lambda outcome: outcome >= 4).size),
        (f"distinct({text})", pool.unique().size),
        (f"straight({text})", pool.largest_straight),
        (f"matches({text})", pool.largest_count),
    ]
    for expression_text, compute_expected in random.sample(cases, 4):
        assert compute_probabilities(expression_text) == normalize_weights(compute_expected()), (
            expression_text
        )


@pytest.mark.parametrize(
    ("text", "compute_expected"),
    [
        ("14d12kh6", lambda: d(12).highest(14, 6)),
        ("[4d4, 4d8, 3d10]kl7", lambda: icepool.d_pool({4: 4, 8: 4, 10: 3}).lowest(7).sum()),
        ("[4d4, 4d8, 3d10]kh5", lambda: icepool.d_pool({4: 4, 8: 4, 10: 3}).highest(5).sum()),
        ("matches([10d6, 10d8])", lambda: icepool.d_pool({6: 10, 8: 10}).largest_count()),
        (
            "matches([4d{-1,2,2,9}, 3d6, 4d10])",
            lambda: icepool.Pool({icepool.Die([-1, 2, 2, 9]): 4, d(6): 3, d(10): 4}).largest_count(),
        ),
        ("count(20d20 > d20)", lambda: d(20).map(lambda threshold: 20 @ (d(20) > threshold))),
        (
            "count([9d6, 8d10] <= 2d8 - 4)",
            lambda: (2 @ d(8) - 4).map(lambda threshold: 9 @ (d(6) <= threshold) + 8 @ (d(10) <= threshold)),
        ),
        ("14d12kl9", lambda: d(12).lowest(14, 9)),
        ("30d6 + 10d20 - 8d12", lambda: 30 @ d(6) + 10 @ d(20) - 8 @ d(12)),
        ("25d6 > 9d20", lambda: 25 @ d(6) > 9 @ d(20)),
        ("repeat(5, d20 * d10)", lambda: 5 @ (d(20) * d(10))),
        ("let a = 30d6; a * a - d20 - d20", lambda: (30 @ d(6)) ** 2 - 2 @ d(20)),
        ("let a = 25d4; max(a) - min(a)", lambda: d(4).pool(25)[-1, ..., 1].sum()),
        ("let a = 12d20; max(a) - min(a)", lambda: d(20).pool(12)[-1, ..., 1].sum()),
        ("let a = 12d20; a - max(a) - min(a)", lambda: d(20).pool(12)[1:-1].sum()),
        (
            "let a = 30d10; count(a >= 8) - count(a in {1})",
            lambda: 30 @ icepool.Die({-1: 1, 0: 6, 1: 3}),
        ),
        (
            "let a = 40d{-4,-1,0,2,2,7}; sum(a) + 5 * count(a < 0)",
            lambda: 40 @ icepool.Die([1, 4, 0, 2, 2, 7]),
        ),
    ],
)
def test_large_expressions_equal_icepool(text, compute_expected):
    assert compute_probabilities(text) == normalize_weights(compute_expected())


@pytest.mark.parametrize(
    ("text", "mean", "variance"),
    [
        ("abs(d6 - d6)", "35/18", "665/324"),
        ("product(2d6)", "49/4", "11515/144"),
        ("4d6dl1", "15869/1296", "13612487/1679616"),
        ("2d20kh + 5", "753/40", "35511/1600"),
        ("2d6ro<3", "25/3", "73/18"),
        ("d6rr1", "4", "2"),
        ("let n = count(3d6 = 6); if n = 0 then -1 else n", "-17/216", "57815/46656"),
    ],
)
def test_bounded_moments_are_exact(text, mean, variance):
    assert compute_moments(text) == (Fraction(mean), Fraction(variance))


@pytest.mark.parametrize(
    ("text", "mean", "variance"),
    [
        ("d6!", 4.2, 10.64),
        ("20d6! - d6!", 19 * 4.2, 21 * 10.64),
        ("until(d6 = 6)", 6, 30),
        ("count(5d6! > d{0,5})", 35 / 12, 75 / 16),
        ("until(d6)", 1, 0),
        ("collect(d6)", 14.7, 38.99),
        ("collect(d{1,1,2})", 3.5, 4.75),
        ("d{-1,0}!", -1, 0),
    ],
)
def test_unbounded_moments_have_twelve_digits(text, mean, variance):
    assert tuple(map(float, compute_moments(text))) == pytest.approx((mean, variance), rel=1e-13)


def test_unbounded_tails_have_twelve_digits():
    probabilities = compute_probabilities("max(repeat(100, until(d6 = 6)))")
    for outcome in (3, 25, 180):
        expected = (1 - Fraction(5, 6) ** outcome) ** 100 - (1 - Fraction(5, 6) ** (outcome - 1)) ** 100
        assert float(probabilities[outcome] / expected) == pytest.approx(1, rel=1e-13)
    assert 6 not in compute_probabilities("d6!")
    assert min(compute_probabilities("collect(d20)")) == 20


def test_keeping_exploding_dice_equals_icepool():
    expected = normalize_weights(d(4).explode(depth=12).highest(4, 2))
    probabilities = compute_probabilities("4d4!kh2")
    for outcome in range(2, 45):
        assert float(probabilities[outcome] / expected[outcome]) == pytest.approx(1, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "compute_expected"),
    [
        ("let a = 3d4!; max(a) - min(a)", lambda die: die.pool(3)[-1, ..., 1].sum()),
        ("let a = 3d4!; a - nth_lowest(a, 1)", lambda die: die.highest(3, 2)),
    ],
)
def test_named_exploding_dice_equal_icepool(text, compute_expected):
    expected, probabilities = (
        normalize_weights(compute_expected(d(4).explode(depth=20))),
        compute_probabilities(text),
    )
    for outcome in range(2, 30):
        assert float(probabilities[outcome] / expected[outcome]) == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("function", REDUCTIONS)
def test_loaded_dice_equal_brute_force(function):
    face_weights, expected = (1, 0, 2, 5, 2), Counter()
    for faces in product(range(1, 6), repeat=4):
        expected[REDUCTIONS[function](faces)] += prod(face_weights[face - 1] for face in faces)
    assert compute_probabilities(f"{function}(4d5)", face_weights) == normalize_weights(expected)


def test_polynomial_product_is_exact_for_the_largest_digits():
    term, length = 2**800 - 1, 2000
    expected = [term**2 * min(index + 1, 2 * length - 1 - index) for index in range(2 * length - 1)]
    assert multiply_polynomials([term] * length, [term] * length) == expected


@pytest.mark.parametrize("text", ["200d100kh100", "collect(d100)", "let a = 8d20; max(a) * min(a)"])
def test_calculation_can_be_cancelled(text):
    call_counter = count()

    def check_cancelled():
        if next(call_counter) == 8:
            raise CancelledError

    with pytest.raises(CancelledError):
        Expression.from_text(text).compute_table((), check_cancelled)
