"""The meaning of a heading or row label. `resources/headings.toml` holds the words of each language."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from enum import Flag, auto
from functools import lru_cache
from unicodedata import normalize

from dicelab.resource_paths import RESOURCE_DIRECTORY


class Heading(Flag):
    BLANK = auto()
    UNKNOWN = auto()  # perhaps the name of a team
    TEAM_NAME = auto()  # Team A
    TEAM = auto()  # the column holds the names of teams
    PERSON = auto()  # the column holds the names or email addresses of students
    SECTION = auto()  # Period
    INDEX = auto()  # Trial no.
    ROLL = auto()  # a result or a running index
    RESULT = auto()  # Sum, Your rolls
    TOTAL = auto()  # a result, a count, or the total of other columns
    EXTREME = auto()  # Min or Max: a result, a statistic or a first name
    COUNT = auto()  # Frequency, How many 7s?
    NUMBERED_DIE = auto()  # Die 1
    NUMBERED_ROLL = auto()  # Roll 1: a die, or one result of a team
    STATISTIC = auto()  # Mean, Expected, Percent
    DETAIL = auto()  # Date, Notes, Age
    EXAMPLE = auto()

    NAMES = TEAM | PERSON
    TOTALS = RESULT | TOTAL | EXTREME
    CORNER = NAMES | INDEX | ROLL
    RESULTS = RESULT | ROLL
    NUMBERED = NUMBERED_DIE | NUMBERED_ROLL
    VARIABLE = RESULTS | INDEX | COUNT | NUMBERED_DIE
    HEADER = VARIABLE | NAMES | NUMBERED
    NOT_DATA = STATISTIC | DETAIL | EXAMPLE


VOCABULARY = tomllib.loads((RESOURCE_DIRECTORY / "headings.toml").read_text("utf-8"))
_NUMBERS = {word: str(n) for n, words in enumerate(VOCABULARY["numbers"], 1) for word in words.split()}
_WORDS = {word: key for key, words in VOCABULARY["words"].items() for word in words.split()} | _NUMBERS
_SYNONYMS = {word + suffix: key for word, key in _WORDS.items() for suffix in ("s", "es") if word[2:]}
_SYNONYMS |= {word + end: f"{n} COUNT" for word, n in _NUMBERS.items() for end in ("s", "es", "en", "er")}
_SYNONYMS |= _WORDS | {chr(ord("⚀") + index): f"{index + 1} COUNT" for index in range(6)}

RESULT_WORD = "(RESULT|SUM|ROLLS?|ROLLED|DIE|NUMBER|LOWEST|HIGHEST)"
_KNOWN_WORDS = r"(?!.*(TEAM|PERSON))(([A-Z]+|[a-z0])( |$))+"  # so the Mean Girls are no statistic
# The first match wins. Keys of the vocabulary are in capitals, and 0 stands for any number.
_PATTERNS = {
    Heading.EXAMPLE: r"(?!.+EXAMPLE 0).*EXAMPLE.*|SAMPLE( [a-z]+| NAME| PERSON| TEAM| RESULT| NO)?",
    Heading.SECTION: r"SECTION( SECTION| NO| NUMBER)?|QUESTION (\w+ )?SECTION(?!.*ROLL).*",
    Heading.TEAM: r"(NAME |DETAIL |NO |NUMBER )?TEAM( NAME| NO| NUMBER)?|DIE (NO|NAME)|(DIE )?COLOR"
    r"|QUESTION.*TEAM(?!.*ROLL).*",
    Heading.PERSON: r"(QUESTION |ORDINAL )?(NAME|PERSON)( NAME| PERSON| NO| NUMBER)?|.*EMAIL.*",
    Heading.INDEX: r"i|NO|TRIAL|unnamed 0|(ROLL|TRIAL) (NO|NUMBER|n|TEAM)|(NO|NUMBER|n) (ROLL|TRIAL)",
    Heading.ROLL: r"ROLL|NUMBER",
    Heading.NUMBERED_DIE: r"(DIE|d) (NO )?0|DIE [a-j]|(0 )?ORDINAL DIE|0 DIE",
    Heading.NUMBERED_ROLL: r"(ROLLS?|TRIAL|SUM|RESULT|BATCH|SAMPLE|r)( NO| NUMBER| n)? 0( 0)?|0 (ROLL|TRIAL)"
    r"|(?!ORDINAL$)((ROLL|TRIAL|0) )?ORDINAL( (ROLLS?|TRIAL|BATCH|RESULT|SUM|0)){0,2}",
    Heading.UNKNOWN: r"DAY 0|(.*?0){4}.*",  # a row with a list of rolls is no header
    Heading.STATISTIC: rf"(?=.*STATISTIC){_KNOWN_WORDS}|\w+ x COUNT|p|p x|fx|SECTION COUNT",
    Heading.TEAM_NAME: r"(?!.*COUNT)((TEAM|TABLE|PERSON)( NO)? 0|TEAM .+|.+ TEAM)",
    Heading.DETAIL: rf"(?=.*(DETAIL|DAY|TABLE|TIMESTAMP))(?!.*(COUNT|ROLLS|RESULT|SUM)){_KNOWN_WORDS}",
    Heading.COUNT: r"n|f|obs|(NO|NUMBER) (ROLLS|RESULT)|ROLLED( an?)? 0|.*COUNT.*",
    Heading.TOTAL: r"(SECTION |NO )?TOTAL( [A-Z]+)?",
    Heading.EXTREME: r"MIN|MAX",
    Heading.RESULT: rf"((0|TOTAL|ORDINAL|BATCH) )*{RESULT_WORD}( ({RESULT_WORD}|TOTAL|0|d))*|0 d 0"
    r"|QUESTION .*\byou\b.*(ROLL|get)|(.* )?((we|i) (are|got|ROLLED|have)|are|(ROLLS|RESULT) (are|were))\b.*",
}
_REMARK = re.compile(r"(?i)(?<=.)\((?!(demo|example|exemple|beispiel|ejemplo)\D*$)[^()%]*\):?$")
_EMAIL = re.compile(r"(?<![^\s@<>(])[^\s@<>(]++@[^\s@]+\.\w+>?")


@lru_cache(maxsize=8192)
def _normalize_heading(text: str) -> str:
    """Return the words of `text` with the key of each known one: 'Würfel_Nr. 2' gives 'DIE NO 2'."""
    text = re.sub(r"\bdés?\b", "die", text[:200].lower())  # without its accent, it is a preposition
    text = re.sub(r"[\u0300-\u036f]|(?<=\b[a-z])\.(?=[a-z]\b)", "", normalize("NFKD", text))
    text = re.sub(r"^(our|my|their|other) (team|group)$", r"team \1 a", text)  # one team, unlike "Your team"
    text = re.sub(r"(?<=\d)(st|nd|rd|th|e|eme)\b|(?<=\b1)er\b", " first", text)
    text = re.sub(r"(?<=\d)(['’]?s|er)\b", " count", text)
    text = re.sub(r"^\D* of( an?)? -?\d+$", r"\g<0> count", text)  # "Sum of 2", unlike "Sum 2"
    words = re.findall(r"(?:(?<!\w)[-−])?\d{1,15}|[^\W\d_]+|[#%×*⚀-⚅]", text)
    if len(words) == 1 and words[0] in _NUMBERS:
        return f"{_NUMBERS[words[0]]} COUNT"
    return " ".join(filter(None, (_SYNONYMS.get(word, word) for word in words))).replace("−", "-")


def matches_heading(text: str, pattern: str) -> bool:
    """Return whether the words of `text` match `pattern`, without a remark in parentheses at the end."""
    text = _REMARK.sub("", text[:200])
    return bool(re.fullmatch(pattern, re.sub(r"-?\d+", "0", _normalize_heading(text))))


@lru_cache(maxsize=8192)
def classify_heading(text: str) -> Heading:
    if not text or _EMAIL.search(text[:200]):
        return Heading.UNKNOWN if text else Heading.BLANK
    types = (key for key, pattern in _PATTERNS.items() if matches_heading(text, pattern))
    return next(types, Heading.UNKNOWN)


def parse_numbered_headings(texts: Iterable[str]) -> dict[str, tuple[str, int]]:
    """Return the wording and number of each text that has one: 'Sum of 2' gives ('SUM', 2).

    Among several numbers, as in '2s out of 40', it is the last that varies in texts of that wording.
    """
    wordings, parsed = defaultdict[str, dict[str, list[str]]](dict), dict[str, tuple[str, int]]()
    for text in texts:
        if numbers := re.findall(r"-?\d+", words := _normalize_heading(text)):
            wording = re.sub(r" COUNT| ORDINAL|(?<=\w)s\b| an?\b", "", re.sub(r"-?\d+", "0", words))
            wordings[wording][text] = numbers
    for wording, by_text in wordings.items():
        columns = zip(*by_text.values(), strict=True)
        position = max((index for index, column in enumerate(columns) if len(set(column)) > 1), default=-1)
        parsed |= {text: (wording, int(numbers[position])) for text, numbers in by_text.items()}
    return parsed


def has_number(text: str) -> bool:
    """Return whether `text` has a number, in digits or in words."""
    return any(map(str.isdecimal, _normalize_heading(text)))


def is_team_name(text: str) -> bool:
    """Return whether a title or lone heading names a team: 'Owls' does, 'Lab 1 results' does not."""
    pattern = rf".*\b({RESULT_WORD}|SECTION|DETAIL|GREETING|QUESTION|sep|experiment)\b.*"
    is_phrase = "?" in text or matches_heading(text.removesuffix(" die"), pattern)
    allowed = Heading.TEAM_NAME if is_phrase else Heading.TEAM_NAME | Heading.UNKNOWN | Heading.EXTREME
    return classify_heading(text) in allowed and len(text.split()) <= 4


def remove_count_words(heading: str) -> str:
    """Return the team name in the heading of a column of counts: 'Owls count' gives 'Owls'."""
    pattern = r"COUNT|NO|NUMBER|ROLLS|ROLLED|TOTAL|obs|[fn]|seen|absolute|"
    return " ".join(word for word in heading.split() if not matches_heading(word, pattern)).strip("_-:()")


def mask_emails(text: str, replacement: str = "…@…") -> str:
    """Return `text` without its email addresses, which must not appear on a projector."""
    return _EMAIL.sub(replacement, text) if "@" in text else text
