"""The topic tabs, the experiments of the current topic, and the Race, Report and Present buttons."""

from collections.abc import Callable
from typing import override

from PySide6.QtWidgets import QSizePolicy, QWidget

from dicelab.experiments import TOPICS, get_topic
from dicelab.experiments.experiment import Experiment
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import ResponsivePanel
from dicelab.gui.widgets.controls import create_button, create_column, create_named_frame, create_row
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.i18n import gettext
from dicelab.presentation.experiment_text import get_experiment_label, get_topic_title

_RACE_TOPIC_KEY = "tenzi"


class TopBar(ResponsivePanel):
    def __init__(
        self,
        context: AppContext,
        on_report: Callable[[], None],
        on_present: Callable[[], None],
        on_race: Callable[[], None],
    ) -> None:
        super().__init__(context, context.selection.pending_changed)
        self.tabs = SegmentedControl(gettext("Tabs"), context.selection.select_topic, "tab", spacing=14)
        self.experiments = SegmentedControl(gettext("Experiment"), self._select_experiment_type, spacing=4)
        self._race_button = create_button(
            # Translators: A noun, on a button.
            gettext("Race"),
            on_race,
            "",
            gettext("Two to six players race to Tenzi"),
        )
        self._topic_controls = QWidget()
        self._topic_controls.setLayout(create_row(None, self.experiments, None, self._race_button))
        self._buttons = (
            # Translators: A noun, on a button.
            create_button(gettext("Report"), on_report, "", gettext("Save a page for the notebook")),
            # Translators: A verb: start presenter mode.
            create_button(gettext("Present"), on_present, "", "F5"),
        )
        self._row = create_row(self.tabs, None, *self._buttons)
        self._column = create_column(self._row, spacing=3)
        frame = create_named_frame("topbar")
        frame.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(create_column(frame))

    @override
    def refresh_view(self) -> None:
        experiment = self.context.selection.pending_experiment
        current_topic = get_topic(experiment)
        self.tabs.set_options([(get_topic_title(topic), topic) for topic in TOPICS], current_topic)
        self._race_button.setVisible(current_topic.key == _RACE_TOPIC_KEY)
        options = [(get_experiment_label(type_), type_) for type_ in current_topic.experiment_types]
        self.experiments.set_options(options if len(options) > 1 else [], type(experiment))
        self._arrange_topic_controls(len(options) > 1)

    def _arrange_topic_controls(self, has_controls: bool) -> None:
        """Put the experiments and Race beside the tabs if they fit, and otherwise in a second row."""
        widgets = self.tabs, self.experiments, self._race_button, *self._buttons
        required_width = 24 + sum(each.sizeHint().width() + 6 for each in widgets if not each.isHidden())
        is_wrapped = has_controls and required_width > self.width()
        layout = self._column if is_wrapped else self._row
        if layout.indexOf(self._topic_controls) < 0:
            layout.insertWidget(1, self._topic_controls, 1)
        self._column.setContentsMargins(14, 0, 10, 4 * is_wrapped)

    def _select_experiment_type(self, experiment_type: type[Experiment]) -> None:
        """Select `experiment_type` with the current dice and its most recent strategy."""
        current = self.context.selection.pending_experiment
        recent = self.context.lab.settings.recent_experiments
        strategies = (experiment.strategy for experiment in recent if type(experiment) is experiment_type)
        self.context.selection.select_experiment(
            experiment_type(current.dice_count, current.side_count, next(strategies, ""))
        )
