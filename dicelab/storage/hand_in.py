"""Encodes a team as one line of text that survives chat and email.

    Dice Lab rolls: "Owls", sum 2d6, N=3: 7 3+4 11 end (id 3f9a2c71be04, rev 3)

A tally row has a count, as in 7x6. Unsafe characters in the name and the experiment code are
percent-encoded. The optional ID and revision follow `end`, where version 1.0.0 ignores them.
The line is a stored format and is never translated.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from dicelab.errors import InputError, quote_text
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.lab.editor import normalize_team_name
from dicelab.lab.roll_entry import parse_faces, parse_outcome
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.storage.experiment_code import format_experiment_code, parse_experiment_code

_QUOTES, _APOSTROPHES, _DASHES = "“”„‟«»″", "‘’‚‛′", "‐‑‒–—−"
_NORMALIZATION_TABLE = str.maketrans(
    dict.fromkeys(_QUOTES, '"')
    | dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys(_DASHES, "-")
    | dict.fromkeys("*_`~\\\u200b\u200e\u200f\u00ad\ufeff")
)
# Characters that Markdown, HTML, emoji codes, link detection or autocorrection would change.
_UNSAFE_CHARACTER = re.compile(
    rf'[%"*_`~\\<>\[\]|:;@…{_QUOTES}{_APOSTROPHES}{_DASHES}]|(?<=-)-|(?<=\.)\.|\((?=\w\w?\))'
)
_REPLY_PREFIX = re.compile(r"^(?:[ \t]*(?:>|&gt;))+", re.M)
_START_MARKER = re.compile(r"Dice Lab rolls ?:", re.I)
_HEADER = re.compile(r' ?"+([^"]+)"+ ?, ([^,]+), N ?= ?(\d{1,13}) ?:', re.I)
_HEADER_FRAGMENT = re.compile(r"(?:\dd\d+(?: [a-z]+)?|expression [^,]{1,1500}), N ?= ?\d+ ?:", re.I)
_END_MARKER = re.compile(r" end\b(?: ?\(id ([0-9a-z]{1,32}) ?, ?rev (\d{1,15})\))?", re.I)
_NAME = re.compile(r' ?"+([^"]+)')
_NUMBER_LIST = re.compile(r"(?<![\d:/.])(?:\d{1,3},? ){5}\d|(?<![\d:/.])(?:\d{1,3},){5}\d")
_ROW = re.compile(r"(-?\d{1,16}(?:\+-?\d{1,16})*)(\+)?(?:[x×](\d{1,13}))?")
_DETECTION_PATTERN = re.compile(rf'Lab[\s>]+rolls\s?:[\s>\\]*["{_QUOTES}]')
_SEARCH_CHUNK_LENGTH, _SEARCH_CHUNK_OVERLAP = 1 << 18, 100  # a search holds the GIL until it ends


@dataclass
class HandInParseResult:
    teams: list[Team] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def format_hand_in_line(team: Team) -> str:
    rolls = team.rolls
    face_rows = iter(rolls.experiment.get_face_values(rolls.faces).tolist())
    rows = zip(rolls.outcomes.tolist(), rolls.has_faces.tolist(), strict=True)
    tokens = [_format_faces(next(face_rows)) if has_faces else str(outcome) for outcome, has_faces in rows]
    if rolls.frequencies is not None:
        pairs = zip(tokens, rolls.frequencies.tolist(), strict=True)
        tokens = [f"{token}x{frequency}" for token, frequency in pairs if frequency]
    name = _encode_unsafe_characters(team.name)
    code = _encode_unsafe_characters(format_experiment_code(rolls.experiment)).replace(",", "%2C")
    header = f'Dice Lab rolls: "{name}", {code}, N={rolls.trial_count}:'
    end = f"end (id {team.persistent_id}, rev {team.revision})" if team.persistent_id else "end"
    return " ".join([header, *tokens, end])


def _encode_unsafe_characters(text: str) -> str:
    return _UNSAFE_CHARACTER.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), text)


def _format_faces(faces: list[int]) -> str:
    """Join `faces` with plus signs. A single face gets a trailing one, to distinguish it from an outcome."""
    return "+".join(map(str, faces)) + "+" * (len(faces) == 1)


def contains_hand_in_lines(text: str) -> bool:
    return "rolls" in text and any(
        _DETECTION_PATTERN.search(text, start, start + _SEARCH_CHUNK_LENGTH + _SEARCH_CHUNK_OVERLAP)
        for start in range(0, len(text), _SEARCH_CHUNK_LENGTH)
    )


def parse_hand_in_lines(text: str) -> HandInParseResult:
    """Parse every hand-in line in `text`, regardless of wrapping, reply quoting and surrounding text."""
    unquoted_text = _REPLY_PREFIX.sub("", text.replace("\r", "\n"))
    preamble, *segments = _START_MARKER.split(" ".join(unquoted_text.translate(_NORMALIZATION_TABLE).split()))
    result, remainders = HandInParseResult(), [preamble]
    for segment in segments:
        try:
            team, remainder = _parse_team(segment)
        except InputError as error:
            name = _NAME.match(segment)
            message = (
                gettext("The line of {name} is refused. {reason} Ask for it again.")
                if name
                else gettext("A line is refused. {reason} Ask for it again.")
            )
            result.errors.append(message.format(name=name and quote_text(unquote(name[1])), reason=error))
        else:
            result.teams.append(team)
            remainders.append(remainder)
    for remainder in remainders:
        if _HEADER_FRAGMENT.search(remainder):
            result.errors.append(gettext("A line is refused. Its start is missing. Ask for it again."))
        elif numbers := _NUMBER_LIST.search(remainder):
            message = gettext("Left out: {numbers} (numbers outside the lines). Paste them on their own.")
            result.warnings.append(message.format(numbers=quote_text(remainder[numbers.start() :])))
    return result


def _parse_team(segment: str) -> tuple[Team, str]:
    """Parse the text after a start marker. Return the team, and the text that follows its line."""
    header = _HEADER.match(segment)
    if not header:
        raise InputError(gettext("The name, dice or N at its start are incomplete."))
    end, expected_count = _END_MARKER.search(segment, header.end()), int(header[3])
    if not end:
        raise InputError(gettext("It says N={count} but has no “end”.").format(count=expected_count))
    experiment = parse_experiment_code(unquote(header[2]))
    if not experiment:
        raise InputError(gettext("{text} is not a setup.").format(text=quote_text(header[2])))
    rolls = _parse_rolls(experiment, segment[header.end() : end.start()].split())
    if rolls.trial_count != expected_count:
        message = gettext("It says N={expected} but holds {count}, so it is incomplete or changed.")
        raise InputError(message.format(expected=expected_count, count=format_count(rolls.trial_count)))
    name = normalize_team_name(unquote(header[1]))
    team = Team(name, rolls, persistent_id=(end[1] or "").lower(), revision=int(end[2] or 0))
    return team, segment[end.end() :]


def _parse_rolls(experiment: Experiment, tokens: list[str]) -> Rolls:
    rows = {token: _parse_row(experiment, token) for token in dict.fromkeys(tokens)}
    rolls = Rolls.from_rolls(experiment, (rows[token][0] for token in tokens))
    has_frequency = {frequency is not None for _, frequency in rows.values()}
    if len(has_frequency) > 1:
        raise InputError(gettext("It mixes a tally with single rolls."))
    frequencies = [rows[token][1] or 0 for token in tokens] if True in has_frequency else None
    return Rolls.from_arrays(experiment, rolls.outcomes, rolls.has_faces, rolls.faces, frequencies)


def _parse_row(experiment: Experiment, token: str) -> tuple[Roll, int | None]:
    """Return the roll in `token`, and its frequency if it is a tally row."""
    match = _ROW.fullmatch(token)
    if not match or (match[2] and "+" in match[1]):
        raise InputError(gettext("It is incomplete or changed at {text}.").format(text=quote_text(token)))
    text, single_face_marker, frequency = match.groups()
    try:
        has_faces = "+" in text or single_face_marker
        roll = parse_faces(experiment, text.split("+")) if has_faces else parse_outcome(experiment, text)
    except InputError as error:
        raise InputError(
            gettext("{text} is not a possible result.").format(text=quote_text(token))
        ) from error
    return roll, int(frequency) if frequency else None
