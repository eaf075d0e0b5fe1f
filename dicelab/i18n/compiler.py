"""Compiles a `.po` file, with the data from Babel that the application needs at run time."""

import io
import re
from functools import cache
from gettext import c2py
from string import Formatter

from babel import Locale, localedata, numbers
from babel.messages import Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

_PERCENT_FIELD_PATTERN = re.compile(r"%(?:\(\w+\))?[sr]")  # argparse's messages use these


def compile_catalog(source: bytes, code: str, checksum: str) -> bytes:
    """Return the `.mo` data of `source`. An unusable translation is omitted, and so appears in English.

    The added entries are the `checksum`, the language's own name, and the separators of each of its regions.
    """
    catalog = read_po(io.BytesIO(source), locale=code)
    for message in list(catalog):
        if message.id and find_translation_error(message, catalog.plural_expr):
            catalog.delete(message.id, message.context)
    name = Locale.parse(code).get_display_name() or code
    catalog.add("checksum", checksum, context="metadata")
    catalog.add("name", name[0].upper() + name[1:], context="metadata")
    for identifier in localedata.locale_identifiers():
        if f"{identifier}_".startswith(f"{code}_"):
            # Groups are spaced as in ISO 80000-1 where the region uses a point, since 1.000 is ambiguous.
            group_separator = numbers.get_group_symbol(identifier).replace(".", "\N{NARROW NO-BREAK SPACE}")
            separators = numbers.get_decimal_symbol(identifier) + group_separator
            catalog.add(identifier, separators, context="number separators")
    write_mo(output := io.BytesIO(), catalog)
    return output.getvalue()


def find_translation_error(message: Message, plural_expression: str) -> str | None:
    """Return why the translation of `message` is unusable, or None. `plural_expression` selects its form."""
    sources = [message.id] if isinstance(message.id, str) else message.id
    translations = [message.string] if isinstance(message.string, str) else message.string or [""]
    if not all(translations):
        return "missing"
    if message.fuzzy:
        return "fuzzy"
    source_fields = [_get_fields(source) for source in sources]
    for index, translation in enumerate(translations):
        try:
            fields = _get_fields(translation)
        except ValueError:
            return "unbalanced braces"
        required = source_fields[-1]
        if message.pluralizable and index not in _get_plural_indices(plural_expression):
            required = set.intersection(*source_fields) - {"{count}"}  # the singular may be in words
        if not required <= fields <= set.union(*source_fields):
            return f"fields {sorted(fields)}, expected {sorted(source_fields[-1])}"
    return None


@cache
def _get_plural_indices(plural_expression: str) -> frozenset[int]:
    """Return the indices of the forms for counts above 1. In Russian, 21 has the same form as 1."""
    return frozenset(map(c2py(plural_expression), [*range(2, 200), 1_000_000]))


def _get_fields(text: str) -> set[str]:
    """Return each replacement field of `text`, with its conversion and format specification."""
    return set(_PERCENT_FIELD_PATTERN.findall(text)) | {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _, name, spec, conversion in Formatter().parse(text)
        if name is not None
    }
