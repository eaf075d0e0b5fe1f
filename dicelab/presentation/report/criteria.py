"""The report's section on the "close enough" criteria, for a data set and its class."""

from collections.abc import Sequence
from string.templatelib import Template

from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.editor import LabSettings
from dicelab.lab.rolls import Team
from dicelab.presentation.event_tables import apply_threshold_setting, get_criterion_template
from dicelab.presentation.formatting import (
    format_expected_count,
    format_range,
    format_ratio,
    format_short_event,
)
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.presentation.report.markup import build_section, build_table
from dicelab.statistics.event import EventCount
from dicelab.statistics.tolerance import DEFAULT_CRITERIA, ToleranceCriterion


def build_criteria_section(
    data: DataSet, teams: Sequence[Team], event: frozenset[int], settings: LabSettings
) -> Template:
    """Apply each criterion, with its threshold from `settings`, to the count of `event`."""
    data_sets = {gettext("This team") if data.kind is DataSetKind.TEAM else get_data_set_title(data): data}
    if data.kind is DataSetKind.TEAM:
        pooled = DataSet.from_class(data.experiment, teams)
        if any(team.id != data.teams[0].id and team.rolls.trial_count for team in pooled.teams):
            data_sets[get_data_set_title(pooled)] = pooled
    counts = [each.get_event_count(event) for each in data_sets.values()]
    headings = [
        gettext("{data_set}: {observed} observed, {expected} expected").format(
            data_set=title,
            observed=format_count(count.observed),
            expected=format_expected_count(count.expected),
        )
        for title, count in zip(data_sets, counts, strict=True)
    ]
    rows = []
    for default in DEFAULT_CRITERIA:
        criterion = apply_threshold_setting(default, settings)
        statement = get_criterion_template(criterion).format(threshold=format_ratio(criterion.threshold))
        rows.append([statement, *(_describe_result(criterion, count) for count in counts)])
    note = gettext("counting results of {event}").format(
        event=format_short_event(event, data.experiment.support)
    )
    statements, *results = zip([gettext("Rule"), *headings], *rows, strict=True)  # a row for each data set
    table = build_table(statements, results, label_columns=len(statements), wrapped_columns=len(statements))
    return build_section(gettext("Close enough?"), [table], note)


def _describe_result(criterion: ToleranceCriterion, count: EventCount) -> str:
    accepted = criterion.get_accepted_counts(count.null_distribution)
    if not accepted:
        return gettext("No: no count passes")
    template = (
        gettext("Yes: it allows {counts}")
        if count.observed in accepted
        else gettext("No: it allows {counts}")
    )
    return template.format(counts=format_range(accepted[0], accepted[-1]))
