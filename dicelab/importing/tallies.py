"""Mappings of counts: beside a key, which lists the results that are counted, or with no key."""

from collections import Counter
from collections.abc import Iterator
from math import log

import numpy as np

from dicelab.importing import cells, costs
from dicelab.importing.cells import Values
from dicelab.importing.columns import Column, Columns, get_indexes
from dicelab.importing.evidence import Assignment, Evidence, get_prior_cost
from dicelab.importing.headings import Heading, matches_heading, remove_count_words
from dicelab.importing.mapping import Layout, Mapping, Reason, Role, format_ambiguity
from dicelab.importing.teams import get_row_teams

_KEY_TYPES = Heading.TOTALS | Heading.ROLL | Heading.BLANK | Heading.UNKNOWN | Heading.NUMBERED


def propose_tallies(evidence: Evidence) -> Iterator[Mapping]:
    """Yield the tallies by each column that may be their key."""
    table = evidence.table
    keys = [c for c in evidence.columns if c in evidence.candidates or c.has_numbered_labels]
    keys = [key for key in keys if key.type in _KEY_TYPES and key not in evidence.family]
    keys += [c for c in evidence.columns[:1] if c.is_numeric and matches_heading(c.heading, "NO|i")]  # "#"
    keys.sort(key=lambda key: key.type is not Heading.RESULT)
    teams = get_row_teams(table.sample, get_indexes(evidence.names), get_indexes(evidence.sections))[0]
    for key in evidence.columns[:1] if table.column_labels else keys[: 4 if table.has_header else 1]:
        rows = np.flatnonzero(np.isfinite(key.key_outcomes)).tolist()
        is_distinct = len({(teams[row], key.cell_texts[row]) for row in rows}) == len(rows)
        is_clear = is_distinct and not (evidence.has_row_per_team and len(rows) > 1)
        if (is_clear and len(rows) > 1) or (rows and Heading.COUNT in table.heading_types):
            yield from _map_tally(evidence, key, is_clear=is_clear)


def _find_generic_counts(columns: Columns) -> Columns:
    """Return the first column that is headed "Count" with no name, and so is not one team among others."""
    return [c for c in columns if c.type is Heading.COUNT and not remove_count_words(c.heading)][:1]


def _assign_counts(evidence: Evidence, key: Column) -> Assignment:
    """Weigh each column as counts of the results in `key`, and as their expected counts."""
    experiment, outcomes = evidence.experiment, key.key_outcomes
    series = {column: np.nan_to_num(column.counts) for column in evidence.candidates if column is not key}
    totals = Counter(counts.sum() for counts in series.values())
    probabilities, cell_costs = costs.get_probabilities(experiment, outcomes), dict[Column, float]()
    is_complete = np.isin(experiment.support.outcomes, outcomes).mean() > 0.7 and probabilities.all()
    # After the key, 1, 2, 3 are counts and not an index.
    by_chance = [c for c in evidence.indexes if c.index > key.index and c.type is not Heading.ROLL]
    explanations = {column: each for column, each in evidence.explanations.items() if column not in by_chance}
    for number, (column, counts) in enumerate(series.items(), 1):
        total_cost = costs.get_total_cost(counts) / totals[counts.sum()]  # teams share an N
        cost = min(costs.get_counts_cost(probabilities, counts) + total_cost, column.unrelated_cost + 6)
        if is_complete:  # counts that look like rolls are no evidence of rolls
            cost = min(cost, column.result_cost)
        invalid_count = np.count_nonzero(np.isnan(column.counts) | ((counts > 0) & np.isnan(outcomes)))
        cell_costs[column] = cost + costs.INVALID * invalid_count
        if len(series) > 1 and costs.are_expected_counts(experiment, outcomes, counts, list(totals)):
            position_cost = log(len(series)) * (2 if 1 < number < len(series) else 1)
            prior_cost = get_prior_cost(Reason.EXPECTED, column) + position_cost
            coincidence_cost = costs.get_coincidence_cost(experiment, outcomes, counts)
            explanations[column] = cell_costs[column] - coincidence_cost + prior_cost, Reason.EXPECTED
        elif column.are_strokes and any(c is not column and (c.values == counts).all() for c in series):
            explanations[column] = 0, Reason.DERIVED
    return evidence.assign_columns(Role.COUNT, cell_costs, explanations, _find_generic_counts)


def _map_tally(evidence: Evidence, key: Column, *, is_clear: bool) -> Iterator[Mapping]:
    """Yield the tallies by `key`. They need a question unless it `is_clear`, and is in order or headed."""
    experiment, assignment = evidence.experiment, _assign_counts(evidence, key)
    if not (data := assignment.data):
        return
    if not (generic := _find_generic_counts(data)):
        assignment.add_doubts([c for c in data if c.type is Heading.TOTAL or c.index < key.index])
    keys = _get_counted_keys(key, data)
    ordered_cost = costs.get_keys_cost(experiment, keys)
    unordered_cost = costs.get_results_cost(experiment, keys)
    cost = min(ordered_cost, unordered_cost)
    is_worded = key.is_worded_key or any(column.type is Heading.COUNT for column in data)
    is_headed = key.is_worded_key or bool(generic) or (is_worded and key.type in Heading.RESULTS)
    has_index = Reason.INDEX in (evidence.reasons | assignment.reasons).values()
    is_clear &= ordered_cost < unordered_cost or (is_headed and not has_index)
    is_clear &= key.type is not Heading.INDEX or not cells.is_running(keys)
    if not is_worded:
        cost += (1 if key.type is Heading.RESULT or key.words else 3) + 3 * (data[0].index < key.index)
    cost += 3 * (not is_worded and ordered_cost >= unordered_cost)
    if not is_worded and cells.is_running(np.unique(keys)):  # it may number the rolls of another experiment
        is_numbering = Heading.NUMBERED_ROLL in key.label_types
        could_be_rolls = data[0].type is Heading.RESULT or all(column.result_share == 1 for column in data)
        is_clear &= not is_numbering and (key.type is Heading.RESULT or not could_be_rolls)
        cost += 2 * costs.MARGIN * is_numbering
    for columns in assignment.list_subsets():
        roles, question = {Role.RESULT: [key], Role.COUNT: columns}, "" if is_clear else format_ambiguity()
        yield evidence.create_mapping(Layout.TALLY, roles, assignment, cost, question)


def _get_counted_keys(key: Column, data: Columns) -> Values:
    """Return the results in `key` that are possible or counted. Sort them if the counts give the order."""
    counts, outcomes = np.array([column.counts for column in data]), key.key_outcomes
    is_used = ((counts > 0).any(axis=0) & np.isfinite(outcomes)) | cells.is_outcome(key.experiment, outcomes)
    is_ranked = len(outcomes) > 4 and (np.diff(counts[0]) <= 0).all() and counts[0, 0] > counts[0, -1]
    return np.sort(outcomes[is_used]) if is_ranked else outcomes[is_used]


def propose_bare_counts(evidence: Evidence) -> Iterator[Mapping]:
    """Yield counts whose positions say what they count: one for each result, or first die by second die."""
    table, experiment = evidence.table, evidence.experiment
    data = [column for column in evidence.selected if column not in evidence.indexes]
    positional = cells.get_positional_keys(experiment, (table.row_count, len(data)))
    is_shaped = table.row_count == 1 or bool(evidence.names) == (len(data) == len(experiment.support))
    is_headed = any(column.heading and not column.heading.isdecimal() for column in data[1:])
    is_indexed_list = bool(evidence.indexes) and len(data) == 1
    if not positional or not is_shaped or is_headed or is_indexed_list or table.sample is not table:
        return
    (keys, faces), counts = positional, np.column_stack([column.counts for column in data]).ravel()
    probabilities = np.ones(len(keys)) if faces.size else costs.get_probabilities(experiment, keys)
    if np.isfinite(counts).all():
        cost = costs.get_counts_cost(probabilities, counts) + costs.get_total_cost(counts)
        roles: dict[Role, Columns] = {Role.COUNT: data}
        yield evidence.create_mapping(Layout.TALLY, roles, Assignment(costs.MARGIN), cost, format_ambiguity())
