"""The question of the fairness panel on power: how many rolls would catch loaded dice."""

from functools import lru_cache, partial
from typing import NamedTuple, override

from PySide6.QtWidgets import QSizePolicy

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.gui.charts.export import set_export_caption
from dicelab.gui.charts.view import ChartView
from dicelab.gui.fairness.question import FairnessQuestion
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.background_task import KeyedTask, catch_input_error, report_progress
from dicelab.gui.widgets.combo_box import create_combo_box
from dicelab.gui.widgets.controls import create_column, create_paragraph, set_optional_text
from dicelab.i18n import gettext
from dicelab.lab.team_comparison import FairnessAssessment
from dicelab.presentation.chart_spec import ChartSpec
from dicelab.presentation.dice_text import get_weight_presets
from dicelab.presentation.experiment_text import format_experiment_title, format_trial_count
from dicelab.presentation.formatting import join_sentences
from dicelab.presentation.power_chart import build_power_chart
from dicelab.presentation.power_text import (
    describe_face_gain,
    describe_power,
    describe_required_trials,
    format_power,
)
from dicelab.probability.dice_bias import Weights
from dicelab.statistics.power import DEFAULT_TARGET_POWER, PowerCurve, PowerModel


class _PowerRequest(NamedTuple):
    experiment: Experiment
    weights: Weights
    team_count: int
    trial_count: int
    face_trial_count: int

    def has_same_model(self, other: _PowerRequest) -> bool:
        return self[:3] == other[:3]


class _PowerAnswer(NamedTuple):
    request: _PowerRequest
    curves: list[PowerCurve]
    current_power: float


class PowerQuestion(FairnessQuestion):
    """Answers for the simulated dice if they are visibly loaded, and for any preset."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._task = KeyedTask[_PowerRequest, _PowerAnswer | InputError](
            self, self._show_answer, _PowerRequest.has_same_model
        )
        self._choices: dict[str, Weights] = {}
        self.prompt_label = create_paragraph(gettext("How many rolls would catch these loaded dice?"))
        self.dice_box = create_combo_box(gettext("Loaded dice"), lambda _: self.refresh_requested.emit())
        self.dice_box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.answer_label, self.detail_label = create_paragraph(role="strong"), create_paragraph()
        self.note_label = create_paragraph(role="small")
        # Translators: The power of a statistical test.
        self.chart = ChartView(gettext("Power"))
        set_export_caption(self.chart, self._format_caption)
        self.chart.setParent(self)
        self.chart.hide()
        self.setLayout(
            create_column(
                self.prompt_label, self.dice_box, self.answer_label, self.detail_label, self.note_label, None
            )
        )

    @override
    def show_assessment(self, assessment: FairnessAssessment) -> None:
        data, experiment = assessment.data, assessment.data.experiment
        self.figure = self.chart if experiment.supports_bias else None
        self.dice_box.setVisible(experiment.supports_bias)
        self.prompt_label.setVisible(experiment.supports_bias and not self.context.view_options.is_presenting)
        choices = {gettext("The simulated dice"): data.face_weights} if data.face_weights else {}
        choices |= get_weight_presets(experiment.dice[0])
        if choices != self._choices:
            self._choices = choices
            self.dice_box.clear()
            self.dice_box.addItems(list(choices))
        weights = list(choices.values())[self.dice_box.currentIndex()]
        request = _PowerRequest(
            experiment, weights, assessment.verdict.team_count, data.trial_count, data.face_trial_count
        )
        self._task.request_result(request, lambda: catch_input_error(partial(_compute_answer, request)), 0)
        self._show_answer()

    def _format_caption(self) -> str:
        title = format_experiment_title(self.context.selection.experiment)
        return f"{title} · {self.dice_box.currentText()}\n{self.answer_label.text()}"

    def _show_answer(self) -> None:
        answer = self._task.result
        if not isinstance(answer, _PowerAnswer):
            self.answer_label.setText(str(answer) if answer else gettext("Calculating…"))
            for label in self.detail_label, self.note_label:
                set_optional_text(label, "")
            self.chart.set_spec(ChartSpec())
            return
        request, curves, power = answer
        experiment, trial_count = request.experiment, request.trial_count
        self.answer_label.setText(describe_required_trials(experiment, curves[0], DEFAULT_TARGET_POWER))
        current = gettext("With the {trials} so far, the power is {percent}.").format(
            trials=format_trial_count(experiment, trial_count), percent=format_power(power)
        )
        details = join_sentences(describe_face_gain(experiment, curves), current if trial_count > 1 else "")
        set_optional_text(self.detail_label, details)
        set_optional_text(self.note_label, describe_power(request.team_count))
        self.chart.set_spec(build_power_chart(experiment, curves, (trial_count, power)))


@lru_cache(maxsize=16)
def _compute_curves(model: PowerModel) -> list[PowerCurve]:
    return model.compute_curves(on_progress=report_progress)


def _compute_answer(request: _PowerRequest) -> _PowerAnswer:
    model = PowerModel(request.experiment, request.weights, request.team_count)
    curves = _compute_curves(model)
    return _PowerAnswer(request, curves, model.compute_power(request.trial_count, request.face_trial_count))
