"""Mappings of faces: a column for each die, or all the faces of a roll in one cell."""

from collections.abc import Iterator
from math import log

import numpy as np

from dicelab.importing.cells import Kind, Values, evaluate_faces
from dicelab.importing.columns import Column, Columns
from dicelab.importing.costs import INVALID, MARGIN
from dicelab.importing.evidence import Evidence, get_prior_cost
from dicelab.importing.headings import Heading
from dicelab.importing.mapping import Layout, Mapping, Reason, Role, format_ambiguity


def propose_dice(evidence: Evidence) -> Iterator[Mapping]:
    experiment, size, columns = evidence.experiment, evidence.experiment.dice_count, evidence.selected
    numbered = [column for column in columns if column.type in Heading.NUMBERED]
    max_width = size + (8 if evidence.table.has_header else 2)  # in a wider table, some dice fit by chance
    if not experiment.is_single_throw or (size == 1 and len(numbered) != 1) or len(columns) > max_width:
        return
    is_longer = max(len(numbered), len(evidence.family)) > size and not evidence.selection
    groups = [columns[start : start + size] for start in range(len(columns) - size + 1)]
    for dice in [numbered] if len(numbered) == size else [] if is_longer else groups:
        values = np.column_stack([column.values for column in dice])
        faces = experiment.get_face_numbers(values)
        invalid_count = int((faces[np.isfinite(values).any(axis=1)] == 0).sum())
        if faces.any() and (invalid_count <= 0.1 * faces.size or dice[0].type is Heading.NUMBERED_DIE):
            cost = np.count_nonzero(faces) * log(experiment.side_count) + INVALID * invalid_count
            yield from _map_dice(evidence, dice, evaluate_faces(experiment, faces), cost)
    for column in (c for c in columns[:4] if size > 1 and (c.words or c.result_share < 0.5)):
        if np.isfinite(column.face_outcomes).sum() >= 0.8 * max(len(column.texts), 1):
            cost = len(column.numbers) * size * log(experiment.side_count)  # a list costs nothing in any role
            yield from _map_dice(evidence, [column], column.face_outcomes, cost)


def _map_dice(evidence: Evidence, dice: Columns, outcomes: Values, cost: float) -> Iterator[Mapping]:
    """Yield the mapping of `dice`. It needs no question if headings number them or a total agrees."""
    is_numbered = dice[0].type in Heading.NUMBERED and len(dice) == evidence.experiment.dice_count
    copies, totals, is_agreed = {}, list[Column](), False
    for column in (c for c in evidence.columns if c.is_numeric and c not in [*dice, *evidence.indexes]):
        gaps = (column.face_outcomes if column.kind_counts[Kind.SEQUENCE] else column.values) - outcomes
        error_count = int(np.count_nonzero(np.nan_to_num(gaps)))
        is_copy = 5 * error_count < int(np.isfinite(gaps).sum()) and column.type not in Heading.NUMBERED
        is_named = column.type in Heading.TOTALS and column.heading != dice[0].heading
        if (is_copy or (is_named and is_numbered)) and not (totals or column.kind_counts[Kind.SEQUENCE]):
            saving = sum(each.result_cost for each in [*dice, column]) - cost  # over reading them as results
            is_agreed = is_copy and (is_named or saving > MARGIN * (1.4 + error_count))
            totals, cost = [column], cost + INVALID * error_count
        elif is_copy:
            copies[column] = -2 * MARGIN, Reason.DERIVED
    others = [column for column in evidence.candidates if column not in [*dice, *totals]]
    counts = [c for c in others if c.type is Heading.COUNT and c.is_numeric and c not in evidence.indexes]
    cell_costs = {column: column.result_cost for column in others if column not in counts}
    assignment = evidence.assign_columns(Role.RESULT, cell_costs, evidence.explanations | copies, list)
    assignment.doubtful = [] if evidence.selection else assignment.data
    cost += sum(get_prior_cost(Role.DIE, die) for die in dice) + sum(each.unrelated_cost for each in counts)
    is_open = dice[0].type is Heading.NUMBERED_ROLL and evidence.has_row_per_team  # "Roll 1" may be a result
    layout = Layout.TALLY if counts else Layout.DICE
    roles = {Role.DIE: dice, Role.RESULT: totals, Role.COUNT: counts}
    if is_agreed or (is_numbered and not is_open):
        yield evidence.create_mapping(layout, roles, assignment, cost - 3 * MARGIN, "")
    elif not assignment.data:
        yield evidence.create_mapping(layout, roles, assignment, cost + 0.1, format_ambiguity())
