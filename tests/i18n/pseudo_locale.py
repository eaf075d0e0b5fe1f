"""A generated language that is 40% longer than English and has no ASCII letters.

Any ASCII word that a user sees in this language has not been translated.
"""

import re
from functools import cache
from gettext import NullTranslations
from string import ascii_letters

from dicelab.i18n.language import Language
from tests.i18n.catalog_support import get_template

LENGTH_FACTOR = 1.4
_PSEUDO_LETTERS = "áƀçðéƒğĥíĵķĺɱñóþɋŕšţúṽŵẋýžÁßÇÐÉḞĞĤÍĴĶĹṀÑÓÞǪŔŠŢÚṼŴẊÝŽ"
_LETTER_TABLE = str.maketrans(ascii_letters, _PSEUDO_LETTERS)
_PADDING_LETTER = "é"  # of average width
_PROTECTED_PATTERN = re.compile(r"(\{[^{}]*\}|%\(\w+\)[sr]|%[sr]\b|</?[a-z][^<>]*>|&\w+;|\*\.\w+)")


def pseudo_translate(message):
    """Replace the letters of `message`, and lengthen its words evenly. Fields and markup are unchanged."""
    parts = _PROTECTED_PATTERN.split(message)
    text = "".join(parts[::2])
    padding_per_letter = (LENGTH_FACTOR - 1) * len(text) / max(len(re.findall("[A-Za-z]", text)), 1)
    letter_count = 0

    def translate_word(match):
        nonlocal letter_count
        previous_padding = round(letter_count * padding_per_letter)
        letter_count += len(match[0])
        padding = round(letter_count * padding_per_letter) - previous_padding
        return match[0].translate(_LETTER_TABLE) + _PADDING_LETTER * padding

    parts[::2] = [re.sub("[A-Za-z]+", translate_word, part) for part in parts[::2]]
    parts[::2] = [re.sub(r"(?<=\d)\.(?=\d)", ",", part) for part in parts[::2]]  # as a translator does
    return "".join(parts)


def is_pseudo_translated(text):
    return not set(text).isdisjoint(_PSEUDO_LETTERS)


class PseudoTranslations(NullTranslations):
    """Translates only extracted messages, as a real catalog does."""

    def gettext(self, message):
        return self.pgettext(None, message)

    def ngettext(self, singular, plural, count):
        return self.npgettext(None, singular, plural, count)

    def npgettext(self, context, singular, plural, count):
        message = singular if count == 1 else plural
        return pseudo_translate(message) if get_template().get(singular, context) else message

    @cache  # noqa: B019 (there is one instance)
    def pgettext(self, context, message):
        return pseudo_translate(message) if get_template().get(message, context) else message


PSEUDO_LANGUAGE = Language("de", "Pseudo", PseudoTranslations(), ",", "\N{NARROW NO-BREAK SPACE}")
