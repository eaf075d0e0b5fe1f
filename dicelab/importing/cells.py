"""Classification of cell text, and parsing of the rolls in one cell."""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from math import nan

import numpy as np
from numpy.typing import NDArray

from dicelab.experiments.experiment import Experiment
from dicelab.importing.headings import VOCABULARY, has_number, parse_numbered_headings
from dicelab.lab.roll_entry import accepts_joined_faces
from dicelab.lab.rolls import Roll
from dicelab.probability.arrays import FaceArray

type Mask = NDArray[np.bool_]
type Indexes = NDArray[np.intp]
type Values = NDArray[np.float64]  # NaN marks a cell that is not a number


class Kind(IntEnum):
    BLANK = 0
    MISSING = 1  # N/A, a dash, "absent"
    TEXT = 2
    DATE = 3  # or a time, or the score of a quiz
    MALFORMED = 4  # a failed attempt at a number: #DIV/0!, 7?, about 7
    SEQUENCE = 5  # 3+4, or a list
    NUMBER = 6


UNEVALUATED_FORMULA = "="  # the text of a formula with no stored value
_MAX_NUMBER = 1e15  # an integer below it is exact as a float
_MONTHS = {word: str(n) for n, words in enumerate(VOCABULARY["months"], 1) for word in words.split()}
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_GROUPED = re.compile(r"-?\d{1,3}([,'’\u00a0\u202f]\d{3}){1,4}")
_PATTERNS = {  # the first match wins
    Kind.BLANK: "",
    Kind.NUMBER: rf"{_GROUPED.pattern}|[-+]?(\d++[.,]?\d*+|[.,]\d+)(e[-+]?\d{{1,3}})?(\s?%)?",
    Kind.MISSING: r"#?n ?[./]? ?a\.?|#nv|#?n/d|nan|null|none|<na>|[-—‒―_.…]+|abs\.?|absente?|ausente|abwesend"
    r"|fehlt|missing|sick|dnf|k\. ?a\.",
    Kind.DATE: r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?-\d\d?-\d{4}|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d?/\d\d?)"
    rf"([ T,].*)?|[\d.]+ / \d+|\d\d?:\d\d.*|\d\d?[-. ]+{_MONTH}\b.*|{_MONTH}[-. ]+\d.*",
    Kind.MALFORMED: r"#\w[\w/]*[!?]|[-+]?inf|\?+|=|(about|approx\.?|ca\.?|~) ?\d+|\d+[^\ds.:)]|[^\w#]\d+\W?",
}
_DAY_AND_MONTH = re.compile(
    r"20\d\d-(\d\d)-(\d\d)|(\d\d?)/(\d\d?)(?:/(?:20)?[1-9]\d)?|(\d\d?)\.(\d\d?)\.20\d\d"
    rf"|(\d\d?)[-. ]+({_MONTH})\.?|({_MONTH})[-. ]+(\d\d?)"
)
_LEAD = re.compile(r"[^\W\d][^\d\n]{0,40}(?:[ :]|\d+ [^\d\n]{2,40}: ?)(?=\d+,? \d+,? \d+|\d+,\d+,\d+)")
_REMARK = re.compile(r"(?<=\d) (?:\((?:\d+ )?[^\W\d]|:\S|([^\W\d]{2,}))\D*+$")  # "done", "(6 rolls)", ":)"
_ITEM = re.compile(r"(?:[^\s,;\[\]()]| (?=[-+=] )|(?<= [-+=]) )+")
_CONJUNCTION = re.compile(rf"\b(?:{VOCABULARY['conjunctions'].replace(' ', '|')})\b|&| / |[.!](?=\s|$)", re.I)
_DASHES = str.maketrans("–−", "--")
_SHAPE = _DASHES | str.maketrans("023456789", "1" * 9)


def classify_cell(text: str) -> tuple[Kind, float]:
    """Return the kind of `text` and its value, which is NaN unless it is a number."""
    if (kind := _classify_shape(text[:200].translate(_SHAPE))) is not Kind.NUMBER:
        return kind, nan
    text = text.translate(_DASHES)
    if text[0] != "0" and _GROUPED.fullmatch(text):
        return kind, float(re.sub(r"[^-\d]", "", text))
    value = float(text[:200].rstrip("%").replace(",", ".")) / (100 if text[-1] == "%" else 1)
    return (kind, value) if abs(value) < _MAX_NUMBER and len(text) < 200 else (Kind.MALFORMED, nan)


@lru_cache(maxsize=4096)
def _classify_shape(shape: str) -> Kind:
    """Classify a text in which every digit is 1, so that a million timestamps share a few calls."""
    for kind, pattern in _PATTERNS.items():
        if re.fullmatch(pattern, shape, re.I):
            return kind
    words = re.findall(r"\d+|[^\W\d]+", _CONJUNCTION.sub(" ", shape))
    is_list = 2 * sum(map(str.isdecimal, words)) > max(2, len(words))
    has_start = re.match(r"\W{0,3}\d+\W", shape) or _LEAD.match(shape)
    return Kind.SEQUENCE if is_list and has_start else Kind.TEXT


def is_increasing(values: Values, min_length: int) -> bool:
    """Return whether the numbers in `values` strictly increase, and are at least `min_length`."""
    numbers = values[~np.isnan(values)]
    return len(numbers) >= min_length and bool((np.diff(numbers) > 0).all())


def is_running(values: Values) -> bool:
    """Return whether the numbers in `values` count up from 0 or 1."""
    numbers = values[~np.isnan(values)]
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def is_outcome(experiment: Experiment, values: Values) -> Mask:
    outcomes = experiment.support.outcomes
    return np.asarray(outcomes.take(outcomes.searchsorted(values), mode="clip") == values)


def evaluate_faces(experiment: Experiment, faces: FaceArray) -> Values:
    """Return the result of each row of face numbers, or NaN where one is 0."""
    return np.where(np.asfortranarray(faces).all(axis=1), experiment.evaluate_faces(faces.T.clip(1)), nan)


def _create_roll(experiment: Experiment, face_texts: list[str]) -> Roll | None:
    """Return the roll whose dice show these values, or None unless every die has a valid one."""
    if not experiment.is_single_throw or len(face_texts) != experiment.dice_count:
        return None
    faces = experiment.get_face_numbers(np.array([[classify_cell(text)[1] for text in face_texts]]))
    return Roll.from_faces(experiment, faces[0].tolist()) if faces.all() else None


@lru_cache(maxsize=4096)
def parse_item(experiment: Experiment, text: str) -> Roll | None:
    """Parse '7', '3-4', '3+4=7', or a date that a spreadsheet made of two faces."""
    kind, value = classify_cell(text)
    if kind is Kind.NUMBER:
        return Roll(int(value)) if value.is_integer() and int(value) in experiment.support else None
    if match := _DAY_AND_MONTH.fullmatch(text.lower()):
        return _create_roll(experiment, [_MONTHS.get(part, part) for part in match.groups() if part])
    if not accepts_joined_faces(experiment):
        return None
    faces, _, stated = text.translate(_DASHES).partition("=")
    roll = _create_roll(experiment, re.split(r"(?<=\d) ?[-+] ?", faces.strip()))
    return roll if roll and stated.strip() in ("", str(roll.outcome)) else None


@lru_cache(maxsize=4096)
def parse_faces(experiment: Experiment, text: str) -> Roll | None:
    """Parse a cell that holds every face of one roll: '4, 6', '4-6' or '46'."""
    roll = _create_roll(experiment, list(text) if text.isdecimal() else _ITEM.findall(text))
    return roll or (None if classify_cell(text)[0] is Kind.NUMBER else parse_item(experiment, text))


def split_items(experiment: Experiment, text: str) -> list[str]:
    """Split a cell that may hold a list: 'I got 7, 3 + 4 and 9.' has three items."""
    if classify_cell(text)[0] is not Kind.SEQUENCE:
        return [text]
    text = text[lead.end() :] if (lead := _LEAD.match(text)) else text
    remark = _REMARK.search(text) if len(_ITEM.findall(text[:200])) > 3 else None  # not in "3 - 2 times"
    text = text[: remark.start()] if remark and not has_number(remark[1] or "") else text
    items = _ITEM.findall(_CONJUNCTION.sub(" ", text.translate(_DASHES)))
    is_dashed = len(items) == 1 and items[0].count("-") > 2 * experiment.dice_count  # too many to be faces
    return re.split(r"(?<=\d) ?- ?", items[0]) if is_dashed else items


def parse_keys(experiment: Experiment, texts: Collection[str]) -> dict[str, Roll]:
    """Return the result that each of `texts` names in a tally, as '3+4' and 'Sum of 7' do."""
    labels = [text for text in texts if classify_cell(text)[0] is Kind.TEXT]
    worded = {text: Roll(number) for text, (_, number) in parse_numbered_headings(labels).items()}
    return worded | {text: roll for text in texts if (roll := parse_item(experiment, text))}


def get_positional_keys(experiment: Experiment, shape: tuple[int, ...]) -> tuple[Values, FaceArray] | None:
    """Return the result and faces that each cell counts: one per result, or first die by second die."""
    support = experiment.support.outcomes.astype(float)
    if shape[1] == len(support) or shape == (len(support), 1):
        return np.resize(support, size := shape[0] * shape[1]), np.empty((size, 0), np.uint8)
    if experiment.is_single_throw and shape == (experiment.side_count,) * experiment.dice_count:
        faces = np.indices(shape, np.uint8).reshape(2, -1).T + 1
        return evaluate_faces(experiment, faces), faces
    return None
