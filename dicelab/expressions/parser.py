"""Builds the syntax tree from text, and refuses what is ambiguous, impossible or too large."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from dicelab.expressions import limits, syntax
from dicelab.expressions.errors import ExpressionError, Span
from dicelab.expressions.grammar import parse_text, replace_span
from dicelab.expressions.syntax import Intervals, Node
from dicelab.i18n import gettext
from dicelab.limits import DICE_COUNT_RANGE, SIDE_COUNT_RANGE
from dicelab.probability.die import COIN, FUDGE_DIE, Die

type ParseTree = Any  # lark.Tree, whose children are trees, tokens and None

_MAX_DICE = DICE_COUNT_RANGE[-1]
_OPERATOR_ALIASES = {"−": "-", "–": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "==": "="}
_REDUCTIONS = ("sum", "min", "max", "product", "matches", "distinct", "straight")
_USAGE_EXAMPLES = {
    "abs": "abs(d6 - d6)",
    "count": "count(4d6 = 6)",
    "nth_highest": "nth_highest(3d6, 2)",
    "nth_lowest": "nth_lowest(3d6, 2)",
    "repeat": "repeat(6, 4d6dl1)",
    "until": "until(2d6 = 7)",
    "collect": "collect(d6)",
}
_FUNCTIONS = (*_REDUCTIONS, *_USAGE_EXAMPLES)
_KEYWORDS = ("let", "if", "then", "else", "and", "or", "not", "in", "mod", "coin", "coins")


def parse_expression(text: str) -> Node:
    """Return the syntax tree of `text`, or raise `ExpressionError`."""
    try:
        return _build_tree(text)
    except ExpressionError as error:
        suggestions = (other for other in error.suggestions if _is_valid_through(other, error.span[1]))
        raise ExpressionError(error.cause, error.span, suggestions) from None


def _is_valid_through(text: str, position: int) -> bool:
    """Return whether `text` has no error that starts at or before `position`."""
    try:
        _build_tree(text)
    except ExpressionError as error:
        return error.span[0] > position
    return True


def _build_tree(text: str) -> Node:
    validate_text_length(text)
    bracket_depth = 0
    for bracket in re.finditer(r"[][()]", text):
        bracket_depth += 1 if bracket[0] in "([" else -1
        _validate_depth(bracket_depth, bracket.span())
    root = _TreeBuilder(text).build_number(parse_text(text))
    if not root.dice:
        raise ExpressionError(gettext("The expression has no dice. Add some, such as “2d6”."), (0, len(text)))
    return root


def validate_text_length(text: str) -> None:
    """Raise `ExpressionError` if `text` is longer than `MAX_TEXT_LENGTH`."""
    if len(text) > limits.MAX_TEXT_LENGTH:
        cause = gettext("An expression can have at most {limit} characters, not {length}.")
        raise ExpressionError(
            cause.format(limit=limits.MAX_TEXT_LENGTH, length=len(text)), (limits.MAX_TEXT_LENGTH, len(text))
        )


class _TreeBuilder:
    """Converts a parse tree top-down. Each `_build_<rule>` method receives that grammar rule's children."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._pool_sizes: dict[str, int] = {}  # by name in scope
        self._depth = 0

    def build_node(self, tree: ParseTree) -> Node:
        """Return the validated node for `tree`."""
        span = _get_span(tree)
        if tree.data == "group":
            return replace(self.build_node(tree.children[0]), span=span)
        _validate_depth(self._depth, span)
        build: Callable[..., Node] = getattr(self, f"_build_{tree.data}")
        self._depth += 1
        node = replace(build(span, *tree.children), span=span)
        self._depth -= 1
        _validate_dice_count(max(len(node.dice), node.pool_size), span)
        return node

    def build_number(self, tree: ParseTree) -> Node:
        """Return the node for `tree` where a number is required, without any redundant `sum`."""
        node = self.build_node(tree)
        while isinstance(node, syntax.Reduction) and node.function == "sum":
            node = node.children[0]
        return node

    def _build_numbers(self, *trees: ParseTree) -> tuple[Node, ...]:
        return tuple(map(self.build_number, trees))

    def _create_error(self, cause: str, span: Span, *replacements: str) -> ExpressionError:
        return ExpressionError(cause, span, (replace_span(self._text, span, text) for text in replacements))

    def _get_text(self, span: Span) -> str:
        return self._text[span[0] : span[1]]

    def _build_number(self, span: Span, digits: str) -> Node:
        limits.validate_magnitude(0, int(digits), span)
        return syntax.Number(int(digits))

    def _build_name(self, span: Span, token: str) -> Node:
        name = token.lower()
        if name not in self._pool_sizes:
            cause = gettext("“{name}” is not a die or a name defined with “let”.").format(name=token[:20])
            raise self._create_error(cause, span, *get_close_matches(name, [*self._pool_sizes, "coin"], 1))
        return syntax.Name(name, self._pool_sizes[name])

    def _build_let(self, span: Span, token: ParseTree, value_tree: ParseTree, body_tree: ParseTree) -> Node:
        name = token.lower()
        is_reserved = name in (*_FUNCTIONS, *_KEYWORDS) or re.match(r"coins?\d|[dw](\d|f($|[kdr]))", name)
        if is_reserved or name in self._pool_sizes:
            cause = gettext("“{name}” already has a meaning. Choose another name.").format(name=token[:20])
            raise ExpressionError(cause, _get_span(token))
        if not re.fullmatch(r"[a-zß-öø-þ_][a-zß-öø-þ_0-9]*", name):
            raise ExpressionError(gettext("A name consists of Latin letters and digits."), _get_span(token))
        value = self.build_node(value_tree)
        self._pool_sizes[name] = value.pool_size
        body = self.build_node(body_tree)
        del self._pool_sizes[name]
        return syntax.Let(name, children=(value, body))

    def _build_conditional(self, span: Span, *trees: ParseTree) -> Node:
        return syntax.Conditional(children=self._build_numbers(*trees))

    def _build_chain(self, span: Span, *items: ParseTree) -> Node:
        operators = tuple(map(_normalize_operator, items[1::2]))
        return syntax.Chain(operators, children=self._build_numbers(*items[::2]))

    def _build_comparison(self, span: Span, *items: ParseTree) -> Node:
        operators = tuple(map(_normalize_operator, items[1::2]))
        return syntax.Comparison(operators, children=self._build_numbers(*items[::2]))

    def _build_membership(self, span: Span, operand: ParseTree, values: ParseTree) -> Node:
        return syntax.Membership(_read_set(values), children=self._build_numbers(operand))

    def _build_unary(self, span: Span, token: str, operand_tree: ParseTree) -> Node:
        operand = self.build_number(operand_tree)
        if token != "+":
            return syntax.Unary(_normalize_operator(token), children=(operand,))
        return operand if operand.pool_size == 1 else syntax.Reduction("sum", children=(operand,))

    def _build_power(self, span: Span, base: ParseTree, exponent_tree: ParseTree) -> Node:
        exponent = self.build_number(exponent_tree)
        if not isinstance(exponent, syntax.Number) or exponent.value > limits.MAX_EXPONENT:
            cause = gettext("An exponent must be a constant from 0 to {limit}.")
            raise ExpressionError(cause.format(limit=limits.MAX_EXPONENT), exponent.span)
        return syntax.Power(exponent.value, children=self._build_numbers(base))

    def _build_pool_list(self, span: Span, *trees: ParseTree) -> Node:
        return syntax.Pool(children=tuple(map(self.build_node, trees)))

    def _build_dice(self, span: Span, count_digits: str | None, die_tree: ParseTree) -> Node:
        count = int(count_digits or 1)
        if count == 0:
            raise ExpressionError(gettext("The number of dice must be at least 1, not 0."), span)
        _validate_dice_count(count, span)
        if not isinstance(die_tree, str):
            intervals = _read_intervals(die_tree)
        elif die_tree.isdigit() or die_tree == "%":
            intervals = [(1, 100 if die_tree == "%" else int(die_tree))]
        else:
            return syntax.Dice(count, FUDGE_DIE if die_tree.lower() == "f" else COIN)
        side_count = sum(high - low + 1 for low, high in intervals)
        if side_count == 1 and re.match(r"\s*!(?!=)", self._text[span[1] :]):
            raise ExpressionError(gettext("This die explodes on every roll, so the trial never ends."), span)
        if side_count not in SIDE_COUNT_RANGE:
            cause = gettext("A die must have from {low} to {high} faces, not {count}.")
            low, high = SIDE_COUNT_RANGE[0], SIDE_COUNT_RANGE[-1]
            raise ExpressionError(cause.format(low=low, high=high, count=side_count), span)
        return syntax.Dice(
            count, Die(tuple(face for low, high in intervals for face in range(low, high + 1)))
        )

    def _build_keep(self, span: Span, pool_tree: ParseTree, rule: ParseTree, digits: str | None) -> Node:
        pool = self.build_node(pool_tree)
        node = syntax.Keep(rule.lower(), int(digits or 1), children=(pool,))
        is_keeping = node.rule.startswith("k")
        max_count = pool.pool_size if is_keeping else pool.pool_size - 1
        if not 1 <= node.count <= max_count:
            cause = (
                gettext("Cannot keep {count} from a pool of {size}.")
                if is_keeping
                else gettext("Cannot drop {count} from a pool of {size}.")
            )
            raise ExpressionError(
                cause.format(count=node.count, size=pool.pool_size), (rule.start_pos, span[1])
            )
        return node

    def _build_reroll(
        self, span: Span, dice_tree: ParseTree, token: ParseTree, operator: str | None, threshold: ParseTree
    ) -> Node:
        dice = self._build_modified_dice(dice_tree, (token.start_pos, span[1]), is_reroll=True)
        is_repeated = token.lower() == "rr"
        reroll = syntax.Reroll(_normalize_operator(operator or "="), _read_signed(threshold), is_repeated)
        return replace(dice, reroll=reroll)

    def _build_explode(self, span: Span, dice_tree: ParseTree, token: ParseTree) -> Node:
        return replace(self._build_modified_dice(dice_tree, _get_span(token), is_reroll=False), explodes=True)

    def _build_modified_dice(self, tree: ParseTree, modifier_span: Span, is_reroll: bool) -> syntax.Dice:
        """Return the dice that a reroll or `!` applies to. The order must be reroll, `!`, keep or drop."""
        dice = self.build_node(tree)
        insertion_tree = tree
        while insertion_tree.data == "keep" or (is_reroll and insertion_tree.data == "explode"):
            insertion_tree = insertion_tree.children[0]
        if insertion_tree is not tree and insertion_tree.data in ("dice", "reroll"):
            start = _get_span(insertion_tree)[1]
            reordered = self._get_text(modifier_span) + self._get_text((start, modifier_span[0]))
            suggestion = replace_span(self._text, (start, modifier_span[1]), reordered)
            cause = gettext("Write a reroll first, then “!”, then keep or drop.")
            raise ExpressionError(cause, modifier_span, [suggestion])
        if not isinstance(dice, syntax.Dice):
            raise ExpressionError(gettext("A reroll or “!” must directly follow dice."), modifier_span)
        if dice.explodes or (is_reroll and dice.reroll):
            raise ExpressionError(gettext("Dice can have one reroll, followed by one “!”."), modifier_span)
        return dice

    def _build_call(self, span: Span, token: ParseTree, *arguments: ParseTree) -> Node:
        function = token.lower()
        if function not in _FUNCTIONS:
            cause = gettext("There is no function “{name}”.").format(name=token[:20])
            abbreviations = [name for name in _FUNCTIONS if function.startswith(name)]
            corrections = abbreviations or get_close_matches(function, _FUNCTIONS, 1, cutoff=0.7)
            raise self._create_error(cause, _get_span(token), *corrections)
        if function in _REDUCTIONS:
            return syntax.Reduction(function, children=(self._build_pool_argument(function, arguments),))
        if function == "count" and len(arguments) == 1:
            return self._build_count(span, arguments[0])
        takes_pool = function in ("nth_highest", "nth_lowest")
        match function, tuple(map(self.build_node if takes_pool else self.build_number, arguments)):
            case "abs", [operand]:
                return syntax.Unary("abs", children=(operand,))
            case _, [pool, syntax.Number(rank) as rank_node] if takes_pool:
                if not 1 <= rank <= pool.pool_size:
                    cause = gettext("The rank must be from 1 to {size}, not {rank}.")
                    raise ExpressionError(cause.format(size=pool.pool_size, rank=rank), rank_node.span)
                return syntax.Reduction(function, rank, children=(pool,))
            case "repeat", [syntax.Number(count), body] if count:
                _validate_repeated_body(body)
                _validate_dice_count(count * len(body.dice), span)
                return syntax.Repeat(count, children=(body,))
            case "until", [condition]:
                _validate_repeated_body(condition)
                return syntax.Until(children=(condition,))
            case "collect", [syntax.Dice(count=1, reroll=None, explodes=False) as die]:
                return syntax.Collect(children=(die,))
        raise _create_usage_error(function, span)

    def _build_pool_argument(self, function: str, arguments: tuple[ParseTree, ...]) -> Node:
        nodes = tuple(map(self.build_node, arguments))
        if len(nodes) == 1:
            return nodes[0]
        span = (nodes[0].span[0], nodes[-1].span[1])
        if function != "sum" and any(node.pool_size > 1 for node in nodes):
            summed_text = ", ".join(
                f"sum({self._get_text(node.span)})" if node.pool_size > 1 else self._get_text(node.span)
                for node in nodes
            )
            cause = gettext("A pool among several arguments could mean its sum or its separate dice.")
            raise self._create_error(cause, span, summed_text, f"[{self._get_text(span)}]")
        return syntax.Pool(children=nodes, span=span)

    def _build_count(self, span: Span, test: ParseTree) -> Node:
        while test.data == "group":
            test = test.children[0]
        match test.data, test.children:
            case "comparison", [pool_tree, operator, threshold]:
                children = (self.build_node(pool_tree), self.build_number(threshold))
                node = syntax.Count(_normalize_operator(operator), children=children)
            case "membership", [pool_tree, values]:
                node = syntax.Count("in", _read_set(values), children=(self.build_node(pool_tree),))
            case _:
                raise _create_usage_error("count", span)
        if not isinstance(
            node.children[0], syntax.Dice | syntax.Pool | syntax.Repeat | syntax.Keep | syntax.Name
        ):
            raise _create_usage_error("count", span)
        return node


def _create_usage_error(function: str, span: Span) -> ExpressionError:
    cause = gettext("The arguments of “{function}” must have the form of “{example}”.")
    return ExpressionError(cause.format(function=function, example=_USAGE_EXAMPLES[function]), span)


def _validate_repeated_body(body: Node) -> None:
    for node in body.iter_nodes():
        if isinstance(node, syntax.Name) and node.name in body.free_names:
            cause = gettext("“{name}” is rolled once, so it cannot be used inside “repeat” or “until”.")
            raise ExpressionError(cause.format(name=node.name), node.span)
    if not body.dice:
        raise ExpressionError(gettext("There are no dice to roll again here."), body.span)


def _validate_depth(depth: int, span: Span) -> None:
    if depth > limits.MAX_NESTING_DEPTH:
        cause = gettext("An expression can be nested at most {limit} levels deep.")
        raise ExpressionError(cause.format(limit=limits.MAX_NESTING_DEPTH), span)


def _validate_dice_count(count: int, span: Span) -> None:
    if count > _MAX_DICE:
        cause = gettext("A trial can have at most {limit} dice, not {count}.")
        raise ExpressionError(cause.format(limit=_MAX_DICE, count=count), span)


def _get_span(item: ParseTree) -> Span:
    position: Any = item if isinstance(item, str) else item.meta
    return position.start_pos, position.end_pos


def _normalize_operator(token: str) -> str:
    return _OPERATOR_ALIASES.get(token, token.lower())


def _read_signed(tree: ParseTree) -> int:
    sign, digits = tree.children
    limits.validate_magnitude(0, int(digits), _get_span(tree))
    return int(digits) if sign in (None, "+") else -int(digits)


def _read_intervals(values: ParseTree) -> list[tuple[int, int]]:
    intervals = []
    for tree in values.children:
        low, high = _read_signed(tree.children[0]), _read_signed(tree.children[1] or tree.children[0])
        if low > high:
            cause = gettext("A range must ascend: write “{high}..{low}”.")
            raise ExpressionError(cause.format(low=low, high=high), _get_span(tree))
        intervals.append((low, high))
    return intervals


def _read_set(values: ParseTree) -> Intervals:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(_read_intervals(values)):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(merged[-1][1], high))
        else:
            merged.append((low, high))
    return tuple(merged)
