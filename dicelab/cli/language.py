"""The `--language` option, which is read before any message is translated."""

from itertools import takewhile

from dicelab.errors import InputError, quote_text
from dicelab.i18n import gettext, negotiate_language, set_language
from dicelab.i18n.language import add_system_region, find_language, get_language_codes, get_system_tags

_SHORTEST_ABBREVIATION = "--lan"  # argparse accepts abbreviations, and `--la` is one of `--layout`


def apply_language_option(arguments: list[str]) -> str | None:
    """Remove `--language` from `arguments`, set that language or else the system's, and return its value."""
    system_tags = get_system_tags()
    set_language(negotiate_language(system_tags))
    if (tag := _pop_language_option(arguments)) is None:
        return None
    if not (language := find_language(add_system_region(tag, system_tags))):
        message = gettext("--language must be one of {codes}, not {text}.")
        raise InputError(message.format(codes=", ".join(get_language_codes()), text=quote_text(tag)))
    set_language(language)
    return tag


def _pop_language_option(arguments: list[str]) -> str | None:
    """Remove every occurrence of the option before `--`, and return the last value."""
    for index, argument in enumerate(takewhile("--".__ne__, arguments)):
        name, separator, value = argument.partition("=")
        if name.startswith(_SHORTEST_ABBREVIATION) and "--language".startswith(name):
            del arguments[index]
            if not separator and index < len(arguments):
                value = arguments.pop(index)
            later_value = _pop_language_option(arguments)
            return value if later_value is None else later_value
    return None
