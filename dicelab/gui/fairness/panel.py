"""The fairness panel: the verdict, followed by one question at a time."""

from functools import partial
from typing import override

from PySide6.QtGui import QHideEvent

from dicelab.gui.fairness.event_questions import EventQuestion, ToleranceQuestion
from dicelab.gui.fairness.histogram_question import HistogramQuestion
from dicelab.gui.fairness.mystery_view import MysteryView
from dicelab.gui.fairness.power_question import PowerQuestion
from dicelab.gui.fairness.question import FairnessQuestion
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import ClassKey
from dicelab.gui.widgets.background_task import BackgroundTask, KeyedTask
from dicelab.gui.widgets.controls import (
    create_column,
    create_paragraph,
    create_scroll_area,
    set_optional_text,
)
from dicelab.gui.widgets.segmented_control import WrappingSegmentedControl
from dicelab.gui.widgets.verdict_box import VerdictBox
from dicelab.i18n import N_, gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.team_comparison import FairnessAssessment, assess_fairness
from dicelab.presentation.fairness_text import VerdictText, describe_assessment, describe_simulated_dice
from dicelab.presentation.formatting import join_sentences
from dicelab.presentation.power_text import describe_missed_bias
from dicelab.statistics.verdict import VerdictLevel

_SYNC_TIMEOUT_SECONDS = 0.04  # enough for classroom setups, so that a shown sentence does not flicker
_MAX_SYNC_TEAM_COUNT = 20  # testing one team takes up to 1 ms
QUESTION_TYPES: dict[str, type[FairnessQuestion]] = {
    N_("Histogram"): HistogramQuestion,
    N_("Event"): EventQuestion,
    # Translators: Is a count near enough to its expected value?
    N_("Close enough?"): ToleranceQuestion,
    N_("How many?"): PowerQuestion,
}


class FairnessPanel(Panel):
    """Each question is created when it is first opened, and only the open one is updated."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.simulator.status_changed)
        self._missed_bias_task = BackgroundTask(self)
        self._class_task = KeyedTask[ClassKey, FairnessAssessment](
            self, self._refresh_if_visible, ClassKey.has_same_source
        )
        self._shows_missed_bias = False
        self.mystery_view = MysteryView(context)
        self.verdict_box = VerdictBox()
        self.remark_label = create_paragraph(role="small")
        self.question_control = WrappingSegmentedControl(gettext("Question"), self.open_question, "small")
        self._questions: dict[type[FairnessQuestion], FairnessQuestion] = {}
        self._layout = create_column(
            self.question_control, self.verdict_box, self.remark_label, self.mystery_view, None
        )
        self.scroll_area = create_scroll_area(self._layout)
        self.setLayout(create_column(self.scroll_area))
        self.open_question(HistogramQuestion)

    def open_question(self, question_type: type[FairnessQuestion]) -> None:
        if question_type not in self._questions:
            self._questions[question_type] = question = question_type(self.context)
            question.refresh_requested.connect(self._refresh_if_visible)
            self._layout.insertWidget(self._layout.count() - 1, question, 1)
        self.question = self._questions[question_type]
        self._refresh_if_visible()

    @override
    def refresh_view(self) -> None:
        data, teams = self.context.selection.data_set, self.context.selection.teams
        assess = partial(assess_fairness, data, teams)
        if data.kind is not DataSetKind.CLASS or len(teams) <= _MAX_SYNC_TEAM_COUNT:
            self._class_task.clear_result()
            self._show_assessment(assess())
            return
        key = self.context.selection.class_key
        if assessment := self._class_task.get_result(key):
            self._show_assessment(assessment)
        else:
            self._show_placeholder()
        self._class_task.request_result(key, assess, 0)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._class_task.clear_result()

    def _show_placeholder(self) -> None:
        self._missed_bias_task.cancel_task()
        self.verdict_box.show_verdict(VerdictLevel.TOO_FEW, gettext("Comparing the teams…"), "")
        for widget in self.remark_label, self.mystery_view, self.question_control, *self._questions.values():
            widget.hide()
        self.set_figure(None)

    def _show_assessment(self, assessment: FairnessAssessment) -> None:
        data, hide_exact = assessment.data, self.context.view_options.hide_exact
        text = describe_assessment(assessment)
        # The explanation concerns the whole histogram, and the tables of one event need its height.
        if isinstance(self.question, EventQuestion | ToleranceQuestion) and not hide_exact:
            text = text._replace(explanation="")
        self._missed_bias_task.cancel_task()
        had_missed_bias = self._shows_missed_bias
        self._show_verdict(text, "")
        # Presenter mode lacks the height for this sentence above a table.
        has_space = bool(text.explanation) and (
            not self.context.view_options.is_presenting or isinstance(self.question, PowerQuestion)
        )
        if text.level is VerdictLevel.NO_SIGN and has_space and not self.context.simulator.is_running:
            self._missed_bias_task.submit_task(
                partial(describe_missed_bias, assessment),
                partial(self._show_verdict, text),
                _SYNC_TIMEOUT_SECONDS if had_missed_bias and not self._class_task.result else 0,
            )
        is_mystery = bool(data.simulation and data.simulation.config.bias.mystery_seed)
        self.mystery_view.setVisible(is_mystery)
        if is_mystery:
            self.mystery_view.show_assessment(assessment)
        remarks = [text.remark, "" if is_mystery else describe_simulated_dice(assessment)]
        if hide_exact:
            remarks.append(gettext("The details are hidden along with the exact values."))
        set_optional_text(self.remark_label, join_sentences(*remarks))
        options = [(gettext(label), question_type) for label, question_type in QUESTION_TYPES.items()]
        self.question_control.set_options(options, type(self.question))
        self.question_control.setVisible(not hide_exact)
        for question in self._questions.values():
            question.setVisible(question is self.question and not hide_exact)
        if not hide_exact:
            self.question.show_assessment(assessment)
        figure = None if hide_exact else self.question.figure
        self.set_figure(figure, beside=figure is not None)

    def _show_verdict(self, text: VerdictText, addition: str) -> None:
        self._shows_missed_bias = bool(addition)
        self.verdict_box.show_verdict(text.level, text.headline, join_sentences(text.explanation, addition))
