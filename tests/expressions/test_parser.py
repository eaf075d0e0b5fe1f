import subprocess
import sys
from random import Random

import pytest

from dicelab.expressions.errors import ExpressionError
from dicelab.expressions.expression import Expression
from tests.expressions.expression_support import create_face_source, generate_sample

FUZZ_TEXT = """
    d6 2d4 3dF coin 2coins d{1,1,-2} d% 0 1 2 7 d w kh kl dh dl ro rr ! + - * // / mod ^ ( ( ) ) [ ] { } ..
    , ; = != < >= in and or not if then else let a b max( sum( count( until( repeat(2, collect( abs( matches(
    nth_lowest( . × é ² \0 ٣ İ ſ \u212a
"""
OVERSIZED_EXPRESSIONS = [
    "d6" + " + 1" * 1_000_000,
    "(" * 200 + "d6" + ")" * 200,
    "-" * 490 + "d6",
    "9" * 490 + "d6",
    "d" + "9" * 490,
    "d{1..999999999999999}",
    "repeat(200, repeat(200, d6))",
    "let a = 200d6; let b = [a, a]; b",
    "d100^50",
    "product(200d100)",
    "d6 * 10^9",
    "let a = 200d100; max(a) - min(a)",
    "200d100dl50dh50",
    "matches([100d100, 100d99])",
    "100d100 * 100d100",
    "until(200d100 = 200)",
    "until(8d6 = 48)",
    "until(until(until(d100 = 1) > 400) > 300)",
    "d100 + 100 * d100 + 10000 * d100",
]


@pytest.mark.parametrize(
    ("text", "canonical_text"),
    [
        ("2W6", "2d6"),
        (" 3 D 6 ≥ 4 ", "3d6 >= 4"),
        ("sum(1d{1..6})", "d6"),
        ("d%−d{-1,0,1}×2", "d100 - dF * 2"),
        ("2d20KH+5", "2d20kh1 + 5"),
        ("10coins", "10 coins"),
        ("max([d6,d8])", "max(d6, d8)"),
        ("3d6!=4", "3d6 != 4"),
        ("3d6! ==4", "3d6! = 4"),
        ("2d6 in {11,7,7}", "2d6 in {7,11}"),
        ("((d6))mod2", "d6 mod 2"),
        ("let D=2d6ro=1;d+d{0,1,2,3,9}", "let d = 2d6ro1; d + d{0..3,9}"),
    ],
)
def test_canonical_text(text, canonical_text):
    assert Expression.from_text(text).text == canonical_text


def test_canonical_text_parses_to_same_tree():
    random = Random(0)
    for text in ["d6!" + "+1" * 240 + " = 7", *(generate_sample(random).text for _ in range(300))]:
        expression = Expression.from_text(text)
        reparsed = Expression.from_text(expression.text)
        assert (reparsed.root, reparsed.text) == (expression.root, expression.text), text


@pytest.mark.parametrize(
    ("text", "start", "cause", "suggestions"),
    [
        ("4d6k3", 3, "disagree", ["4d6kh3", "4d6kl3"]),
        ("4d6d1", 3, "disagree", ["4d6dl1", "4d6dh1"]),
        ("2d6r1", 3, "disagree", ["2d6ro1", "2d6rr1"]),
        ("4d6kh3!", 6, "then keep", ["4d6!kh3"]),
        ("d6!ro1", 3, "reroll first", ["d6ro1!"]),
        ("max(2d6, d12)", 4, "sum or", ["max(sum(2d6), d12)", "max([2d6, d12])"]),
        ("2d6 / 2", 4, "whole numbers", ["2d6 // 2"]),
        ("1.5 * d6", 0, "whole numbers", ["15 * d6 // 10"]),
        ("d6 // (d6 - 1)", 6, "divisor", []),
        ("let a = d6; 6 mod (a - 3)", 18, "divisor", []),
        ("d{6}!", 0, "never ends", []),
        ("d{6,6}!", 0, "never ends", []),
        ("d6rr<7", 0, "never ends", []),
        ("1 + until(d6 = 7)", 4, "never ends", []),
        ("d6d6", 2, "disagree", []),
        ("median(3d6)", 0, "no function", []),
        ("maximum(3d6)", 0, "no function", ["max(3d6)"]),
        ("d6 => 3", 3, "not expected", ["d6 >= 3"]),
        ("2d6/2 + d6/2", 3, "whole numbers", ["2d6//2 + d6/2"]),
        ("until(6d6 = 36)", 0, "too long", []),
        ("20d20ro1 * 50d6ro1 + 100d6", 0, "too long", []),
        ("3d6kh4", 3, "keep 4", []),
        ("3d6dl3", 3, "drop 3", []),
        ("0d6", 0, "at least 1", []),
        ("d0", 0, "not 0", []),
        ("2d6 +", 5, "incomplete", []),
        ("", 0, "incomplete", []),
        ("abs(d6 - d6", 11, "bracket", ["abs(d6 - d6)"]),
        ("2d6 fire", 4, "“fire”", []),
        ("d6 ** 2", 3, "not expected", ["d6 ^ 2"]),
        ("7", 0, "no dice", []),
        ("2^d6", 2, "constant", []),
        ("prodcut(2d6)", 0, "no function", ["product(2d6)"]),
        ("count(3d6)", 0, "count(4d6 = 6)", []),
        ("nth_highest(3d6, 4)", 17, "from 1 to 3", []),
        ("let a = d6; until(d6 = a)", 23, "rolled once", []),
        ("__import__('os')", 11, "not expected", []),
    ],
)
def test_refusal_has_position_cause_and_suggestions(text, start, cause, suggestions):
    with pytest.raises(ExpressionError) as raised:
        Expression.from_text(text).compute_table()
    error = raised.value
    assert (error.span[0], list(error.suggestions)) == (start, suggestions)
    assert cause in error.cause
    assert str(error).startswith(f"Position {start + 1}: ")


@pytest.mark.parametrize("seed", range(3))
def test_fuzzed_text_is_refused_or_works(seed):
    random = Random(seed)
    accepted_count = 0
    for _ in range(700):
        text = random.choice(["", " "]).join(random.choices(FUZZ_TEXT.split(), k=random.randint(0, 3)))
        if random.random() < 0.5:
            valid_text = generate_sample(random).text
            index = random.randrange(len(valid_text) + 1)
            text = valid_text[:index] + text + valid_text[index + random.randrange(3) :]
        try:
            expression = Expression.from_text(text)
            table, _ = expression.compute_table()
        except ExpressionError as error:
            assert 0 <= error.span[0] <= error.span[1] <= len(text), text  # noqa: PT017
            continue
        accepted_count += 1
        assert Expression.from_text(expression.text).root == expression.root, text
        assert expression.trace_trial(create_face_source(0), 2, 1).outcome in table.values, text
    assert accepted_count > 10


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_oversized_input_is_refused_under_memory_and_cpu_caps():
    script = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from dicelab.expressions.errors import ExpressionError
from dicelab.expressions.expression import Expression
assert "lark" not in sys.modules
for line in sys.stdin:
    try:
        Expression.from_text(line).compute_table()
        print("accepted", line)
    except ExpressionError:
        print("refused")
"""
    result = subprocess.run(
        [sys.executable, "-c", script], input="\n".join(OVERSIZED_EXPRESSIONS), capture_output=True, text=True
    )
    assert result.stdout.splitlines() == ["refused"] * len(OVERSIZED_EXPRESSIONS), result.stderr
