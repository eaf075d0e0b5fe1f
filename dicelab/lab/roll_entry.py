"""State machines that parse keystrokes into rolls. They use no timers, so typing speed has no effect."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, gettext, ngettext
from dicelab.lab.rolls import Roll
from dicelab.number_parsing import parse_signed_integer
from dicelab.probability.die import Die

ENTER = "\n"
_TRIAL_TERMINATORS = ENTER + "])"
_SEPARATORS = " ,;"
_OPENING_BRACKETS = "[("
_MINUS_SIGNS = "-−"
_INTEGER = re.compile(r"[-−]?\d+")
_MAX_LISTED_FACES = 10
_MAX_INPUT_LENGTH = 1_000  # characters: more than the faces of 200 standard dice need


class Retraction(Enum):
    """Tells the caller to remove the last roll: it was the first face of an input such as '3 + 4'."""

    LAST_ROLL = auto()


def has_single_digit_faces(experiment: Experiment) -> bool:
    """Return whether faces can be typed without separators."""
    return all(abs(value) <= 9 for die in experiment.die_kinds for value in die.distinct_values)


def accepts_joined_faces(experiment: Experiment) -> bool:
    """Return whether '3+4' means two faces. For an expression that is not a sum, it could be arithmetic."""
    return experiment.is_single_throw and (
        experiment.is_sum or not isinstance(experiment, ExpressionExperiment)
    )


def format_faces(experiment: Experiment, faces: Sequence[int], separator: str = " ") -> str:
    """Return the values that the face numbers `faces` show, which may be those of only the first dice."""
    return separator.join(str(die.faces[face - 1]) for die, face in zip(experiment.dice, faces, strict=False))


def parse_roll(experiment: Experiment, text: str) -> Roll:
    """Parse an outcome such as '7' or '-3', or all faces of one roll, such as '3+4' or '4 6 5'."""
    text = text.strip().removeprefix("+" if experiment.support[0] < 0 else "")
    parts = _split_faces(experiment, text)
    if not all(map(_INTEGER.fullmatch, parts)):
        raise InputError(gettext("That is not a whole number."))
    if len(parts) == 1:
        return parse_outcome(experiment, text)
    is_joined = not set(text).isdisjoint(_get_joiners(experiment))
    if is_joined and experiment.is_single_throw and not accepts_joined_faces(experiment):
        raise InputError(gettext("This result is not a sum. Type the result, or choose “Each die”."))
    return parse_faces(experiment, parts)


def parse_outcome(experiment: Experiment, text: str) -> Roll:
    """Parse one possible outcome."""
    support, outcome = experiment.support, parse_signed_integer(text)
    if outcome is None or outcome not in support.span:
        message = gettext("It must be from {minimum} to {maximum}.")
        raise InputError(message.format(minimum=format_count(support[0]), maximum=format_count(support[-1])))
    if outcome not in support:
        raise InputError(gettext("These dice cannot give {value}.").format(value=outcome))
    return Roll(outcome)


def parse_faces(experiment: Experiment, parts: list[str]) -> Roll:
    """Parse the value of each die."""
    if not experiment.is_single_throw:
        raise InputError(
            experiment.select_by_unit(
                roll=gettext("Type one number for each roll."), game=gettext("Type one number for each game.")
            )
        )
    if len(parts) != experiment.dice_count:
        message = ngettext(
            "That is {face_count} faces for {dice_count} die.",
            "That is {face_count} faces for {dice_count} dice.",
            experiment.dice_count,
        )
        raise InputError(message.format(face_count=len(parts), dice_count=experiment.dice_count))
    return Roll.from_faces(experiment, list(map(_parse_face, experiment.dice, parts, strict=True)))


class RollEntry(ABC):
    """The input for one team's next roll. Invalid input is kept in `rejected_text` with `error_message`."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.rejected_text = ""
        self.error_message = ""
        self.skipped_text = ""  # the latest rejected input, once a valid roll has followed it
        self.rolls_since_skip = 0

    @property
    @abstractmethod
    def pending_text(self) -> str:
        """The input that is not yet a roll."""

    @abstractmethod
    def feed_character(self, char: str) -> Roll | Retraction | None: ...

    @abstractmethod
    def delete_character(self) -> bool:
        """Delete the last character or face, or else clear the error. Return False if there is neither."""

    def reject_text(self, text: str, error_message: str) -> None:
        self.rejected_text, self.error_message, self.skipped_text = text, error_message, ""

    def commit_input(self) -> Roll | None:
        """Terminate `pending_text` as Enter does. Return its roll, or None if it is empty or invalid."""
        roll = self.feed_character(ENTER) if self.pending_text else None
        return roll if isinstance(roll, Roll) else None

    def clear_input(self) -> None:
        self.delete_character()
        while self.pending_text:
            self.delete_character()

    def finalize_last_roll(self) -> None:  # noqa: B027
        """Prevent a `Retraction`. Call it when the lab has changed since the last keystroke."""

    def _record_success(self) -> None:
        self.rolls_since_skip = 1 if self.rejected_text else self.rolls_since_skip + 1
        self.skipped_text = self.rejected_text or self.skipped_text
        self._clear_error()

    def _clear_error(self) -> bool:
        was_rejected = bool(self.error_message)
        self.rejected_text = self.error_message = ""
        return was_rejected


class OutcomeEntry(RollEntry):
    """Accepts an outcome, or faces joined by + or -, terminated by Enter, a space, a comma or a bracket."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self._text = ""
        self._reopenable_text = ""
        self._joiners = _get_joiners(experiment)

    @property
    def pending_text(self) -> str:
        return self._text

    def feed_character(self, char: str) -> Roll | Retraction | None:
        if char == " " and (not self._text or self._text[-1] in self._joiners):
            return None
        reopenable_text, self._reopenable_text = self._reopenable_text, ""
        if char in _TRIAL_TERMINATORS + _SEPARATORS:
            return self._complete_roll(char)
        if char in self._joiners and reopenable_text:
            self._text = reopenable_text + char
            return None if self._clear_error() else Retraction.LAST_ROLL
        if self._text or char not in _OPENING_BRACKETS:
            self._text = (self._text + char)[:_MAX_INPUT_LENGTH]
        return None

    def delete_character(self) -> bool:
        text, self._text, self._reopenable_text = self._text, self._text[:-1], ""
        return bool(text) or self._clear_error()

    def finalize_last_roll(self) -> None:
        self._reopenable_text = ""

    def _is_partial_face_list(self, text: str) -> bool:
        """Return whether `text` is a proper prefix of a roll's faces, so that a following + may reopen it."""
        faces = _split_faces(self.experiment, text)
        is_complete = len(faces) >= self.experiment.dice_count or not self.experiment.is_single_throw
        return not is_complete and all(
            parse_signed_integer(face) in die.faces
            for die, face in zip(self.experiment.dice, faces, strict=False)
        )

    def _complete_roll(self, char: str) -> Roll | None:
        text, self._text = self._text, ""
        if not text:
            return None
        self._reopenable_text = text if char == " " and self._is_partial_face_list(text) else ""
        try:
            roll = parse_roll(self.experiment, text)
        except InputError as error:
            self.reject_text(text, str(error))
            return None
        self._record_success()
        return roll


class FaceEntry(RollEntry):
    """Accepts one face at a time. An invalid face rejects its whole trial, so later trials stay aligned."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.faces: list[int] = []  # face numbers
        has_negative_faces = any(die.distinct_values[0] < 0 for die in experiment.die_kinds)
        self._face_joiners = "+" if has_negative_faces else "+" + _MINUS_SIGNS
        self.digits = ""  # the unterminated face: a sign, or digits if faces can have several
        self.is_blocked = False  # after an invalid face, until Enter or Backspace

    @property
    def pending_text(self) -> str:
        return f"{format_faces(self.experiment, self.faces)} {self.digits}".strip()

    def feed_character(self, char: str) -> Roll | None:
        if self.is_blocked:
            self.is_blocked = char != ENTER
            return None
        if char not in _TRIAL_TERMINATORS + _SEPARATORS + _OPENING_BRACKETS + self._face_joiners:
            self.digits = (self.digits + char)[:_MAX_INPUT_LENGTH]
            is_sign = self.digits in tuple(_MINUS_SIGNS)
            if is_sign or (char.isdecimal() and not has_single_digit_faces(self.experiment)):
                return None
        roll = self._complete_face() if self.digits else None
        if char in _TRIAL_TERMINATORS and self.faces:
            message = gettext("Only {face_count} of {dice_count} dice. Type that roll again.")
            self._reject_trial(
                message.format(face_count=len(self.faces), dice_count=self.experiment.dice_count)
            )
        self.is_blocked = self.is_blocked and char != ENTER
        return roll

    def delete_character(self) -> bool:
        self.is_blocked = False
        if self.digits:
            self.digits = self.digits[:-1]
        elif self.faces:
            self.faces.pop()
        else:
            return self._clear_error()
        return True

    def _complete_face(self) -> Roll | None:
        try:
            face = _parse_face(self.experiment.dice[len(self.faces)], self.digits)
        except InputError as error:
            self._reject_trial(str(error))
            self.is_blocked = True
            return None
        self.faces.append(face)
        self.digits = ""
        if len(self.faces) < self.experiment.dice_count:
            return None
        faces, self.faces = self.faces, []
        self._record_success()
        return Roll.from_faces(self.experiment, faces)

    def _reject_trial(self, error_message: str) -> None:
        self.reject_text(self.pending_text, error_message)
        self.faces, self.digits = [], ""


def _get_joiners(experiment: Experiment) -> str:
    """Return the characters that join faces. A minus does so only where nothing can be negative."""
    lowest_value = min(experiment.support[0], *(die.distinct_values[0] for die in experiment.die_kinds))
    return "+" if lowest_value < 0 else "+" + _MINUS_SIGNS


def _split_faces(experiment: Experiment, text: str) -> list[str]:
    """Split `text` at separators and joiners, except for a leading sign."""
    first, *rest = re.split(rf"\s*[,;{re.escape(_get_joiners(experiment))}]\s*|\s+", text[1:])
    return [text[:1] + first, *rest]


def _parse_face(die: Die, text: str) -> int:
    """Return the number of the first face of `die` that shows the value in `text`."""
    if (value := parse_signed_integer(text)) is not None and value in die.faces:
        return die.faces.index(value) + 1
    values = die.distinct_values
    if die.is_coin:
        raise InputError(gettext("Type 1 for heads or 0 for tails."))
    if len(values) == values[-1] - values[0] + 1:
        message = gettext("A face must be from {minimum} to {maximum}.")
        raise InputError(message.format(minimum=values[0], maximum=values[-1]))
    listed_values = ", ".join(map(str, values[:_MAX_LISTED_FACES])) + ", …" * (
        len(values) > _MAX_LISTED_FACES
    )
    raise InputError(gettext("A face of this die must be one of {values}.").format(values=listed_values))
