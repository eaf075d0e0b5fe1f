"""A seeded generator of expressions, each with an independent brute-force evaluator."""

import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from math import prod
from typing import NamedTuple

from dicelab.expressions.expression import Expression
from dicelab.probability.face_sampler import FaceSampler

COMPARATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
BINARY_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "and": lambda a, b: int(bool(a and b)),
    "or": lambda a, b: int(bool(a or b)),
    **{symbol: lambda a, b, test=test: int(test(a, b)) for symbol, test in COMPARATORS.items()},
}
DICE = {
    "d2": (1, 2),
    "D3": (1, 2, 3),
    "W4": (1, 2, 3, 4),
    "dF": (-1, 0, 1),
    " coins": (0, 1),
    "d{5,-3,5}": (5, -3, 5),
    "d{0..1,120}": (0, 1, 120),
}


def get_longest_run(values):
    runs = groupby(enumerate(sorted(set(values))), lambda item: item[1] - item[0])
    return max(len(list(run)) for _, run in runs)


REDUCTIONS = {
    "sum": sum,
    "min": min,
    "max": max,
    "product": prod,
    "matches": lambda values: max(Counter(values).values()),
    "distinct": lambda values: len(set(values)),
    "straight": get_longest_run,
}


class Sample(NamedTuple):
    """`evaluate(values, scope)` takes a value from the iterator for each of `dice`, and returns a pool."""

    text: str
    dice: tuple[tuple[int, ...], ...]
    evaluate: Callable
    size: int = 1


def combine_samples(template, function, *samples, size=1):
    def evaluate_node(values, scope):
        result = function(*[sample.evaluate(values, scope) for sample in samples])
        return result if isinstance(result, list) else [int(result)]

    text = template.format(*(sample.text for sample in samples))
    return Sample(text, sum((sample.dice for sample in samples), ()), evaluate_node, size)


def generate_pool(random, depth, names):
    choice = random.randrange(6 if depth > 0 else 2)
    if names and random.random() < 0.6:
        name = random.choice(list(names))
        return Sample(name, (), lambda _, scope: scope[name], names[name])
    if choice < 2:
        count, (text, faces) = random.randint(1, 4), random.choice(list(DICE.items()))
        return Sample(
            f"{count}{text}", (faces,) * count, lambda values, _: [next(values) for _ in range(count)], count
        )
    first = generate_pool(random, depth - 1, names)
    if choice == 2:
        second = random.choice([generate_pool, generate_number])(random, depth - 1, names)
        return combine_samples("[{}, {}]", operator.add, first, second, size=first.size + second.size)
    if choice == 3 and (body := generate_number(random, depth - 1, {})).dice:
        return combine_samples("repeat(2, {})", lambda a, b: [sum(a), sum(b)], body, body, size=2)
    count = random.randint(1, first.size)
    rules = {"kh": slice(-count, None), "kl": slice(count)}
    if count < first.size:
        rules |= {"dh": slice(-count), "dl": slice(count, None)}
    rule, kept = random.choice(list(rules.items()))
    size = len(range(first.size)[kept])
    return combine_samples(f"{{}} {rule}{count}", lambda pool: sorted(pool)[kept], first, size=size)


def generate_number(random, depth, names):
    def generate_operand():
        return random.choice([generate_pool, generate_number])(random, depth - 1, names)

    constant = random.randint(-2, 5)
    pool = generate_pool(random, depth - 1, names)
    symbol, compare = random.choice(list(COMPARATORS.items()))
    match random.randrange(13) if depth > 0 else 0:
        case 0:
            return Sample(f"({constant})", (), lambda *_: [constant])
        case 1 | 2:
            name, function = random.choice(list(REDUCTIONS.items()))
            return combine_samples(name + "({})", function, pool)
        case 3:
            rank = random.randint(1, pool.size)
            name, index = random.choice([("nth_lowest", rank - 1), ("nth_highest", -rank)])
            return combine_samples(f"{name}({{}}, {rank})", lambda values: sorted(values)[index], pool)
        case 4:
            return combine_samples(
                f"count({{}} {symbol} {{}})",
                lambda values, threshold: sum(compare(value, sum(threshold)) for value in values),
                pool,
                generate_number(random, random.randrange(2), names),
            )
        case 5:
            template, function = random.choice(
                [
                    ("abs({})", lambda values: abs(sum(values))),
                    ("(-{}^2)", lambda values: -(sum(values) ** 2)),
                    ("(not {})", lambda values: not sum(values)),
                    ("({} in {{-1, 2..4}})", lambda values: sum(values) in (-1, 2, 3, 4)),
                    ("count({} in {{5, 0..1}})", lambda values: sum(value in (0, 1, 5) for value in values)),
                    ("(1 <= {} < 5)", lambda values: 1 <= sum(values) < 5),
                ]
            )
            return combine_samples(template, function, pool)
        case 6:
            divisor = Sample("d{-3,2}", ((-3, 2),), lambda values, _: [next(values)])
            symbol, function = random.choice([("//", operator.floordiv), ("mod", operator.mod)])
            return combine_samples(
                f"({{}} {symbol} {{}})", lambda a, b: function(sum(a), sum(b)), pool, divisor
            )
        case 7:
            operands = (generate_operand() for _ in range(3))
            return combine_samples(
                "(if {} then {} else {})", lambda c, a, b: sum(a if sum(c) else b), *operands
            )
        case 8 | 9:
            name = f"name{len(names)}"
            body = generate_number(random, depth, names | {name: pool.size})
            return Sample(
                f"(let {name} = {pool.text}; {body.text})",
                pool.dice + body.dice,
                lambda values, scope: body.evaluate(values, scope | {name: pool.evaluate(values, scope)}),
            )
        case 10:
            operands = (generate_operand() for _ in range(3))
            return combine_samples("({} - {} + {})", lambda a, b, c: sum(a) - sum(b) + sum(c), *operands)
    symbol, function = random.choice(list(BINARY_OPERATORS.items()))
    return combine_samples(
        f"({{}} {symbol} {{}})", lambda a, b: function(sum(a), sum(b)), pool, generate_operand()
    )


def generate_sample(random):
    """Return an expression of fixed dice that is small enough for brute force and within the limits."""
    while True:
        sample = random.choice([generate_pool, generate_number, generate_number])(random, 3, {})
        is_small = sample.dice and prod(map(len, sample.dice)) <= 1000 and len(sample.text) < 300
        if is_small and not ("120" in sample.text and ("product" in sample.text or "^" in sample.text)):
            return sample


def list_brute_force_outcomes(sample):
    return [sum(sample.evaluate(iter(values), {})) for values in product(*sample.dice)]


def normalize_weights(weights):
    total = sum(weights.values())
    return {outcome: Fraction(weight, total) for outcome, weight in weights.items() if weight}


def compute_probabilities(text, face_weights=()):
    table, _ = Expression.from_text(text).compute_table(face_weights)
    return normalize_weights(dict(zip(table.values.tolist(), table.weights, strict=True)))


def create_face_source(seed, face_weights=()):
    @cache
    def get_sampler(side_count):
        return FaceSampler([seed, side_count], face_weights or (1,) * side_count)

    return lambda die, dice_count, trial_count: get_sampler(die.side_count).sample_faces(
        dice_count, trial_count
    )
