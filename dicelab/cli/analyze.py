"""`dicelab analyze`: the statistics of real rolls in files."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from itertools import groupby, islice

from dicelab.cli.arguments import get_event, parse_experiment
from dicelab.cli.import_options import apply_options, suggest_options
from dicelab.cli.summary import build_summary_json, format_outcome_test, format_summary
from dicelab.cli.text_table import format_table
from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, gettext, ngettext
from dicelab.importing.mapping import Layout
from dicelab.importing.source import Source
from dicelab.importing.sources import read_paths
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import Roster, Rosters
from dicelab.lab.team_comparison import TeamComparison
from dicelab.lab.team_merge import merge_teams
from dicelab.presentation.experiment_text import (
    format_experiment_title,
    format_team_count,
    format_trial_count,
)
from dicelab.presentation.formatting import format_labeled_value
from dicelab.presentation.lab_text import format_merge_notices, format_teams_size
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.presentation.tables import build_team_table
from dicelab.storage.atomic_write import validate_pdf_output_path

_DEFAULT_EXPERIMENT = "sum"
_MAX_ERRORS = 10  # named for one table
_MAX_SUGGESTIONS = 8


def run_command(options: Namespace) -> None:
    if options.weights:
        raise InputError(
            gettext("--weights loads simulated dice. Real rolls are always compared with fair dice.")
        )
    if options.report:
        validate_pdf_output_path(options.report, options.files)
    # --strategy alone may be there to choose among a lab file's setups.
    strategy = options.strategy if options.experiment else None
    name = _DEFAULT_EXPERIMENT if options.experiment is None else options.experiment
    stated_experiment = parse_experiment(name, options.dice, options.sides, strategy)
    sources = _read_sources(options, stated_experiment)
    merge_result = merge_teams({}, [batch for source in sources for batch in source.batches])
    experiment, teams = _select_roster(merge_result.rosters, options, stated_experiment)
    event = get_event(options, experiment)
    pooled = DataSet.from_class(experiment, teams)
    displayed_data = pooled if len(teams) > 1 else DataSet.from_team(teams[0])
    if options.report:
        from dicelab.gui.report.output import write_pdf

        write_pdf(displayed_data, options.report, teams, event)
    for source in sources:
        for note in *source.warnings, *source.notes:
            print(format_labeled_value(source.label, note), file=sys.stderr)
    for notice in format_merge_notices(merge_result):
        print(notice, file=sys.stderr)
    if options.json:
        team_summaries = [
            {
                "name": team.name,
                "pooled": team.is_pooled,
                **build_summary_json(DataSet.from_team(team), teams, event),
            }
            for team in teams
        ]
        print(json.dumps({"teams": team_summaries, "pooled": build_summary_json(pooled, teams, event)}))
    else:
        print(format_summary(displayed_data, teams, event))
        if len(teams) > 1:
            print(f"\n{_format_team_table(TeamComparison.from_teams(experiment, teams))}")


def _read_sources(options: Namespace, experiment: Experiment) -> list[Source]:
    sources = read_paths(options.files, experiment)
    layout = Layout(options.layout) if options.layout else None
    settled = apply_options(sources, layout, options.columns or ())
    lines = []
    for _, group in groupby(zip(sources, settled, strict=True), key=lambda pair: pair[0].path):
        originals, results = zip(*group, strict=True)
        if problems := [line for source in results for line in _format_problems(source)]:
            lines += [*problems, *_format_suggestions(originals)]
    if lines:
        raise InputError("\n".join(lines))
    return settled


def _format_problems(source: Source) -> list[str]:
    result = source.result
    problems = [source.question] * bool(source.question) + list(result.errors[:_MAX_ERRORS])
    if (count := result.error_count - _MAX_ERRORS) > 0:
        problems.append(
            ngettext("And {count} more.", "And {count} more.", count).format(count=format_count(count))
        )
    if source.mapping and result.error_count > _MAX_ERRORS:
        message = gettext("It was read as “{experiment}”. See --experiment, --dice and --sides.")
        problems.append(message.format(experiment=format_experiment_title(source.mapping.experiment)))
    return [format_labeled_value(source.label, problem) for problem in problems]


def _format_suggestions(sources: Sequence[Source]) -> list[str]:
    """Return the options that read all of one file, each with what it gives."""
    lines = []
    for options, settled in islice(suggest_options(sources), _MAX_SUGGESTIONS):
        teams = [team for source in settled for team in source.result.teams]
        # Describe the table in question, which need not be the first.
        pairs = sorted(zip(sources, settled, strict=True), key=lambda pair: not pair[0].question)
        description = next(source.mapping.description for _, source in pairs if source.mapping)
        lines.append(f"  {options:18}   {description} ({format_teams_size(teams)})")
    return [gettext("Choose with:"), *lines] if lines else []


def _select_roster(
    rosters: Rosters, options: Namespace, stated_experiment: Experiment
) -> tuple[Experiment, Roster]:
    requested = options.experiment, options.dice, options.sides, options.strategy

    def is_requested(experiment: Experiment) -> bool:
        if isinstance(stated_experiment, ExpressionExperiment):
            return experiment == stated_experiment
        actual_values = experiment.key, experiment.dice_count, experiment.side_count, experiment.strategy
        return all(
            requested_value in (None, actual)
            for requested_value, actual in zip(requested, actual_values, strict=True)
        )

    matching = [experiment for experiment in rosters if is_requested(experiment)]
    if len(matching) == 1:
        for experiment in (experiment for experiment in rosters if experiment not in matching):
            message = gettext("Left out: {size} of “{experiment}”.")
            size, title = _format_roster_size(rosters[experiment]), format_experiment_title(experiment)
            print(message.format(size=size, experiment=title), file=sys.stderr)
        return matching[0], rosters[matching[0]]
    if not rosters:
        raise InputError(gettext("There are no rolls in these files."))
    heading = (
        gettext("Several setups hold rolls. Choose with:")
        if matching
        else gettext("No rolls have that setup. Choose with:")
    )
    lines = [
        f"  {_format_options(experiment)}   ({_format_roster_size(roster)})"
        for experiment, roster in rosters.items()
    ]
    raise InputError("\n".join([heading, *lines]))


def _format_options(experiment: Experiment) -> str:
    if isinstance(experiment, ExpressionExperiment):
        return f'--experiment "{experiment.text}"'
    strategy = f" --strategy {experiment.strategy}" if experiment.strategy else ""
    options = f"--experiment {experiment.key} --dice {experiment.dice_count} --sides {experiment.side_count}"
    return options + strategy


def _format_roster_size(roster: Roster) -> str:
    trials = format_trial_count(roster[0].rolls.experiment, sum(team.rolls.trial_count for team in roster))
    return gettext("{trials} in {teams}").format(trials=trials, teams=format_team_count(len(roster)))


def _format_team_table(comparison: TeamComparison) -> str:
    results = [
        format_outcome_test(comparison.experiment, summary.tests.outcome_test)
        for summary in comparison.summaries
    ]
    table = build_team_table(comparison, decimals=4)
    columns = [
        *table.columns,
        ColumnSpec("chi_square", gettext("Against fair dice"), results.__getitem__, str),
    ]
    column_ids = "name", "count", "mean", "variance", "chi_square", "verdict"
    return format_table(TableSpec(columns, table.row_count).select_columns(column_ids))
