"""Deciding, column by column, between holding data and each other explanation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import gettext
from dicelab.importing import costs
from dicelab.importing.cells import Kind, is_increasing, is_running
from dicelab.importing.columns import Column, Columns, find_derived_columns, find_family
from dicelab.importing.costs import MARGIN
from dicelab.importing.headings import Heading, matches_heading
from dicelab.importing.mapping import Layout, Mapping, Reason, Role
from dicelab.importing.table import Table
from dicelab.presentation.formatting import format_list

type Explanations = dict[Column, tuple[float, Reason]]

_DATA, _ANY = Heading.NUMBERED | Heading.TEAM_NAME | Heading.RESULT, ~Heading(0)
# The cost of each explanation before the cells are seen. The first entry that fits the heading applies.
_PRIOR_COSTS: dict[Role | Reason, dict[Heading, float]] = {
    Role.RESULT: {Heading.COUNT: 14, _ANY: 0},
    Role.COUNT: {Heading.RESULT: 3, _ANY: 0},
    Role.DIE: {Heading.COUNT: 10, Heading.TEAM_NAME: 5, _ANY: 0},
    Reason.INDEX: {Heading.ROLL: -3, Heading.UNKNOWN: 2, _DATA: 15, _ANY: 1},
    Reason.DERIVED: {Heading.TOTAL | Heading.SECTION: -4, Heading.EXTREME: 0, Heading.TEAM_NAME: 8, _ANY: 3},
    Reason.EXPECTED: {Heading.TEAM_NAME: 8, Heading.BLANK: 4, _ANY: 1},
    Reason.IMPOSSIBLE: {_DATA | Heading.COUNT: 14, _ANY: 3},
}


def get_prior_cost(explanation: Role | Reason, column: Column) -> float:
    return next(cost for types, cost in _PRIOR_COSTS[explanation].items() if column.type in types)


@dataclass
class Assignment:
    cost: float = 0
    data: list[Column] = field(default_factory=list)
    doubtful: list[Column] = field(default_factory=list)  # those of `data` that may be something else
    reasons: dict[int, Reason] = field(default_factory=dict)
    is_selected: bool = False  # by the user, so that nothing is in doubt

    def add_doubts(self, columns: Columns) -> None:
        if len(self.data) > 1 and not self.is_selected:
            self.doubtful = [column for column in self.data if column in self.doubtful or column in columns]

    def list_subsets(self) -> list[Columns]:
        """Return the choices of data columns: those not in doubt, all of them, and each one in doubt."""
        certain = [column for column in self.data if column not in self.doubtful]
        subsets = certain, self.data, *([column] for column in self.doubtful[:3])
        return list(dict.fromkeys(tuple(subset) for subset in subsets if subset)) or [()]

    def format_question(self) -> str:
        message = gettext("It is not clear whether the numbers under {columns} belong to the rolls.")
        names = [column.table.format_column(column.index) for column in self.doubtful[:4]]
        return message.format(columns=format_list(names)) if names else ""


class Evidence:
    """Every mapping of `table` must account for each of the `candidates`, the columns that may hold data.

    `selection` holds the indexes given by `--columns`, which override all other evidence.
    """

    def __init__(self, table: Table, experiment: Experiment, selection: set[int]) -> None:
        self.table, self.experiment, self.selection = table, experiment, selection
        self.columns = columns = [Column(table, index, experiment) for index in range(table.column_count)]
        numeric = self._find_numeric_columns()
        labels = [column for column in columns if column.index not in selection and not table.column_labels]
        self.names = _find_names([column for column in labels if column.filled_count], numeric)
        self.sections = _find_sections(labels, has_names=bool(self.names))
        self.has_row_per_team = bool(self.names) and len(set(self.names[0].texts)) == table.sample.row_count
        self.reasons = {c.index: reason for c in columns if (reason := self._explain_heading(c, numeric))}
        self.candidates = [column for column in columns if column.index not in self.reasons]
        self.selected = [column for column in self.candidates if column.index in selection or not selection]
        self.family = find_family([c for c in columns if c.index not in self.reasons or not c.filled_count])
        self.indexes = dict(self._find_indexes())
        self.explanations = dict(self.indexes)  # those that hold in any layout
        for column, cost in find_derived_columns([c for c in self.candidates if c not in self.indexes]):
            peer_cost = 6 if column in self.family or not table.has_header else 0
            cost += get_prior_cost(Reason.DERIVED, column) + peer_cost
            self.explanations[column] = cost, Reason.DERIVED

    def _find_numeric_columns(self) -> list[Column]:
        table, columns = self.table, self.columns
        numeric = [c for c in columns if c.is_numeric or c.index in self.selection or c.type is Heading.COUNT]
        if numeric and not table.has_header and (table.row_count == 1 or len(numeric) > 2):
            # A lone word in a list is an invalid roll, and not a column of notes.
            return [c for c in columns[numeric[0].index :] if c.is_numeric or c.filled_count <= 1]
        return numeric

    def _explain_heading(self, column: Column, numeric: Columns) -> Reason | None:
        """Return why `column` holds no data in any layout, or None if it may."""
        if column.index in self.selection:
            return None
        is_name = column.type in Heading.NAMES and not self.table.column_labels
        if is_name or column in self.sections or column not in numeric:
            return Reason.TEXT
        if column.type is Heading.STATISTIC and column.result_share == 1 and len(set(column.texts)) > 1:
            others = [each for each in numeric if each is not column and each.type not in Heading.CORNER]
            if others and all(each.type is Heading.UNKNOWN and each.result_share == 1 for each in others):
                return None  # among teams, the Standard Deviations may be one more
        is_tenzi = self.experiment.sets_dice_aside and len(numeric) > 2  # a column may give the face to keep
        if column.type in Heading.NOT_DATA or (is_tenzi and matches_heading(column.heading, "DIE|TARGET.*")):
            return Reason.HEADING
        is_index = len(numeric) > 1 or (len(self.columns) > 1 and is_increasing(column.values, 1))
        return Reason.INDEX if column.type is Heading.INDEX and is_index else None

    def _find_indexes(self) -> Iterator[tuple[Column, tuple[float, Reason]]]:
        is_lone = len(self.candidates) == 1
        for column in self.candidates if not is_lone or (self.table.has_header and self.columns[1:]) else ():
            cost = costs.get_index_cost(column.numbers) + get_prior_cost(Reason.INDEX, column)
            if set(column.numbers.tolist()) == set(self.experiment.support[:100]):
                cost = max(cost, 0)  # "Number" may as well head the results of a tally
            cost += 3 * (column.index > 0 and column.type is not Heading.ROLL)
            cost += MARGIN * len(column.words) + 3 * MARGIN * (column in self.family)
            if is_lone and not column.index:  # a worksheet that nobody filled in holds only its labels
                cost = min(cost, costs.get_keys_cost(self.experiment, column.numbers) + MARGIN)
            min_length = 1 if column.type is Heading.ROLL else 2 if column.type is Heading.BLANK else 3
            if len(column.numbers) >= min_length and cost < column.unrelated_cost:
                yield column, (cost, Reason.INDEX)

    def assign_columns(
        self,
        role: Role,
        cell_costs: dict[Column, float],
        explanations: Explanations,
        find_headed: Callable[[Columns], Columns],
    ) -> Assignment:
        """Weigh each of `cell_costs`, the cost of a column in `role`, against leaving that column out.

        `find_headed` returns the columns whose headings name `role`. Beside them, any other is in doubt.
        """
        result, doubtful = Assignment(is_selected=bool(self.selection)), list[Column]()
        has_headed = bool(find_headed(list(cell_costs)))
        for column, cell_cost in cell_costs.items():
            is_unheaded = self.table.has_header and not column.heading and not self.table.column_labels
            data_cost = cell_cost + get_prior_cost(role, column) + 4 * is_unheaded
            is_impossible = self._is_impossible(role, column, has_headed)
            cost, reason = explanations.get(column, (inf, Reason.IMPOSSIBLE))
            is_explained = is_impossible or data_cost > cost + MARGIN
            prior_cost = get_prior_cost(Reason.IMPOSSIBLE, column) + MARGIN * (not is_impossible)
            cost = min(cost, column.unrelated_cost + prior_cost)  # it may have nothing to do with the dice
            if is_impossible and 2 * np.count_nonzero(column.numbers % 1) > len(column.numbers):
                cost = 0  # decimals are data in no view of the table, so they are no evidence for any
            result.cost += min(cost, data_cost)
            if column.index in self.selection or not (self.selection or is_explained):
                result.data.append(column)
                if data_cost > cost and (self.table.has_header or column in explanations):
                    doubtful.append(column)
            elif not self.selection:
                result.reasons[column.index] = reason
        headed = find_headed(result.data)
        result.add_doubts([column for column in result.data if column not in headed] if headed else doubtful)
        result.cost += 3 * min(len(result.doubtful), 2)
        return result

    def _is_impossible(self, role: Role, column: Column, has_headed: bool) -> bool:
        """Return whether so many cells are invalid in `role` that `column` cannot be data with errors."""
        if column in self.family or column.type is Heading.TEAM_NAME:
            return False
        invalid_share = np.isnan(column.counts).sum() / max(len(column.texts), 1)
        if role is Role.COUNT:
            is_list = bool(column.words) and column.result_share >= 0.5
            return (invalid_share > 0.3 or not column.texts) and not is_list and len(self.candidates) > 2
        is_unlike = (has_headed and column.type not in Heading.RESULTS) or invalid_share > 0
        is_invalid = column.result_share < 0.5 if is_unlike else column.result_share == 0 and column.texts[2:]
        is_counts = column.type is Heading.COUNT and column.numbers.size > 0
        return bool(is_invalid) and self.table.has_header and not is_counts

    def create_mapping(
        self, layout: Layout, roles: dict[Role, Columns], assignment: Assignment, cost: float, question: str
    ) -> Mapping:
        """Return a mapping with the cost of `assignment` and `cost`, and the first question of the two."""
        roles = {Role.NAME: self.names, Role.SECTION: self.sections} | roles
        by_column = {column: role for role, columns in roles.items() for column in columns}
        all_roles = tuple(by_column.get(column, Role.IGNORED) for column in self.columns)
        cost, question = assignment.cost + cost, assignment.format_question() or question
        reasons = self.reasons | assignment.reasons
        return Mapping(layout, self.table, self.experiment, all_roles, cost, question, reasons)


def _find_names(columns: Columns, numeric: Columns) -> list[Column]:
    """Return the `columns` that are headed as names, or else text that precedes or groups the data."""
    if teams := [column for column in columns if column.type is Heading.TEAM]:
        return [max(teams, key=lambda column: column.kind_counts[Kind.TEXT] > 0)]
    if people := [column for column in columns if column.type is Heading.PERSON]:
        return people
    other_types = Heading.NOT_DATA | Heading.SECTION | Heading.INDEX
    texts = [c for c in columns if 2 * c.kind_counts[Kind.TEXT] > c.filled_count and c not in numeric]
    texts = [column for column in texts if column.type not in other_types and not column.has_numbered_labels]
    first_data = next((column.index for column in numeric if not is_running(column.numbers)), inf)
    texts = [column for column in texts if column.index < first_data or _is_grouped(column)]
    return texts[:2] or [c for c in columns if matches_heading(c.heading, "TABLE( NO| NUMBER)?")][:1]


def _find_sections(columns: Columns, *, has_names: bool) -> list[Column]:
    """Return the column of sections. With no names, a "Class" of varied numbers is the total of the class."""
    sections = [column for column in columns if column.type is Heading.SECTION]
    return [c for c in sections if has_names or c.words or len(set(c.texts)) <= len(c.texts) // 2][:1]


def _is_grouped(column: Column) -> bool:
    """Return whether no cell of `column` is blank, and equal ones are adjacent."""
    codes = column.table.codes[:, column.index]
    run_count = np.count_nonzero(np.diff(codes)) + 1
    return bool(codes.all() and 1 < run_count == len(np.unique(codes)) <= len(codes) / 2)
