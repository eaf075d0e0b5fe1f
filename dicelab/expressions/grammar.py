"""The LALR grammar, and the translation of syntax errors. Lark is imported on first use."""

import re
from functools import cache

lazy import lark

from dicelab.expressions.errors import ExpressionError, Span
from dicelab.i18n import gettext

# The lexer is contextual: only the terminals that the parser can accept next are tried. That is how
# `4d6dl1` splits without spaces, and how `d` and `w` remain usable as names.
_GRAMMAR = r"""
?expression: disjunction
    | _LET NAME _ASSIGN expression ";" expression -> let
    | _IF expression _THEN expression _ELSE expression -> conditional
?disjunction: conjunction | conjunction (OR conjunction)+ -> chain
?conjunction: negation | negation (AND negation)+ -> chain
?negation: comparison | NOT negation -> unary
?comparison: sum | sum (COMPARATOR sum)+ -> comparison | sum _IN values -> membership
?sum: term | term ((PLUS | MINUS) term)+ -> chain
?term: factor | factor ((TIMES | MOD) factor)+ -> chain
?factor: power | (PLUS | MINUS) factor -> unary
?power: primary | primary "^" factor -> power
?primary: pool | INTEGER -> number
?pool: NAME -> name
    | NAME "(" expression ("," expression)* ")" -> call
    | "(" expression ")" -> group
    | "[" expression ("," expression)* "]" -> pool_list
    | [INTEGER] _DIE (INTEGER | PERCENT | FUDGE | values) -> dice
    | [INTEGER] COIN -> dice
    | pool KEEP [INTEGER] -> keep
    | pool REROLL [COMPARATOR] signed -> reroll
    | pool EXPLODE -> explode
values: "{" interval ("," interval)* "}"
interval: signed [".." signed]
signed: [PLUS | MINUS] INTEGER

_LET.2: /let\b/
_IF.2: /if\b/
NOT.2: /not\b/
COIN.2: /coins?(?![a-z_])/
_DIE.2: /[dw](?=\s*([0-9%{]|f(\b|k[hl]|d[hl]|r[or])))/
NAME: /[^\W\d]\w*/
_THEN: /then(?![a-z])/
_ELSE: /else(?![a-z])/
_IN: /in(?![a-z])/
OR: /or(?![a-z])/
AND: /and(?![a-z])/
MOD: /mod(?![a-z])/
KEEP: /[kd][hl]/
REROLL: /r[or]/
EXPLODE: /!(?!=)/
FUDGE: "f"
PERCENT: "%"
_ASSIGN: "="
COMPARATOR: /[<>=!]=|(?!=[<>]|<>)[<>=≤≥≠]/
PLUS: "+"
MINUS: /[-−–]/
TIMES: /\*(?!\*)|×|\/\//
INTEGER: /[0-9]+/
%ignore /\s+/
"""

_MODIFIER_CORRECTIONS = {"k": ("kh", "kl"), "d": ("dl", "dh"), "r": ("ro", "rr")}
_OPERATOR_CORRECTIONS = {
    "**": "^",
    "%": " mod ",
    "&&": " and ",
    "||": " or ",
    "x": "*",
    "·": "*",
    "²": "^2",
    "=<": "<=",
    "=>": ">=",
    "<>": "!=",
}


def parse_text(text: str) -> lark.Tree[lark.Token]:
    """Return the parse tree of `text`, or raise `ExpressionError` at the first syntax error."""
    try:
        return _create_parser().parse(text)
    except lark.UnexpectedInput as error:
        is_at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        raise (
            _explain_early_end(text)
            if is_at_end
            else _explain_unexpected_text(text, error.pos_in_stream or 0)
        ) from None


def replace_span(text: str, span: Span, replacement: str) -> str:
    """Return `text` with `span` replaced and runs of white space collapsed."""
    return " ".join((text[: span[0]] + replacement + text[span[1] :]).split())


@cache
def _create_parser() -> lark.Lark:
    return lark.Lark(
        _GRAMMAR, start="expression", parser="lalr", propagate_positions=True, g_regex_flags=re.IGNORECASE
    )


def _filter_parsable(*candidates: str) -> list[str]:
    parsable = []
    for candidate in candidates:
        try:
            _create_parser().parse(candidate)
        except lark.UnexpectedInput:
            continue
        parsable.append(candidate)
    return parsable


def _explain_early_end(text: str) -> ExpressionError:
    text = text.rstrip()
    span = (len(text), len(text))
    closing_brackets = ""
    for character in text:
        if character in "([{":
            closing_brackets = ")]}"["([{".index(character)] + closing_brackets
        elif character in ")]}":
            closing_brackets = closing_brackets[1:]
    if suggestions := _filter_parsable(text + closing_brackets):
        return ExpressionError(gettext("A closing bracket is missing."), span, suggestions)
    return ExpressionError(gettext("The expression is incomplete."), span)


def _explain_unexpected_text(text: str, start: int) -> ExpressionError:
    if modifier := re.match(r"[kK](?![a-zA-Z])|[dDrR](?=[0-9<>=])", text[start:]):
        span = (start, start + 1)
        candidates = (replace_span(text, span, rule) for rule in _MODIFIER_CORRECTIONS[modifier[0].lower()])
        if not text[start - 1].isspace() and (suggestions := _filter_parsable(*candidates)):
            cause = gettext("Dice tools disagree on what “{modifier}” means.").format(modifier=modifier[0])
            return ExpressionError(cause, span, suggestions)
    unexpected = re.findall(r"(?s)\*\*|=[<>]|<>|&&|\|\||[xX](?=[\d\sdD(])|\w+|.", text[start:])[0]
    span = (start, start + len(unexpected))
    if unexpected in ("/", "÷"):
        cause = gettext("Results are whole numbers, so division is written “//” and rounds down.")
        return ExpressionError(cause, span, [replace_span(text, span, "//")])
    for decimal in re.finditer(r"(?<![\d.])(\d*)[.,](\d+)", text):
        if decimal.end(1) == start and (unexpected == "." or decimal[1]):
            scale = 10 ** len(decimal[2])
            scaled_text = replace_span(text, decimal.span(), str(int(decimal[1] + decimal[2])))
            is_one_product = re.fullmatch(r"\s*\w*[.,]?\w+\s*[*×]\s*\w*[.,]?\w+\s*", text)
            cause = gettext("Results are whole numbers, so decimals are not allowed. Divide with “//”.")
            suggestions = [f"{scaled_text} // {scale}"] if is_one_product else []
            return ExpressionError(cause, decimal.span(), suggestions)
    correction = _OPERATOR_CORRECTIONS.get(unexpected.lower())
    suggestions = [replace_span(text, span, correction)] if correction else []
    shown_text = unexpected[:20] if unexpected.isprintable() else f"U+{ord(unexpected[0]):04X}"
    return ExpressionError(
        gettext("“{text}” is not expected here.").format(text=shown_text), span, suggestions
    )
