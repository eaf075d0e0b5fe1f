"""The report's section on fairness: the verdict, and the tests behind it."""

from string.templatelib import Template

from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.team_comparison import FairnessAssessment
from dicelab.presentation.experiment_text import get_outcome_name
from dicelab.presentation.fairness_text import (
    TWO_TESTS_NOTE,
    describe_assessment,
    describe_calibration,
    describe_event_count,
    describe_simulated_dice,
    format_chi_square,
    get_die_suffix,
)
from dicelab.presentation.formatting import (
    format_exact_probability,
    format_expected_count,
    format_p_equation,
    format_short_event,
    join_sentences,
)
from dicelab.presentation.power_text import describe_missed_bias
from dicelab.presentation.report.markup import (
    Content,
    build_paragraph,
    build_section,
    build_transposed_tables,
)
from dicelab.presentation.tables import build_chi_square_table
from dicelab.statistics.chi_square import ChiSquareTest

_MAX_BINS = 24
_LARGEST_BIN_COUNT = 6  # listed if there are more than `_MAX_BINS`


def build_verdict_section(assessment: FairnessAssessment, event: frozenset[int]) -> Template:
    data, tests, text = assessment.data, assessment.tests, describe_assessment(assessment)
    details = join_sentences(
        text.explanation,
        describe_missed_bias(assessment),
        text.remark,
        describe_simulated_dice(assessment),
    )
    parts: list[Content] = [
        build_paragraph(text.headline, "strong"),
        build_paragraph(details),
        build_paragraph(_describe_event(data, event)),
    ]
    if tests.outcome_test:
        template = gettext("Chi-square test of the results: {test}.")
        parts.append(_build_test(tests.outcome_test, template, get_outcome_name(data.experiment)))
    for die, test in tests.face_tests.items():
        template = gettext("Chi-square test of the faces: {test}.")
        parts.append(_build_test(test, template, gettext("Face"), get_die_suffix(data.experiment, die)))
    if len(tests.performed_tests) > 1:
        parts.append(build_paragraph(gettext(TWO_TESTS_NOTE), "label"))
    return build_section(gettext("Are these dice loaded?"), [parts])


def _describe_event(data: DataSet, event: frozenset[int]) -> str:
    count = data.get_event_count(event)
    return gettext(
        "Counting only results of {event} (probability {probability}, expected count {expected}): "
        "{conclusion} Binomial test: {p_equation}."
    ).format(
        event=format_short_event(event, data.experiment.support, 100),
        probability=format_exact_probability(
            count.probability, rounded=data.fair_distribution.is_approximate
        ),
        expected=format_expected_count(count.expected),
        conclusion=describe_event_count(count),
        p_equation=format_p_equation(count.p_value),
    )


def _build_test(test: ChiSquareTest, template: str, first_heading: str, suffix: str = "") -> Content:
    table = build_chi_square_table(test, first_heading)
    text = f"{template.format(test=format_chi_square(test) + suffix)} {describe_calibration(test)}"
    indices = list(range(table.row_count))
    if table.row_count > _MAX_BINS:
        note = gettext("Of {total} groups, these {count} add the most.")
        text += " " + note.format(total=format_count(table.row_count), count=_LARGEST_BIN_COUNT)
        indices = sorted(test.contributions.argsort()[-_LARGEST_BIN_COUNT:].tolist())
    return [
        build_paragraph(text),
        build_transposed_tables(table.headings, list(map(table.format_row, indices))),
    ]
