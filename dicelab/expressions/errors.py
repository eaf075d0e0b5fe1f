"""The error for an expression that is refused."""

from collections.abc import Iterable

from dicelab.errors import InputError
from dicelab.i18n import gettext

type Span = tuple[int, int]


class ExpressionError(InputError):
    """A refusal with its `cause`, the `span` of text (start, stop) at fault, and corrected expressions."""

    def __init__(self, cause: str, span: Span, suggestions: Iterable[str] = ()) -> None:
        self.cause = cause
        self.span = span
        self.suggestions = tuple(suggestions)
        match self.suggestions:
            case [first, second]:
                template = gettext("Position {position}: {cause} Try “{first}” or “{second}”.")
            case [first]:
                template, second = gettext("Position {position}: {cause} Try “{first}”."), ""
            case _:
                template, first, second = gettext("Position {position}: {cause}"), "", ""
        super().__init__(template.format(position=span[0] + 1, cause=cause, first=first, second=second))
