"""Message translation and number separators in the active language.

Call these functions when a message is used, never at import time, and do not cache their results.
Importing this package loads only the standard library.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from dicelab.i18n.language import ENGLISH, Language
from dicelab.i18n.language import negotiate_language as negotiate_language
from dicelab.i18n.language import parse_accept_language as parse_accept_language

_process_language = ENGLISH
_context_language = ContextVar[Language]("language")


def get_language() -> Language:
    return _context_language.get(_process_language)


def set_language(language: Language) -> None:
    """Set the language of every thread. Existing widgets keep their text."""
    global _process_language
    _process_language = language


@contextmanager
def use_language(language: Language) -> Iterator[None]:
    """Override the language in the current thread or asyncio task only."""
    with _context_language.set(language):
        yield


def gettext(message: str) -> str:
    """Return `message` in the active language."""
    return message and get_language().translations.gettext(message)  # "" is the ID of the catalog's header


def ngettext(singular: str, plural: str, count: int) -> str:
    """Return the plural form for `count` in the active language."""
    return get_language().translations.ngettext(singular, plural, count)


def format_plural(singular: str, plural: str, count: int, **fields: object) -> str:
    """Return the plural form for `count` in the active language, with `{count}` and `fields` substituted."""
    return ngettext(singular, plural, count).format(count=format_count(count), **fields)


def pgettext(context: str, message: str) -> str:
    """Return `message` in the active language, disambiguated by `context`."""
    return get_language().translations.pgettext(context, message)


def npgettext(context: str, singular: str, plural: str, count: int) -> str:
    """Return the plural form for `count` in the active language, disambiguated by `context`."""
    return get_language().translations.npgettext(context, singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant `message` for extraction. Pass it to `gettext` where it is displayed."""
    return message


def localize_number(text: str) -> str:
    """Replace the separators and minus sign of a number that Python formatted: '-1,000.5'."""
    language = get_language()
    mantissa, marker, exponent = text.partition("e")
    symbols = {ord("."): language.decimal_separator, ord(","): language.group_separator, ord("-"): "−"}
    return mantissa.translate(symbols) + marker + exponent


def format_count(count: int) -> str:
    """Format an integer with digit grouping and a true minus sign: '1,000', '−3'."""
    return f"{count:,}".replace(",", get_language().group_separator).replace("-", "−")
