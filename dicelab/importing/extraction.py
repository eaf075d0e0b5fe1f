"""The teams that a mapping yields, with an account of everything that is wrong or left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from dicelab.errors import InputError, quote_text
from dicelab.i18n import format_count, format_plural, gettext
from dicelab.importing import cells, headings
from dicelab.importing.cells import Indexes, Kind, Mask, Values
from dicelab.importing.mapping import Mapping, Reason, Role
from dicelab.importing.teams import create_teams
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_list
from dicelab.probability.arrays import FaceArray

_MAX_LISTED = 30  # errors or columns that are named


@dataclass(frozen=True, eq=False)
class ImportResult:
    teams: Sequence[Team] = ()  # a team has no name if the source gives none
    errors: Sequence[str] = ()  # the first of `error_count`
    error_count: int = 0
    warnings: Sequence[str] = ()  # these deserve a look before the teams are added, and `notes` are routine
    notes: Sequence[str] = ()
    invalid_cells: Mask | None = None
    are_separate: bool = False  # the teams were handed in one by one, so one may repeat another

    @property
    def has_many_errors(self) -> bool:
        """Whether so many cells are invalid that the mapping or the experiment is probably wrong."""
        return self.error_count > 1 + sum(len(team.rolls) for team in self.teams) / 5

    @classmethod
    def from_error(cls, error: InputError | str) -> ImportResult:
        return cls(errors=[str(error)], error_count=1)


class _Trials(NamedTuple):
    """Parallel arrays: the cell of each trial, its result, its face numbers or zeros, and its count or 0."""

    rows: Indexes
    columns: Indexes
    outcomes: Values
    faces: FaceArray
    counts: Values


class Extractor:
    def __init__(self, mapping: Mapping) -> None:
        self.mapping, self.table, self.experiment = mapping, mapping.table, mapping.experiment
        self.results, self.dice = mapping.get_columns(Role.RESULT, Role.TEAM), mapping.get_columns(Role.DIE)
        self.counts = mapping.get_columns(Role.COUNT)
        self.invalid_cells = np.zeros(self.table.codes.shape, bool)
        self.errors: dict[int, str] = {}  # by position
        self.invalid_items: dict[str, str] = {}  # the first in each text
        self.missing_marks: list[str] = []
        self.warnings, self.notes = [*self.table.warnings], list[str]()

    def extract_teams(self) -> ImportResult:
        """Raise `InputError` if the roles do not fit together, or if there is nothing to report."""
        if self.dice and not self.experiment.is_single_throw:
            raise InputError(gettext("Single dice do not decide this experiment. Give its results."))
        if len(self.dice) not in (0, 1, dice_count := self.experiment.dice_count):
            message = gettext("The columns of dice number {column_count}, but the dice number {dice_count}.")
            raise InputError(message.format(column_count=len(self.dice), dice_count=dice_count))
        if (self.counts or self.dice) and (Role.TEAM in self.mapping.roles or len(self.results) > 1):
            tally = gettext("A tally has one column of results, and a column of counts for each team.")
            dice = gettext("Dice can have only one column of results beside them.")
            raise InputError(tally if self.counts else dice)
        trials = self._read_tally() if self.counts else self._read_rolls(np.ones(self.table.row_count, bool))
        teams = create_teams(self.mapping, trials.rows, trials.columns, partial(self._create_rolls, trials))
        if not teams and not self.errors:
            raise InputError(gettext("It holds no rolls."))
        self._describe_omissions()
        errors = [self.errors[position] for position in sorted(self.errors)[:_MAX_LISTED]]
        error_count = int(self.invalid_cells.sum())
        return ImportResult(teams, errors, error_count, self.warnings, self.notes, self.invalid_cells)

    def _create_rolls(self, trials: _Trials, indexes: Indexes) -> Rolls:
        outcomes, faces = trials.outcomes[indexes].astype(np.int64), trials.faces[indexes]
        has_faces, counts = faces[:, :1].any(axis=1), trials.counts[indexes]
        frequencies = counts.clip(1).astype(np.int64) if counts.any() else None
        return Rolls.from_arrays(self.experiment, outcomes, has_faces, faces[has_faces], frequencies)

    def _reject_cells(self, columns: list[int], is_invalid: Mask, message: str) -> None:
        """Mark cells of `columns` as invalid. `message` quotes the cell, or its first invalid item."""
        self.invalid_cells[:, columns] |= is_invalid
        grid, title = self.table.grid, format_experiment_title(self.experiment)
        positions = self.table.positions[:, columns][is_invalid][:_MAX_LISTED]
        formula = gettext("the formula has no saved value. Open the file in a spreadsheet and save it.")
        for position, text in zip(positions.tolist(), grid.get_texts(positions), strict=True):
            quoted = quote_text(headings.mask_emails(self.invalid_items.get(text, text)))
            is_formula = text == cells.UNEVALUATED_FORMULA
            problem = formula if is_formula else message.format(experiment=title, text=quoted)
            location = grid.format_cell(position)
            error = gettext("{location}: {problem}").format(location=location, problem=problem)
            self.errors.setdefault(position, error)

    def _parse_cells(self, texts: list[str], as_faces: bool) -> Iterator[list[Roll]]:
        """Yield the rolls in each of `texts`, and record their missing and invalid items."""
        experiment, parse = self.experiment, cells.parse_faces if as_faces else cells.parse_item
        keys = cells.parse_keys(experiment, texts) if self.counts else {}
        for text in texts:
            rolls = []
            for item in [text] if as_faces or self.counts else cells.split_items(experiment, text):
                if (roll := parse(experiment, item) or keys.get(item)) and roll.outcome in experiment.support:
                    rolls.append(roll)
                elif cells.classify_cell(item)[0] is Kind.MISSING:
                    self.missing_marks.append(item)
                else:
                    self.invalid_items.setdefault(text, item)
            yield rolls

    def _read_cells(self, columns: list[int], is_row_read: Mask, *, as_faces: bool = False) -> _Trials:
        """Read the rolls in `columns`, row by row, parsing each distinct text once."""
        grid, experiment = self.table.grid, self.experiment
        codes = self.table.codes[:, columns] * (self.table.is_filled[:, columns] & is_row_read[:, None])
        used = np.flatnonzero(np.bincount(codes.ravel("K"))[1:]) + 1
        is_plain = (grid.kinds[used] == Kind.NUMBER) & (not as_faces)
        plain, others = used[is_plain & cells.is_outcome(experiment, grid.values[used])], used[~is_plain]
        texts = [grid.texts[code] for code in others.tolist()]
        parsed = [[Roll(int(value))] for value in grid.values[plain]] + [*self._parse_cells(texts, as_faces)]
        # The rolls of the text with a code are `lengths[code]` elements of `rolls`, from `starts[code]`.
        rolls, read_codes = list(chain.from_iterable(parsed)), np.append(plain, others)
        lengths, starts = np.zeros((2, len(grid.texts)), np.intp)
        lengths[read_codes] = list(map(len, parsed))
        starts[read_codes] = lengths[read_codes].cumsum() - lengths[read_codes]
        has_invalid_item = np.isin(codes, others[[text in self.invalid_items for text in texts]])
        message = gettext("{text} is not a possible result of “{experiment}”.")
        self._reject_cells(columns, has_invalid_item | ((codes > 0) & (lengths[codes] == 0)), message)
        for code in others[(grid.kinds[others] == Kind.DATE) & (lengths[others] > 0)][:1]:
            warning = gettext("Dates such as {text} are read as the two faces that were typed.")
            self.warnings.append(warning.format(text=quote_text(grid.texts[code])))
        width = experiment.dice_count if self.dice or any(roll.faces for roll in rolls) else 0
        outcomes = np.array([roll.outcome for roll in rolls], float)
        faces = np.array([roll.faces or (0,) * width for roll in rolls], np.uint8).reshape(len(rolls), width)
        sizes = lengths[codes].ravel()
        items = np.arange(sizes.sum()) + (starts[codes].ravel() - sizes.cumsum() + sizes).repeat(sizes)
        rows, offsets = np.divmod(np.arange(codes.size).repeat(sizes), max(len(columns), 1))
        trial_columns = np.array(columns, np.intp)[offsets]
        return _Trials(rows, trial_columns, outcomes[items], faces[items], np.zeros(len(rows)))

    def _read_rolls(self, is_read: Mask) -> _Trials:
        if not self.dice:
            return self._read_cells(self.results, is_read)
        table, experiment = self.table, self.experiment
        is_filled = table.is_filled[:, self.dice] & is_read[:, None]
        has_dice, faces = is_filled.any(axis=1), np.zeros((table.row_count, experiment.dice_count), np.uint8)
        if len(self.dice) == experiment.dice_count:
            faces = experiment.get_face_numbers(table.values[:, self.dice])
            message = gettext("{text} is not a face of these dice.")
            self._reject_cells(self.dice, is_filled & (faces == 0), message)
            self._reject_cells(self.dice, has_dice[:, None] & ~is_filled, gettext("a die is missing."))
        else:
            in_cells = self._read_cells(self.dice, is_read, as_faces=True)
            faces[in_cells.rows] = in_cells.faces
        outcomes = np.where(has_dice, cells.evaluate_faces(experiment, faces), np.nan)
        for column in self.results:
            stated = table.values[:, column]
            is_wrong = is_read & (abs(stated - outcomes) > 0)
            self._reject_cells([column], is_wrong[:, None], gettext("{text} is not what its dice give."))
            is_empty_formula = (stated == 0) & (0 not in experiment.support)  # it adds blank dice
            alone = self._read_cells([column], is_read & ~has_dice & ~is_empty_formula)
            outcomes[is_wrong], outcomes[alone.rows], faces[alone.rows] = np.nan, alone.outcomes, alone.faces
        rows = np.flatnonzero(~np.isnan(outcomes))
        return _Trials(rows, np.zeros_like(rows), outcomes[rows], faces[rows], np.zeros(len(rows)))

    def _read_counts(self, column: int) -> Values:
        """Return the counts in `column`, with 0 for an invalid one, and compare them with a stated total."""
        table, name = self.table, self.table.format_column(column)
        counts, are_strokes = table.get_counts(column)
        if are_strokes:
            message = gettext("The numbers under {column} are read as tally marks, so 111 is 3.")
            self.warnings.append(message.format(column=name))
        self._reject_cells([column], np.isnan(counts)[:, None], gettext("{text} is not a count."))
        stated = -1 if table.total_positions is None else table.grid.get_values(table.total_positions)[column]
        if 0 <= stated != (total := int(np.nansum(counts))):
            message = gettext("The total says {stated}, but the counts under {column} add up to {total}.")
            numbers = {"stated": format_count(int(stated)), "total": format_count(total)}
            self.warnings.append(message.format(column=name, **numbers))
        return np.nan_to_num(counts)

    def _read_tally(self) -> _Trials:
        counts = np.column_stack([self._read_counts(column) for column in self.counts])
        if not self.results and not self.dice:  # the position of a count says what it counts
            if not (keys := cells.get_positional_keys(self.experiment, counts.shape)):
                raise InputError(
                    gettext("Counts need their results beside them, or one count for each possible result.")
                )
            rows, items = np.nonzero(counts)[0], np.flatnonzero(counts)
            return _Trials(rows, np.zeros_like(rows), keys[0][items], keys[1][items], counts.take(items))
        is_labeled = self.table.codes[:, self.results + self.dice].any(axis=1, keepdims=True)
        message = gettext("the count {text} has no result beside it.")
        self._reject_cells(self.counts, (counts > 0) & ~is_labeled, message)
        # In an export, a row with no count is one roll of a team whose order is known.
        is_counted = (counts > 0) | (self.mapping.is_export & (self.table.codes[:, self.counts] == 0))
        rows, _, outcomes, faces, _ = self._read_rolls(is_counted.any(axis=1))
        items, offsets = np.nonzero(is_counted[rows])
        rows, columns = rows[items], np.array(self.counts)[offsets]
        return _Trials(rows, columns, outcomes[items], faces[items], counts[rows, offsets])

    def _describe_omissions(self) -> None:
        table, ignored = self.table, [] if self.mapping.is_export else self.mapping.get_columns(Role.IGNORED)
        for reason in Reason:
            columns = [c for c in ignored if self.mapping.reasons.get(c, Reason.UNSELECTED) is reason]
            if names := [table.format_column(column) for column in columns[:_MAX_LISTED]]:
                messages = self.notes if reason in (Reason.TEXT, Reason.INDEX) else self.warnings
                messages.append(gettext(reason.value).format(columns=format_list(names)))
        columns = self.results + self.dice + self.counts
        is_missing = ((table.kinds > Kind.BLANK) & ~table.is_filled & ~self.invalid_cells)[:, columns]
        if marks := table.grid.get_texts(table.positions[:, columns][is_missing]) + self.missing_marks:
            note = format_plural(
                "{count} missing value, {text}, is read as a blank.",
                "{count} missing values, such as {text}, are read as blanks.",
                len(marks),
                text=quote_text(marks[0]),
            )
            self.notes.append(note)
