"""The report of one data set, for a lab notebook."""

from collections.abc import Sequence
from string.templatelib import Template

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, format_plural, gettext, ngettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.editor import LabSettings
from dicelab.lab.rolls import Team
from dicelab.lab.self_check import Quantities, get_data_set_hidden_quantities
from dicelab.lab.team_comparison import TeamComparison, assess_fairness
from dicelab.presentation.dice_text import format_dice_with_sides
from dicelab.presentation.experiment_text import format_experiment_title, format_team_count
from dicelab.presentation.expression_text import describe_expression
from dicelab.presentation.formatting import format_labeled_value
from dicelab.presentation.histogram_chart import build_histogram
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.presentation.report.criteria import build_criteria_section
from dicelab.presentation.report.deviations import build_deviations_section
from dicelab.presentation.report.markup import (
    PAGE_WIDTH,
    Content,
    Figure,
    PrintDocument,
    build_paragraph,
    build_section,
    build_table,
    estimate_width,
)
from dicelab.presentation.report.teams import build_teams_section
from dicelab.presentation.report.verdict import build_verdict_section
from dicelab.presentation.summary import build_summary_rows, describe_coverage

_MAX_SINGLE_PAGE_TRIALS = 36
_HISTOGRAM_HEIGHT = 260
_MIN_STATISTICS_WIDTH = 410
_MAX_SCRIPT_LINES = 36  # nobody would type more from paper


def build_report(
    data: DataSet,
    teams: Sequence[Team],
    event: frozenset[int],
    settings: LabSettings,
    script: str,
    date: str,
    *,
    is_single_page: bool = False,
    hide_exact: bool = False,
) -> PrintDocument:
    """Return the report of `data` with its Python `script`.

    `teams` are all teams of the experiment, pooled or not. An empty `event` means the likeliest outcome.
    `hide_exact` omits the exact values, and every section that compares with them.
    """
    title, name = format_experiment_title(data.experiment), get_data_set_title(data)
    hidden, is_team = get_data_set_hidden_quantities(settings, data), data.kind is DataSetKind.TEAM
    content: list[Content] = [
        build_title(title, name, _describe_source(data), date, has_names=is_team),
        _build_overview(data, hidden, hide_exact),
    ]
    if data.trial_count and hide_exact:
        content += build_deviations_section(data, hidden), _build_script_section(script)
    elif data.trial_count:
        assessment, event = assess_fairness(data, teams), event or frozenset([data.fair_distribution.mode])
        if data.kind is DataSetKind.CLASS:
            comparison = TeamComparison.from_teams(data.experiment, teams, data.section)
            content.append(build_teams_section(comparison, assessment, settings))
        content += (
            build_deviations_section(data, hidden, is_compact=is_single_page),
            build_verdict_section(assessment, event),
            build_criteria_section(data, teams, event, settings),
            _build_script_section(script),
        )
    is_single_page = is_single_page or (is_team and data.trial_count <= _MAX_SINGLE_PAGE_TRIALS)
    return PrintDocument(
        format_labeled_value(title, name), content, min_scale=0.5 if is_single_page else 0.87
    )


def build_title(
    title: str, subtitle: str, description: str, date: str, *, has_names: bool = False
) -> Template:
    """Return the heading of a document. With `has_names`, a line for names stands beside `subtitle`."""
    names = t"""<td class="date" width="1%" valign="bottom">{gettext("Names")}&nbsp;</td>
        <td class="blank" width="55%">&nbsp;</td>"""
    return t"""<table width="100%" cellspacing="0">
        <tr><td class="title" width="{80 if date else 99}%">{title}</td>
            <td class="date" align="right" valign="middle">{date}</td></tr>
        <tr><td colspan="2"><table width="100%" cellspacing="0">
            <tr><td class="subtitle">{subtitle}</td>{names if has_names else ""}</tr></table></td></tr>
        <tr><td colspan="2" class="description">{description}</td></tr></table>"""


def _describe_source(data: DataSet) -> str:
    experiment, count = data.experiment, data.trial_count
    dice = format_dice_with_sides(experiment.dice_count, experiment.side_count)
    if isinstance(experiment, ExpressionExperiment):
        dice = f"{experiment.text} ({describe_expression(experiment.expression)})"
    fields = {"count": format_count(count), "dice": dice}
    if data.simulation:
        config = data.simulation.config
        trials = experiment.select_by_unit(
            roll=ngettext("{count} simulated roll of {dice}.", "{count} simulated rolls of {dice}.", count),
            game=ngettext("{count} simulated game of {dice}.", "{count} simulated games of {dice}.", count),
        )
        if config.bias.is_hidden:
            seed = gettext("Mystery dice, seed {seed}.")
        else:
            seed = (
                gettext("Loaded dice, seed {seed}.")
                if data.face_weights
                else gettext("Fair dice, seed {seed}.")
            )
        return f"{trials.format(**fields)} {seed.format(seed=config.seed)}"
    if data.credit:
        return data.credit
    trials = experiment.select_by_unit(
        roll=ngettext("{count} real roll of {dice}.", "{count} real rolls of {dice}.", count),
        game=ngettext("{count} real game of {dice}.", "{count} real games of {dice}.", count),
    )
    sentences = [trials.format(**fields)]
    if data.kind is DataSetKind.CLASS:
        sentences.append(gettext("Pooled from {teams}.").format(teams=format_team_count(len(data.teams))))
    elif data.ordered_outcomes is None:
        sentences.append(gettext("They were tallied, so their order is not known."))
    return " ".join(sentences)


def _build_overview(data: DataSet, hidden: Quantities, hide_exact: bool) -> Template:
    """Return the histogram with the statistics beside it. A team without rolls gets no values at all."""
    is_blank = data.kind is DataSetKind.TEAM and not data.trial_count
    exact = data.biased_distribution or data.fair_distribution
    exact_heading = gettext("Exact, loaded") if data.biased_distribution else gettext("Exact, fair")
    headings: Sequence[str] = "", gettext("Observed"), exact_heading
    rows: list[Sequence[str]] = [("N", format_count(data.trial_count), "")]
    rows += (
        (row.name, "", "") if is_blank else row.cells
        for row in build_summary_rows(data.statistics, exact, hidden=hidden)
    )
    if hide_exact:
        headings, rows = headings[:2], [row[:2] for row in rows]
    shows_exact = not (is_blank or hide_exact)
    width = PAGE_WIDTH - 28 - max(estimate_width(headings, rows), _MIN_STATISTICS_WIDTH)
    histogram = Figure(build_histogram(data, show_fair=shows_exact, is_print=True), width, _HISTOGRAM_HEIGHT)
    table = build_table(headings, rows, label_columns=1, css_class="spacious")
    coverage = build_paragraph(describe_coverage(data.statistics, exact, hidden) if shows_exact else "")
    return t"""<table width="100%" cellspacing="0"><tr><td class="block" width="{width + 28}">{histogram}</td>
        <td class="block">{table}{coverage}</td></tr></table>"""


def _build_script_section(script: str) -> Template:
    # Comment lines are omitted: they repeat the title, and a team's name could exceed the page width.
    lines = [line for line in script.splitlines() if line and not line.startswith("#")]
    if len(lines) > _MAX_SCRIPT_LINES:
        block = build_paragraph(
            format_plural(
                "The script has {count} line. “Copy as Python” in Dice Lab gives it.",
                "The script has {count} lines. “Copy as Python” in Dice Lab gives it.",
                len(lines),
            )
        )
    else:
        block = t'<table width="100%"><tr><td class="code">{"\n".join(lines)}</td></tr></table>'
    return build_section(gettext("The same numbers in Python"), [block])
