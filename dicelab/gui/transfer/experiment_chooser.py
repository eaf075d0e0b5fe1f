"""The control that changes the experiment of an import without leaving the preview."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from dicelab.experiments import EXPERIMENT_TYPES, create_experiment
from dicelab.experiments.experiment import Experiment
from dicelab.gui.widgets.controls import create_column, create_label, create_row
from dicelab.gui.widgets.dice_editor import DiceEditor
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.presentation.experiment_text import format_experiment_title


class ExperimentChooser(QWidget):
    """Lists each built-in experiment with the current dice, and the initial one if it is another."""

    experiment_chosen = Signal(object)

    def __init__(self, initial: Experiment) -> None:
        super().__init__()
        self._initial = initial
        self._experiments: list[Experiment] = []
        self.combo_box, self.dice_editor = QComboBox(), DiceEditor()
        self.combo_box.setAccessibleName(gettext("Experiment"))
        self.combo_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.dice_editor.setFixedWidth(theme.scale_pixels(170))
        labeled_box = create_column(create_label(gettext("Experiment"), "small"), self.combo_box, spacing=3)
        self.setLayout(create_row(labeled_box, self.dice_editor))
        self.combo_box.activated.connect(lambda index: self.experiment_chosen.emit(self._experiments[index]))
        self.dice_editor.counts_changed.connect(self._choose_dice)

    def set_experiment(self, experiment: Experiment) -> None:
        self._experiments = self._create_experiments(experiment.dice_count, experiment.side_count)
        self.dice_editor.setVisible(experiment in self._experiments)  # an expression states its own dice
        if self._initial not in self._create_experiments(self._initial.dice_count, self._initial.side_count):
            self._experiments.append(self._initial)
        self.combo_box.clear()
        self.combo_box.addItems(list(map(format_experiment_title, self._experiments)))
        self.combo_box.setCurrentIndex(self._experiments.index(experiment))
        self.dice_editor.set_counts(experiment.dice_count, experiment.side_count)

    def _choose_dice(self, dice_count: int, side_count: int) -> None:
        self.experiment_chosen.emit(
            self._create_experiments(dice_count, side_count)[self.combo_box.currentIndex()]
        )

    def _create_experiments(self, dice_count: int, side_count: int) -> list[Experiment]:
        return [
            create_experiment(experiment_type.key, max(dice_count, 1), side_count, strategy)
            for experiment_type in EXPERIMENT_TYPES.values()
            for strategy in experiment_type.strategies or ("",)
        ]
