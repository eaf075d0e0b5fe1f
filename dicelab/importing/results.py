"""Mappings of results: one list, a column for each team, or names beside the results."""

from collections.abc import Iterator

import numpy as np

from dicelab.i18n import gettext
from dicelab.importing.cells import Kind
from dicelab.importing.columns import Column, Columns, get_indexes
from dicelab.importing.costs import MARGIN, get_probabilities
from dicelab.importing.evidence import Evidence
from dicelab.importing.grid import GridStyle
from dicelab.importing.headings import RESULT_WORD, Heading, matches_heading
from dicelab.importing.mapping import Layout, Mapping, Role
from dicelab.presentation.experiment_text import format_experiment_title

_EXPERIMENT_WORDS = {"min": ".*(MIN|LOWEST).*", "max": ".*(MAX|HIGHEST).*", "sum": ".*SUM.*"}


def propose_results(evidence: Evidence) -> Iterator[Mapping]:
    """Yield the data columns pooled and as teams, for each choice of the columns that are in doubt."""
    table, names = evidence.table, evidence.names

    def find_headed(columns: Columns) -> Columns:
        """Return a family of numbered columns, or else those with the first heading over lists or results."""
        is_row_list = bool(names) or table.row_count == 1  # then "Rzut 1, Rzut 2" are not teams
        family = [c for c in columns if c.type in Heading.NUMBERED or (is_row_list and c in evidence.family)]
        lists = [c for c in columns if names and c.kind_counts[Kind.SEQUENCE] > len(c.numbers) and c.heading]
        named = lists or [column for column in columns if column.type in Heading.RESULTS]
        named.sort(key=lambda column: (column.result_share < 0.5, not _get_experiment_key(column)))
        return family or [column for column in columns if named and column.heading == named[0].heading]

    cell_costs = {column: column.result_cost for column in evidence.candidates}
    assignment = evidence.assign_columns(Role.RESULT, cell_costs, evidence.explanations, find_headed)
    if table.has_header and not find_headed(assignment.data):
        assignment.add_doubts(assignment.data if names else _find_unlike_columns(assignment.data))
    cost = 0 if assignment.data else MARGIN * max(len(assignment.reasons), 1)
    cost += 4 * MARGIN * any(c.is_worded_key for c in evidence.columns)
    for columns in assignment.list_subsets():
        is_bare = len(columns) > 1 and not table.has_header and not names
        is_pooled = is_bare or len(columns) < 2 or (not names and len(find_headed(columns)) == len(columns))
        is_open = is_bare and not _is_one_list(evidence, columns)
        question = _check_results(evidence, columns) if columns and table.has_header else ""
        may_be_teams = len(columns) > 1 and not (is_bare and table.row_count == 1)
        for layout in (Layout.RESULTS, Layout.TEAMS) if may_be_teams else (Layout.RESULTS,):
            role = Role.TEAM if layout is Layout.TEAMS and not names else Role.RESULT
            layout_cost = 0 if is_open or (layout is Layout.RESULTS) == is_pooled else 2 * MARGIN
            yield evidence.create_mapping(layout, {role: columns}, assignment, cost + layout_cost, question)


def _get_experiment_key(column: Column) -> str:
    """Return the key of the experiment whose result the heading of `column` names, or ""."""
    keys = (key for key, pattern in _EXPERIMENT_WORDS.items() if matches_heading(column.heading, pattern))
    return next(keys, "")


def _find_unlike_columns(columns: Columns) -> Columns:
    """Return those of `columns` whose headings are unlike the others, so that they may be no teams."""
    others = [column for column in columns if column.type is not Heading.TEAM_NAME]
    variables = [column for column in others if matches_heading(column.heading, f".*{RESULT_WORD}.*")]
    unnamed = Heading.BLANK | Heading.TOTAL | Heading.COUNT | Heading.SECTION | Heading.STATISTIC
    is_minority = 2 * len(others) < len(columns)
    return [c for c in others if is_minority or c.type in unnamed or (variables and c not in variables)]


def _is_one_list(evidence: Evidence, columns: Columns) -> bool:
    """Return whether rows with no headings are a list that wraps, and not columns of unequal length."""
    table = evidence.table
    is_filled = table.sample.kinds[:, get_indexes(columns)] > Kind.BLANK
    is_ragged = not is_filled.all() and not (is_filled[:, 1:] > is_filled[:, :-1]).any()
    is_wrapped = is_filled[:-1].all() or (np.diff(is_filled.sum(axis=1)) > 0).any()
    is_list = is_ragged and (is_wrapped or table.grid.style is GridStyle.ITEMS)
    is_titled = all(title.name for title in table.titles) and len(columns) == len(evidence.candidates)
    return table.row_count == 1 or is_titled or bool(is_list)


def _check_results(evidence: Evidence, columns: Columns) -> str:
    """Return a question if something suggests that `columns` do not hold results of this experiment."""
    table, experiment, first = evidence.table, evidence.experiment, columns[0]
    title, heading = format_experiment_title(experiment), table.format_column(first.index)
    is_other = experiment.key in _EXPERIMENT_WORDS and _get_experiment_key(first) not in ("", experiment.key)
    if is_other and len(columns) == 1 < experiment.dice_count:
        message = gettext("It is headed {heading}, but the experiment is “{experiment}”.")
        return message.format(heading=heading, experiment=title)
    if evidence.selection:
        return ""
    numbers = np.concatenate([column.numbers for column in columns])
    if len(columns) > 1 < experiment.dice_count and np.isin(numbers, experiment.dice[0].faces).all():
        log_odds = np.log(get_probabilities(experiment, numbers).clip(1e-4) * experiment.side_count).sum()
        if log_odds < -MARGIN or (numbers.size and first.type is Heading.NUMBERED_DIE):
            message = gettext("It seems to hold single dice, and not results of “{experiment}”.")
            return message.format(experiment=title)
    is_spaced = table.grid.style is GridStyle.ITEMS and not table.is_transposed and not evidence.names
    if is_spaced and not all(all(column.cell_texts) for column in columns):
        return gettext("Its columns are separated by spaces, so it is not clear which cells are blank.")
    is_roll = first.type in Heading.RESULTS and not matches_heading(first.heading, "ROLLS")
    is_suspect = Heading.STATISTIC in table.heading_types or (experiment.is_single_throw and not is_roll)
    is_summary = (is_suspect and evidence.has_row_per_team) or matches_heading(first.heading, ".*0 COUNT.*")
    message = gettext("The numbers under {column} may be a summary, and not the rolls themselves.")
    return message.format(column=heading) if is_summary and len(columns) == 1 and not first.words else ""
