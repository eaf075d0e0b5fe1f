"""Selects a language from the preferences of the system, the command line or a browser."""

import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from gettext import NullTranslations
from typing import NamedTuple

from dicelab.i18n import catalog

_MAX_ACCEPT_LANGUAGE_LENGTH = 500
_ACCEPT_LANGUAGE_PATTERN = r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?))?\s*"


class Language(NamedTuple):
    code: str
    name: str  # in the language itself
    translations: NullTranslations
    decimal_separator: str = "."
    group_separator: str = ","

    @property
    def tag(self) -> str:
        """The BCP 47 tag, as in HTML's `lang` attribute."""
        return self.code.replace("_", "-")


ENGLISH = Language("en", "English", NullTranslations())

_load_cached_catalog = cache(catalog.load_catalog)


def get_language_codes() -> list[str]:
    return [ENGLISH.code, *catalog.find_catalog_codes()]


def find_language(tag: str) -> Language | None:
    """Return the language of a `tag` such as 'de', 'es-MX' or 'fr_CA.UTF-8', or None if it has no catalog.

    The region selects the number separators: Spanish has a decimal comma in Spain and a point in Mexico.
    """
    primary, *subtags = re.split(r"[-_]", re.split(r"[.@]", tag)[0].lower())
    if primary in ("en", "c", "posix"):
        return ENGLISH
    regional_codes = [f"{primary}_{part.title() if len(part) == 4 else part.upper()}" for part in subtags]
    available_codes = [code for code in catalog.find_catalog_codes() if code.partition("_")[0] == primary]
    if not available_codes:
        return None
    code = next((code for code in regional_codes if code in available_codes), available_codes[0])
    translations = _load_cached_catalog(code)
    decimal_separator, group_separator = next(
        tuple(separators)
        for identifier in (*regional_codes, code)
        if (separators := translations.pgettext("number separators", identifier)) != identifier
    )
    return Language(
        code, translations.pgettext("metadata", "name"), translations, decimal_separator, group_separator
    )


def negotiate_language(tags: Iterable[str], default: Language = ENGLISH) -> Language:
    """Return the first available language of `tags`, which are in order of preference."""
    return next(filter(None, map(find_language, tags)), default)


def parse_accept_language(header: str) -> list[str]:
    """Return the acceptable tags of an Accept-Language `header`, in order of preference."""
    items = header[:_MAX_ACCEPT_LANGUAGE_LENGTH].split(",")
    matches = filter(None, (re.fullmatch(_ACCEPT_LANGUAGE_PATTERN, item, re.ASCII) for item in items))
    qualities = {match[1]: float(match[2] or 1) for match in matches}
    return sorted(filter(qualities.get, qualities), key=lambda tag: -qualities[tag])


def get_system_tags() -> list[str]:
    """Return the languages that the environment requests or, on Windows, the display language."""
    locale_name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    tags = [tag for tag in (*os.environ.get("LANGUAGE", "").split(":"), locale_name) if tag]
    if sys.platform == "win32" and not tags:
        import ctypes
        import locale

        tags = [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")]
    return tags


def add_system_region(tag: str, system_tags: Iterable[str]) -> str:
    """Return the first of `system_tags` that is `tag` with a region, or else `tag`."""
    return next((other for other in system_tags if other.startswith((f"{tag}_", f"{tag}-"))), tag)
