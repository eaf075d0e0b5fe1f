"""The reading of a dice expression in words, and the captions of its trials."""

from itertools import pairwise

from dicelab.experiments.trial import DiceFrame, Trial
from dicelab.expressions.throw_kind import ThrowKind
from dicelab.i18n import N_, format_count, gettext, ngettext
from dicelab.presentation.dice_text import describe_die, describe_values
lazy from dicelab.expressions import syntax
lazy from dicelab.expressions.expression import Expression
lazy from dicelab.expressions.syntax import Node

_MAX_WORKING_LENGTH = 48
_SYMBOLS = frozendict({"-": "−", "*": "×", "<=": "≤", ">=": "≥", "!=": "≠"})

_COMPARISONS = frozendict(
    {
        # Translators: The messages of this file nest to read an expression aloud. Their fields are noun
        # phrases that cannot be inflected.
        "=": N_("{left} equals {right}"),
        "!=": N_("{left} is not {right}"),
        "<": N_("{left} is under {right}"),
        "<=": N_("{left} is at most {right}"),
        ">": N_("{left} is over {right}"),
        ">=": N_("{left} is at least {right}"),
    }
)
# Translators: the {values} that a die shows, as in "how many of 4 dice show 5 or more".
_VALUE_FILTERS = frozendict(
    {
        "=": N_("{value}"),
        "!=": N_("anything but {value}"),
        "<": N_("less than {value}"),
        "<=": N_("{value} or less"),
        ">": N_("more than {value}"),
        ">=": N_("{value} or more"),
    }
)
_BINARY_OPERATIONS = frozendict(
    {
        "+": N_("{left} plus {right}"),
        "-": N_("{left} minus {right}"),
        "*": N_("{left} times {right}"),
        "//": N_("{left} divided by {right}, rounded down"),
        "mod": N_("the remainder of {left} divided by {right}"),
        "and": N_("{left} and {right}"),
        "or": N_("{left} or {right}"),
    }
)
_REDUCTIONS = frozendict(
    sum=N_("the sum of {pool}"),
    min=N_("the lowest of {pool}"),
    max=N_("the highest of {pool}"),
    product=N_("the product of {pool}"),
    matches=N_("the size of the largest group of equal values among {pool}"),
    distinct=N_("the number of different values among {pool}"),
    straight=N_("the length of the longest run of consecutive values among {pool}"),
    nth_highest=N_("number {rank} from the top among {pool}"),
    nth_lowest=N_("number {rank} from the bottom among {pool}"),
)


def describe_expression(expression: Expression) -> str:
    """Return a reading such as '1 if the sum of 3 dice is over 4, else 0'."""
    return _describe_number(expression.root)


def format_throw_caption(trial: Trial, frame: DiceFrame) -> str:
    """Return the working, such as '6 + 5 + 3 = 14', for the last frame, or else the kind of throw."""
    if frame is trial.frames[-1]:
        outcome = format_count(trial.outcome)
        if trial.working == str(trial.outcome) or len(trial.working) > _MAX_WORKING_LENGTH:
            return gettext("Result: {outcome}").format(outcome=outcome)
        working = trial.working
        for symbol, typeset_symbol in _SYMBOLS.items():
            working = working.replace(symbol, typeset_symbol)
        return f"{working} {'→' if set(trial.working) & set('<=>') else '='} {outcome}"
    captions = {
        ThrowKind.FIRST: gettext("First roll"),
        ThrowKind.REROLL: gettext("Reroll"),
        ThrowKind.EXPLOSION: gettext("Extra roll"),
        ThrowKind.ATTEMPT: gettext("Attempt {number}").format(number=format_count(frame.attempt_number)),
    }
    return captions[frame.throw_kind]


def _is_condition(node: Node) -> bool:
    return (
        isinstance(node, syntax.Comparison | syntax.Membership)
        or (isinstance(node, syntax.Unary) and node.operator == "not")
        or (isinstance(node, syntax.Chain) and node.operators[0] in ("and", "or"))
    )


def _add_brackets(node: Node, text: str) -> str:
    """Bracket the `text` of a compound `node`, whose end would be unclear inside a longer phrase."""
    is_compound = (
        _is_condition(node)
        or isinstance(node, syntax.Chain | syntax.Conditional | syntax.Let | syntax.Power | syntax.Until)
        or (isinstance(node, syntax.Dice) and bool(node.reroll or node.explodes))
    )
    return f"({text})" if is_compound else text


def _describe_operand(node: Node) -> str:
    return _add_brackets(node, _describe_number(node))


def _describe_pool(node: Node) -> str:
    return _add_brackets(node, _describe_node(node))


def _describe_number(node: Node) -> str:
    if node.pool_size == 1 or isinstance(node, syntax.Let):
        return _describe_node(node)
    if isinstance(node, syntax.Dice) and node.die.is_coin and not (node.reroll or node.explodes):
        return gettext("the number of heads on {coins}").format(coins=_describe_node(node))
    return gettext(_REDUCTIONS["sum"]).format(pool=_describe_node(node))


def _describe_node(node: Node) -> str:
    """Return a noun phrase for `node`, which for a pool names its elements."""
    if _is_condition(node):
        return gettext("1 if {condition}, else 0").format(condition=_describe_condition(node))
    children = node.children
    match node:
        case syntax.Number(value):
            return format_count(value)
        case syntax.Name(name):
            return gettext("“{text}”").format(text=name)
        case syntax.Dice():
            return _describe_dice(node)
        case syntax.Pool():
            return "[" + "; ".join(map(_describe_node, children)) + "]"
        case syntax.Repeat(count):
            template = ngettext("{count} result of {trial}", "{count} separate results of {trial}", count)
            return template.format(count=count, trial=_describe_operand(children[0]))
        case syntax.Keep(rule, count):
            templates = {
                "kh": ngettext("the highest {count} of {pool}", "the highest {count} of {pool}", count),
                "kl": ngettext("the lowest {count} of {pool}", "the lowest {count} of {pool}", count),
                "dh": ngettext(
                    "all but the highest {count} of {pool}", "all but the highest {count} of {pool}", count
                ),
                "dl": ngettext(
                    "all but the lowest {count} of {pool}", "all but the lowest {count} of {pool}", count
                ),
            }
            return templates[rule].format(count=count, pool=_describe_pool(children[0]))
        case syntax.Reduction(function, rank):
            return gettext(_REDUCTIONS[function]).format(pool=_describe_pool(children[0]), rank=rank)
        case syntax.Count(operator, intervals):
            values = (
                gettext("one of {values}").format(values=describe_values(intervals))
                if operator == "in"
                else gettext(_VALUE_FILTERS[operator]).format(value=_describe_operand(children[1]))
            )
            return gettext("the number of {pool} that show {values}").format(
                pool=_describe_pool(children[0]), values=values
            )
        case syntax.Chain(operators):
            text = _describe_operand(children[0])
            for index, (operator, child) in enumerate(zip(operators, children[1:], strict=True)):
                left = f"({text})" if index and operators[index - 1] in ("//", "mod") else text
                text = gettext(_BINARY_OPERATIONS[operator]).format(left=left, right=_describe_operand(child))
            return text
        case syntax.Unary("-", children=[syntax.Number(value)]):
            return format_count(-value)
        case syntax.Unary("-"):
            return gettext("the negative of {value}").format(value=_describe_operand(children[0]))
        case syntax.Unary():
            return gettext("the absolute value of {value}").format(value=_describe_operand(children[0]))
        case syntax.Power(exponent):
            return gettext("{base} to the power {exponent}").format(
                base=_describe_operand(children[0]), exponent=exponent
            )
        case syntax.Conditional(children=[condition, if_true, if_false]):
            return gettext("{if_true} if {condition}, else {if_false}").format(
                condition=_describe_condition(condition),
                if_true=_describe_operand(if_true),
                if_false=_describe_number(if_false),
            )
        case syntax.Let(name, children=[value, body]):
            return gettext("call {value} “{name}”; {result}").format(
                name=name, value=_describe_pool(value), result=_describe_number(body)
            )
        case syntax.Until():
            return gettext("the number of attempts until {condition}").format(
                condition=_describe_condition(children[0])
            )
    return gettext("the number of rolls of {die} until every value has appeared").format(
        die=_describe_node(children[0])
    )


def _describe_dice(dice: syntax.Dice) -> str:
    text = describe_die(dice.die, dice.count)
    if reroll := dice.reroll:
        template = (
            gettext("{dice}, rerolling {values} every time")
            if reroll.is_repeated
            else gettext("{dice}, rerolling {values} once")
        )
        values = gettext(_VALUE_FILTERS[reroll.operator]).format(value=format_count(reroll.threshold))
        text = template.format(dice=text, values=values)
    if dice.explodes:
        template = gettext("{dice}, adding an extra roll after every {value}")
        text = template.format(dice=text, value=format_count(max(dice.die.faces)))
    return text


def _describe_condition(node: Node) -> str:
    """Return a clause that is true where `node` is not 0."""
    match node:
        case syntax.Comparison(["<=", "<="], children=[low, value, high]):
            return gettext("{value} is from {low} to {high}").format(
                value=_describe_operand(value), low=_describe_operand(low), high=_describe_operand(high)
            )
        case syntax.Comparison(operators):
            operands = list(map(_describe_operand, node.children))
            clauses = [
                gettext(_COMPARISONS[operator]).format(
                    left=gettext("that same value") if index else left, right=right
                )
                for index, (operator, (left, right)) in enumerate(
                    zip(operators, pairwise(operands), strict=True)
                )
            ]
            return _join_clauses("and", clauses)
        case syntax.Membership(intervals, children=[value]):
            template = gettext("{value} is one of {values}")
            return template.format(value=_describe_operand(value), values=describe_values(intervals))
        case syntax.Unary("not", children=[condition]):
            return gettext("it is false that ({condition})").format(condition=_describe_condition(condition))
        case syntax.Chain(["and" | "or" as operator, *_]):
            clauses = [
                f"({_describe_condition(child)})"
                if isinstance(child, syntax.Chain)
                else _describe_condition(child)
                for child in node.children
            ]
            return _join_clauses(operator, clauses)
    return gettext(_COMPARISONS["!="]).format(left=_describe_operand(node), right=0)


def _join_clauses(operator: str, clauses: list[str]) -> str:
    text, *rest = clauses
    for clause in rest:
        text = gettext(_BINARY_OPERATIONS[operator]).format(left=text, right=clause)
    return text
