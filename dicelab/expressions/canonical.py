"""The canonical text of a syntax tree, which identifies an experiment in lab files and hand-in lines."""

import re
from collections.abc import Iterable
from enum import IntEnum, auto
from itertools import groupby

from dicelab.expressions import syntax
from dicelab.expressions.limits import MAX_TEXT_LENGTH
from dicelab.expressions.syntax import Node
from dicelab.probability.die import FUDGE_DIE, Die

_MIN_RANGE_LENGTH = 4  # shorter runs of consecutive values are listed


class _Precedence(IntEnum):
    STATEMENT = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    TERM = auto()
    SIGN = auto()
    POWER = auto()
    ATOM = auto()


_CHAIN_PRECEDENCES = {
    "or": _Precedence.OR,
    "and": _Precedence.AND,
    "+": _Precedence.SUM,
    "-": _Precedence.SUM,
}


def format_canonical_text(root: Node) -> str:
    """Return text that parses back to `root`. Optional spaces are omitted if it would be too long."""
    text = format_node(root)
    return (
        text if len(text) <= MAX_TEXT_LENGTH else re.sub(r"(?<=[^\w!]) | (?=[^\w=])|(?<!!) (?==)", "", text)
    )


def format_node(node: Node, min_precedence: int = _Precedence.STATEMENT) -> str:
    """Return the text of `node`, in brackets if it binds less tightly than `min_precedence`."""
    text, precedence = _format_with_precedence(node)
    return text if precedence >= min_precedence else f"({text})"


def format_die(die: Die) -> str:
    """Return the notation for one `die`, such as "d6", "coin" or "d{0..9}"."""
    if die.is_coin:
        return "coin"
    if die.is_standard:
        return f"d{die.side_count}"
    if die == FUDGE_DIE:
        return "dF"
    runs = (list(run) for _, run in groupby(enumerate(die.faces), lambda item: item[1] - item[0]))
    return "d" + format_intervals((run[0][1], run[-1][1]) for run in runs)


def format_intervals(intervals: Iterable[tuple[int, int]]) -> str:
    """Return the notation for a list of values, such as "{1,2,5..9}"."""
    items = (
        f"{low}..{high}" if high - low + 1 >= _MIN_RANGE_LENGTH else ",".join(map(str, range(low, high + 1)))
        for low, high in intervals
    )
    return "{" + ",".join(items) + "}"


def _format_with_precedence(node: Node) -> tuple[str, int]:
    children = node.children
    match node:
        case syntax.Number(value):
            return str(value), _Precedence.SIGN if value < 0 else _Precedence.ATOM
        case syntax.Chain(operators):
            precedence = _CHAIN_PRECEDENCES.get(operators[0], _Precedence.TERM)
            return _join_operands(children, operators, precedence), precedence
        case syntax.Comparison(operators):
            return _join_operands(children, operators, _Precedence.COMPARISON), _Precedence.COMPARISON
        case syntax.Membership(intervals):
            operand = format_node(children[0], _Precedence.SUM)
            return f"{operand} in {format_intervals(intervals)}", _Precedence.COMPARISON
        case syntax.Unary("-"):
            return f"-{format_node(children[0], _Precedence.SIGN)}", _Precedence.SIGN
        case syntax.Unary("not"):
            return f"not {format_node(children[0], _Precedence.NOT)}", _Precedence.NOT
        case syntax.Power(exponent):
            return f"{format_node(children[0], _Precedence.ATOM)}^{exponent}", _Precedence.POWER
        case syntax.Conditional():
            return "if {} then {} else {}".format(*map(format_node, children)), _Precedence.STATEMENT
        case syntax.Let(name):
            value_text = format_node(children[0], _Precedence.OR)
            return f"let {name} = {value_text}; {format_node(children[1])}", _Precedence.STATEMENT
    return _format_atom(node), _Precedence.ATOM


def _format_atom(node: Node) -> str:
    match node:
        case syntax.Name(name):
            return name
        case syntax.Dice():
            return _format_dice(node)
        case syntax.Pool():
            return f"[{_format_list(node.children)}]"
        case syntax.Keep(rule, count, children=[pool]):
            text = (
                f"({pool.value})" if isinstance(pool, syntax.Number) else format_node(pool, _Precedence.ATOM)
            )
            needs_space = isinstance(pool, syntax.Name) or text.endswith(("coin", "coins"))
            return f"{text}{' ' * needs_space}{rule}{count}"
        case syntax.Count("in", intervals):
            return f"count({format_node(syntax.Membership(intervals, children=node.children))})"
        case syntax.Count(operator):
            return f"count({format_node(syntax.Comparison((operator,), children=node.children))})"
        case syntax.Reduction("nth_highest" | "nth_lowest" as function, rank):
            return f"{function}({_format_list(node.children)}, {rank})"
        case syntax.Reduction(function, children=[syntax.Pool(children=items)]) if (
            len(items) == node.children[0].pool_size > 1
        ):
            return f"{function}({_format_list(items)})"
        case syntax.Reduction(function) | syntax.Unary(function):
            return f"{function}({_format_list(node.children)})"
        case syntax.Repeat(count):
            return f"repeat({count}, {_format_list(node.children)})"
    return f"{'until' if isinstance(node, syntax.Until) else 'collect'}({_format_list(node.children)})"


def _format_dice(dice: syntax.Dice) -> str:
    text = format_die(dice.die)
    if dice.count > 1:
        text = f"{dice.count} coins" if dice.die.is_coin else f"{dice.count}{text}"
    if reroll := dice.reroll:
        operator = "" if reroll.operator == "=" else reroll.operator
        text += f"{' ' * dice.die.is_coin}{'rr' if reroll.is_repeated else 'ro'}{operator}{reroll.threshold}"
    return text + "!" * dice.explodes


def _format_list(nodes: Iterable[Node]) -> str:
    return ", ".join(map(format_node, nodes))


def _join_operands(operands: tuple[Node, ...], operators: tuple[str, ...], precedence: int) -> str:
    first, *rest = (format_node(operand, precedence + 1) for operand in operands)
    return first + "".join(f" {operator} {text}" for operator, text in zip(operators, rest, strict=True))
