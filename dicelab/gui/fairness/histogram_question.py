"""The question of the fairness panel on the whole histogram: the chi-square tests."""

from typing import override

from dicelab.gui.fairness.question import FairnessQuestion
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import create_column, create_paragraph, create_row, set_optional_text
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.table import FittedTable
from dicelab.i18n import gettext
from dicelab.lab.team_comparison import FairnessAssessment
from dicelab.presentation.fairness_text import (
    TWO_TESTS_NOTE,
    describe_calibration,
    format_chi_square,
    get_die_suffix,
)
from dicelab.presentation.formatting import join_sentences
from dicelab.presentation.tables import build_chi_square_table
from dicelab.statistics.chi_square import MIN_EXPECTED_COUNT, ChiSquareTest
from dicelab.statistics.p_value import SIGNIFICANCE_LEVEL


class HistogramQuestion(FairnessQuestion):
    """Shows one test at a time: that of the results, or that of the faces of one kind of die."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._test_index = 0
        # Translators: A noun: the choice of statistical test.
        self.test_control = SegmentedControl(gettext("Test"), self._select_test, "small", spacing=3)
        self.summary_label, self.note_label = create_paragraph(role="strong"), create_paragraph(role="small")
        self.table = FittedTable(gettext("Groups of the χ² test"), min_row_count=4)
        self.table.setToolTip(
            gettext(
                "Each row adds (observed − expected)² ÷ expected to χ². "
                "Neighbours are grouped until they expect {count}."
            ).format(count=MIN_EXPECTED_COUNT)
        )
        self.setLayout(
            create_column(
                create_row(self.test_control, None),
                self.summary_label,
                (self.table, 1),
                self.note_label,
                None,
                spacing=3,
            )
        )

    @override
    def show_assessment(self, assessment: FairnessAssessment) -> None:
        tests, experiment = assessment.tests, assessment.data.experiment
        labeled_tests = [(gettext("Results"), tests.outcome_test)] + [
            (gettext("Faces") + get_die_suffix(experiment, die), test)
            for die, test in tests.face_tests.items()
        ]
        index = self._test_index if self._test_index < len(labeled_tests) else 0
        self.test_control.set_options([(label, each) for each, (label, _) in enumerate(labeled_tests)], index)
        self.test_control.setVisible(len(labeled_tests) > 1)
        label, test = labeled_tests[index]
        self.table.setVisible(test is not None)
        if test is None:
            self.summary_label.setText(gettext("Too few rolls"))
            note = gettext("The test needs two groups of results that each expect {count}.")
            set_optional_text(self.note_label, note.format(count=MIN_EXPECTED_COUNT))
            return
        self.summary_label.setText(format_chi_square(test))
        notes = describe_calibration(test), gettext(TWO_TESTS_NOTE) if len(tests.performed_tests) > 1 else ""
        default_note = "" if self.context.view_options.is_presenting else self.table.toolTip()
        set_optional_text(self.note_label, join_sentences(*notes) or default_note)
        self._show_groups(test, label)

    def _show_groups(self, test: ChiSquareTest, first_heading: str) -> None:
        spec, largest_row = build_chi_square_table(test, first_heading), int(test.contributions.argmax())
        self.table.highlighted_rows = {largest_row} if test.calibrated_p_value < SIGNIFICANCE_LEVEL else ()
        widest_rows = map(spec.format_row, (0, spec.row_count - 1, int(test.expected.argmax()), largest_row))
        self.table.show_spec(
            spec, [max(map(len, texts)) + 1 for texts in zip(spec.headings, *widest_rows, strict=True)]
        )

    def _select_test(self, index: int) -> None:
        self._test_index = index
        self.refresh_requested.emit()
