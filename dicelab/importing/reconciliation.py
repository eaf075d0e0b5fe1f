"""Explaining whole tables by the other tables of their file, so that no roll counts twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from dicelab.i18n import gettext
from dicelab.importing import costs
from dicelab.importing.cells import Kind
from dicelab.importing.headings import Heading, classify_heading
from dicelab.importing.mapping import Layout, Role
from dicelab.importing.source import Source
from dicelab.lab.rolls import Team


def reconcile_tables(sources: Sequence[Source], warnings: list[str]) -> list[Source]:
    """Return `sources` without those that restate the others, and with a question for those that may."""
    kept = list(sources)
    for source in reversed(sources):
        others, table = [other for other in kept if other is not source], source.table
        has_other_teams = any(other.result.teams for other in others)
        is_empty = not source.result.teams and source.result.invalid_cells is None and not source.question
        is_unused = is_empty or _has_title(source, Heading.EXAMPLE)
        if table and has_other_teams and (is_unused or _is_restatement(source, others)):
            kept = others
            message = gettext("Left out: {table} (no further rolls).").format(table=source.label)
            warnings.append(message if source.sheet else table.grid.format_omission(table.positions))
    question = gettext("It is not clear whether this table holds further rolls, or a summary of the others.")
    return [replace(s, question=s.question or question) if _may_be_summary(s, kept) else s for s in kept]


def _has_title(source: Source, types: Heading = Heading.STATISTIC | Heading.TOTAL) -> bool:
    names = [source.sheet, source.table.titles[0].name if source.table else ""]
    return any(classify_heading(name) in types for name in names)


def _may_be_summary(source: Source, sources: Sequence[Source]) -> bool:
    """Return whether `source` is titled as a summary, or is a tally or second list that names no team."""
    if len(sources) == 1 or not (table := source.table):
        return False
    is_beside = any(other.sheet == source.sheet and other is not source for other in sources)
    if _has_title(source) or (is_beside and not table.has_header and not table.titles[0].name):
        return True
    is_unnamed_tally = any(not team.rolls.is_ordered and not team.name for team in source.result.teams)
    return is_unnamed_tally and any(team.rolls.is_ordered for other in sources for team in other.result.teams)


def _is_total_of_any(team: Team, groups: Iterable[Sequence[Team]]) -> bool:
    """Return whether the counts of `team` are those of all the teams in one of `groups`."""
    for group in groups:
        if sum(each.rolls.trial_count for each in group) == team.rolls.trial_count:
            counts = [each.rolls.counts for each in group if each.rolls.experiment == team.rolls.experiment]
            if np.array_equal(np.sum(counts, axis=0), team.rolls.counts):
                return True
    return False


def _is_restatement(source: Source, others: Sequence[Source]) -> bool:
    """Return whether `source` gives the expected counts, or the counts or some details of `others`."""
    if not (table := source.table) or not (mapping := source.mapping):
        return False
    experiment, outcomes = mapping.experiment, mapping.experiment.support.outcomes.astype(float)
    teams = [team for other in others for team in other.result.teams]
    groups = [
        [team for team in teams if team.rolls.is_ordered],
        teams,
        *(other.result.teams for other in others),
    ]

    def is_restated(team: Team) -> bool:
        counts, is_tally = team.rolls.counts, not team.rolls.is_ordered
        is_sorted = len(team.rolls) > 9 and bool((np.diff(team.rolls.outcomes) >= 0).all())
        if (is_tally or is_sorted or _has_title(source)) and _is_total_of_any(team, [*groups, *zip(teams)]):
            return True
        cost = costs.get_coincidence_cost(experiment, outcomes, counts * 1.0)
        is_improbable = cost > (3 if is_tally and not team.name else 7 + np.log(len(teams) + 1))
        totals = [each.rolls.trial_count for each in teams[:50]]
        return is_improbable and costs.are_expected_counts(experiment, outcomes, counts * 1.0, totals)

    readings = source.choices if source.question and table.codes.size <= 10**5 else [source]
    if any(each.result.teams and all(map(is_restated, each.result.teams)) for each in readings):
        return True
    if mapping.layout is Layout.TALLY and source.result.error_count and Role.RESULT in mapping.roles:
        keys, *series = mapping.table.values[:, mapping.get_columns(Role.RESULT) + mapping.data_columns].T
        return all(costs.are_expected_counts(experiment, keys, counts, []) for counts in series)  # decimals
    corner = table.values[-3:, -3:]  # of a table of the sums of first die by second die
    if corner.shape == (3, 3) and all((np.diff(corner, axis=axis) == 1).all() for axis in (0, 1)):
        return True
    labels = {text.casefold() for text in table.grid.get_texts(table.positions[:2000, 0])} - {""}
    if Role.NAME not in mapping.roles or len(labels) < table.row_count:
        return False
    if table.column_count == 2 and not table.has_header and Kind.SEQUENCE not in table.kinds:
        return any(len(team.rolls) > 1 for team in teams)  # pairs such as "Sevens, 4"
    names = {team.name.casefold() for team in teams} | {other.sheet.casefold() for other in others}
    has_statistics = any(each in Heading.NOT_DATA for each in table.heading_types)
    headings = {heading.casefold() for heading in table.headings[1:]}
    axes = (labels, len(mapping.data_columns)), (headings, mapping.table.row_count)
    is_per_team = any(2 * len(keys & names) > len(keys) and size < 4 for keys, size in axes)
    return is_per_team and bool(source.question or source.result.error_count or has_statistics)
