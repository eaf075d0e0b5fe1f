"""The summary of a data set, as JSON and as text."""

from collections.abc import Sequence
from functools import partial
from textwrap import fill

from dicelab.cli.text_table import align_rows, create_outcome_column, format_table, get_row_outcomes
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.rolls import Team
from dicelab.lab.team_comparison import FairnessAssessment, assess_fairness
from dicelab.presentation.experiment_text import format_experiment_title, format_trial_count
from dicelab.presentation.expression_text import describe_expression
from dicelab.presentation.fairness_text import (
    describe_assessment,
    describe_calibration,
    format_chi_square,
    get_die_suffix,
)
from dicelab.presentation.formatting import (
    format_decimal,
    format_expected_count,
    format_p_equation,
    format_probability,
    format_short_event,
)
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.presentation.power_text import describe_missed_bias
from dicelab.presentation.summary import build_summary_rows, describe_coverage
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.probability.dice_bias import Weights
from dicelab.statistics.chi_square import ChiSquareTest

_LINE_WIDTH = 100


def build_summary_json(
    data: DataSet, teams: Sequence[Team] = (), event: frozenset[int] = frozenset()
) -> dict[str, object]:
    """Build the JSON summary of `data`, among all `teams` of its experiment. Undefined values are None."""
    statistics, assessment = data.statistics, assess_fairness(data, teams)
    test = assessment.tests.outcome_test
    counts = zip(data.experiment.support, data.counts.tolist(), strict=True)
    class_fields, event_fields = {}, {}
    if event:
        event_count = data.get_event_count(event)
        event_fields["event"] = {
            "count": event_count.observed,
            "p": event_count.p_value if data.trial_count else None,
        }
    if data.kind is DataSetKind.CLASS:
        class_fields["flagged_teams"] = [summary.team.name for summary in assessment.flagged_teams]
    return {
        "n": statistics.trial_count,
        "counts": {str(outcome): count for outcome, count in counts if count},
        "mean": None if statistics.mean is None else float(statistics.mean),
        "variance": None if statistics.variance is None else float(statistics.variance),
        "min": statistics.minimum,
        "max": statistics.maximum,
        "chi_square": test
        and {"statistic": test.statistic, "df": test.degrees_of_freedom, "p": test.p_value},
        "fairness": {
            "p": assessment.verdict.p_value,
            "adjusted_p": assessment.verdict.adjusted_p_value,
            "level": assessment.level.name.lower(),
            **class_fields,
        },
        **class_fields,
        **event_fields,
    }


def format_summary(data: DataSet, teams: Sequence[Team] = (), event: frozenset[int] = frozenset()) -> str:
    """Format the title, counts, statistics and verdict of `data`, among all `teams` of its experiment."""
    template = (
        gettext("{data_set}, seed {seed}: {trials}") if data.simulation else gettext("{data_set}: {trials}")
    )
    subtitle = template.format(
        data_set=get_data_set_title(data),
        seed=data.simulation and data.simulation.config.seed,
        trials=format_trial_count(data.experiment, data.trial_count),
    )
    sections = [f"{format_heading(data.experiment, data.face_weights)}\n{subtitle}"]
    if data.trial_count:
        sections += [
            _format_counts(data),
            _format_statistics(data),
            *([_format_event_count(data, event)] if event else []),
            _format_verdict(assess_fairness(data, teams)),
        ]
    return "\n\n".join(sections)


def format_heading(experiment: Experiment, weights: Weights) -> str:
    template = gettext("{experiment}, weighted {weights}") if weights else "{experiment}"
    heading = template.format(
        experiment=format_experiment_title(experiment), weights=",".join(map(str, weights))
    )
    if isinstance(experiment, ExpressionExperiment):
        return f"{heading}\n({describe_expression(experiment.expression)})"
    return heading


def _format_event_count(data: DataSet, event: frozenset[int]) -> str:
    count = data.get_event_count(event)
    return gettext(
        "Count of {event}: {observed}, where fair dice expect {expected}. Binomial test: {p_equation}."
    ).format(
        event=format_short_event(event, data.experiment.support),
        observed=format_count(count.observed),
        expected=format_expected_count(count.expected),
        p_equation=format_p_equation(count.p_value),
    )


def format_outcome_test(experiment: Experiment, test: ChiSquareTest | None) -> str:
    """Format `test`, or the reason why it is None."""
    if test:
        return format_chi_square(test)
    if len(experiment.get_distribution().nonzero_range) == 1:
        return gettext("only one result is possible")
    return experiment.select_by_unit(roll=gettext("too few rolls"), game=gettext("too few games"))


def _format_counts(data: DataSet) -> str:
    distribution = data.biased_distribution or data.fair_distribution
    rows = get_row_outcomes(distribution)
    counts = list(map(data.count_event, rows))
    probabilities = [distribution.get_probability(row) for row in rows]
    columns = [
        create_outcome_column(data.experiment, distribution, rows),
        ColumnSpec("count", gettext("Count"), counts.__getitem__),
        ColumnSpec(
            "expected",
            gettext("Expected"),
            lambda row: probabilities[row] * data.trial_count,
            partial(format_decimal, decimals=1),
        ),
        ColumnSpec(
            "proportion",
            gettext("Proportion"),
            lambda row: counts[row] / data.trial_count,
            format_probability,
        ),
        ColumnSpec("probability", gettext("Exact"), probabilities.__getitem__, format_probability),
    ]
    return format_table(TableSpec(columns, len(rows)))


def _format_statistics(data: DataSet) -> str:
    distribution = data.biased_distribution or data.fair_distribution
    rows = [row.cells for row in build_summary_rows(data.statistics, distribution, decimals=4)]
    table = align_rows([("", gettext("Observed"), gettext("Exact")), *rows], [True] * 3)
    return f"{table}\n\n{describe_coverage(data.statistics, distribution)}"


def _format_verdict(assessment: FairnessAssessment) -> str:
    tests, text = assessment.tests, describe_assessment(assessment)
    outcome_result = format_outcome_test(assessment.data.experiment, tests.outcome_test)
    lines = [
        gettext("Verdict: {headline}").format(headline=text.headline),
        fill(f"{text.explanation} {describe_missed_bias(assessment)}", _LINE_WIDTH),
        text.remark,
        gettext("Against fair dice: {test}.").format(test=outcome_result),
        describe_calibration(tests.outcome_test) if tests.outcome_test else "",
    ]
    for die, test in tests.face_tests.items():
        result = format_chi_square(test) + get_die_suffix(assessment.data.experiment, die)
        lines += gettext("Faces against fair dice: {test}.").format(test=result), describe_calibration(test)
    return "\n".join(filter(None, lines))
