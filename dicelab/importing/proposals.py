"""The views of a table in which each layout is tried: as it is, under its first row, and transposed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import gettext
from dicelab.importing import costs, headings
from dicelab.importing.cells import Kind
from dicelab.importing.columns import Columns, get_indexes
from dicelab.importing.dice import propose_dice
from dicelab.importing.evidence import Evidence
from dicelab.importing.headings import Heading
from dicelab.importing.mapping import Layout, Mapping, Reason, Role
from dicelab.importing.results import propose_results
from dicelab.importing.summary_rows import remove_non_data_rows
from dicelab.importing.table import Table, TeamLabel
from dicelab.importing.tallies import propose_bare_counts, propose_tallies
from dicelab.importing.teams import get_row_teams
from dicelab.storage.experiment_code import EXPERIMENT_HEADING, parse_experiment_code

_LAYOUTS = propose_results, propose_dice, propose_tallies, propose_bare_counts


def propose_mappings(table: Table, experiment: Experiment, selectors: Sequence[str] = ()) -> list[Mapping]:
    """Return the mappings of `table`, best first. `selectors` are the headings or numbers in `--columns`."""
    if export := _map_export(table):
        return [export]
    views, mappings = [table], list[Mapping]()
    if not table.has_header and min(table.row_count, table.column_count) > 1 == len(table.titles):
        views.append(replace(table.select_rows(slice(1, None)), heading_positions=table.positions[0]))
    for view in views:
        selection = view.resolve_selectors(selectors)
        evidence = Evidence(remove_non_data_rows(view, experiment), experiment, selection or set())
        cost = _get_header_cost(evidence) if evidence.family or view is not table else 0
        across = _propose_across(view, evidence, selectors if selection is None else ())
        bonus = 4 * any(each in Heading.CORNER for each in view.heading_types)  # "Team" is seldom a team
        if selection is not None and (view is table or cost - bonus < _get_first_row_cost(table, experiment)):
            own = (mapping for propose in _LAYOUTS for mapping in propose(evidence))
            mappings += [replace(mapping, cost=mapping.cost + cost - bonus) for mapping in own]
        mappings += [replace(mapping, cost=mapping.cost - bonus) for mapping in across]
    return sorted(mappings, key=lambda mapping: mapping.cost)


def _get_first_row_cost(table: Table, experiment: Experiment) -> float:
    """Return the cost of the first row as results. Only if a header costs less may it be one."""
    values, word_count = table.values[0], np.isin(table.kinds[0, 1:], (Kind.TEXT, Kind.MALFORMED)).sum()
    word_count += table.kinds[0, 0] in (Kind.TEXT, Kind.MALFORMED) and table.kinds[1, 0] == Kind.NUMBER
    return costs.get_results_cost(experiment, values[np.isfinite(values)]) + costs.INVALID * int(word_count)


def _get_header_cost(evidence: Evidence) -> float:
    """Return the cost of headings that number their columns, or are IDs of teams."""
    texts = [c.heading for c in evidence.columns if c.heading and (c.is_numeric or not c.filled_count)]
    parsed = headings.parse_numbered_headings(texts)
    numbers = np.array([parsed[text][1] for text in texts if text in parsed], float)
    id_cost = float(costs.get_number_costs(numbers).sum()) + 6
    word_count = sum(c.index > 0 and c.heading not in ["", *parsed] for c in evidence.candidates)
    start_cost = 1 if numbers[:1].sum() <= 1 else 6  # 2 to 12 are results, and seldom number the rolls
    index_cost = costs.get_index_cost(numbers) + start_cost if len(numbers) > 1 else id_cost
    return min(id_cost, index_cost) + 4 * word_count


def _propose_across(table: Table, evidence: Evidence, selectors: Sequence[str]) -> Iterator[Mapping]:
    """Yield the tallies and dice of a numbered family of columns, transposed. `selectors` choose its rows."""
    experiment, chosen = evidence.experiment, evidence.selection
    family = [column for column in evidence.family if column.index in chosen or not chosen]
    numbers, is_numeric = [evidence.family[c] for c in family], all(c.heading.isdecimal() for c in family)
    may_be_dice = is_numeric and bool(evidence.names) and table.row_count < experiment.dice_count + 4
    is_dice = len(family) == experiment.dice_count and family[0].type is Heading.NUMBERED_DIE
    is_short = len(family) < (3 if is_numeric and not evidence.names else 2) or is_dice
    is_key = len(set(numbers)) == len(numbers) <= 2 * sum(number in experiment.support for number in numbers)
    is_key &= not is_numeric or sorted(numbers) in (numbers, numbers[::-1])
    if is_short or not (is_key or may_be_dice) or table.sample is not table:
        return
    transposed = _transpose_columns(table, evidence, family)
    if (selection := transposed.resolve_selectors(selectors)) is None:
        return
    others = {column: column.result_cost for column in evidence.candidates if column not in evidence.family}
    rest = evidence.assign_columns(Role.RESULT, others, evidence.explanations, list)
    # Any further column of whole numbers may hold counts, even if they are no possible results.
    explained = [c for c in others if rest.reasons.get(c.index) is Reason.DERIVED or c in evidence.indexes]
    counts = [c for c in others if c in rest.data or (c.numbers.size and np.isfinite(c.counts).all())]
    doubtful = [column for column in counts if column.type is not Heading.TOTAL and column not in explained]
    rest.doubtful = [] if selectors or chosen else doubtful
    across = Evidence(transposed, experiment, selection - {0})
    for mapping in chain(
        propose_tallies(across) if is_key else (), propose_dice(across) if may_be_dice else ()
    ):
        question = mapping.question or rest.format_question()
        yield replace(mapping, cost=mapping.cost + rest.cost + 1, question=question)


def _transpose_columns(table: Table, evidence: Evidence, columns: Columns) -> Table:
    """Return `columns` transposed, with their headings as the first column and the teams as headings."""
    indexes, names, sections = map(get_indexes, (columns, evidence.names, evidence.sections))
    teams, labels = get_row_teams(table, names, sections, by_row=True)
    blanks = table.grid.create_blanks(table.row_count + 1)
    totals = [column.index for column in evidence.columns if column.type is Heading.TOTAL]
    return Table(
        table.grid,
        np.vstack([table.heading_positions[indexes], table.positions[:, indexes]]).T,
        blanks,
        np.zeros(len(columns), np.intp),
        column_labels=(TeamLabel(), *(labels[team] for team in teams.tolist())),
        is_transposed=not table.is_transposed,
        total_positions=np.append(blanks[:1], table.positions[:, totals[0]]) if totals else None,
    )


def _map_export(table: Table) -> Mapping | None:
    """Return the mapping of a table that Dice Lab exported, which names its own experiment."""
    if EXPERIMENT_HEADING not in table.headings or table.headings[0] != "Team" or not table.row_count:
        return None
    codes = np.unique(table.codes[:, table.headings.index(EXPERIMENT_HEADING)])
    experiments = {parse_experiment_code(table.grid.texts[code]) for code in codes[codes > 0][:10]}
    if len(experiments) > 1:
        raise InputError(gettext("Its rows belong to several setups. Put each setup in its own file."))
    if not experiments or not (experiment := experiments.pop()):
        return None
    by_type = {Heading.NUMBERED_DIE: Role.DIE, Heading.SECTION: Role.SECTION}
    roles = [Role.NAME, Role.RESULT] + [
        Role.COUNT if heading.lower().endswith("count") else by_type.get(heading_type, Role.IGNORED)
        for heading, heading_type in zip(table.headings[2:], table.heading_types[2:], strict=True)
    ]
    layout = Layout.TALLY if Role.COUNT in roles else Layout.DICE if Role.DIE in roles else Layout.RESULTS
    return Mapping(layout, table, experiment, tuple(roles), is_export=True)
