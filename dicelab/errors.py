"""The exception for invalid user input."""

from dicelab.i18n import gettext

_MAX_QUOTED_LENGTH = 40


class InputError(Exception):
    """Typed, pasted or opened input is invalid. The message is a translated sentence, displayed unchanged."""


def quote_text(text: str) -> str:
    """Return user-supplied `text` in quotation marks for a message, on one line and truncated."""
    printable = "".join(char if char.isprintable() else " " for char in text[: _MAX_QUOTED_LENGTH + 1])
    if len(printable) > _MAX_QUOTED_LENGTH:
        printable = printable[: _MAX_QUOTED_LENGTH - 1] + "…"
    # Translators: The quotation marks of the language.
    return gettext("“{text}”").format(text=printable)
