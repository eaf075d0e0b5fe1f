"""The card for the number of dice, their sides, and their bias or the game's strategy."""

from dataclasses import replace
from functools import partial
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.controls import (
    create_card,
    create_column,
    create_label,
    create_paragraph,
    create_row,
)
from dicelab.gui.widgets.dice_editor import DiceEditor
from dicelab.i18n import gettext, pgettext
from dicelab.presentation.dice_text import describe_die, format_dice, get_weight_presets
from dicelab.presentation.experiment_text import get_strategy_label
from dicelab.presentation.formatting import format_labeled_value
from dicelab.probability.dice_bias import NO_BIAS, DiceBias
lazy from dicelab.gui.simulation.weights_dialog import edit_weights

_MAX_DESCRIPTION_LENGTH = 45


def _describe_dice(experiment: Experiment) -> str:
    """Return the dice of each kind or, if that text is too long, only their number."""
    text = "; ".join(describe_die(die, experiment.dice.count(die)) for die in experiment.die_kinds)
    return text if len(text) <= _MAX_DESCRIPTION_LENGTH else format_dice(experiment.dice_count)


class DiceCard(Panel):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.selection.pending_changed)
        self.editor = DiceEditor()
        self.editor.counts_changed.connect(context.selection.select_dice)
        self.editor.value_rejected.connect(context.notify)
        self.kind_button = QPushButton()
        self.kind_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.kind_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.kind_button.setProperty("role", "list")
        self.kind_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._populate_menu, menu))
        self._kind_label = create_label(role="small")
        self.dice_label = create_paragraph(role="small")  # replaces `editor` for an expression
        kind_column = create_column(self._kind_label, self.kind_button, spacing=3)
        row = create_row((self.editor, 4), (self.dice_label, 4), (kind_column, 3), spacing=8)
        self.setLayout(create_column(create_card(row)))

    @override
    def refresh_view(self) -> None:
        selection = self.context.selection
        experiment, bias = selection.pending_experiment, selection.simulation.config.bias
        is_expression = isinstance(experiment, ExpressionExperiment)
        self.editor.setVisible(not is_expression)
        self.dice_label.setVisible(is_expression)
        if is_expression:
            self.dice_label.setText(_describe_dice(experiment))
        else:
            self.editor.set_counts(experiment.dice_count, experiment.side_count)
        if experiment.strategies:
            name, value = gettext("Strategy"), get_strategy_label(experiment.strategy)
        elif bias.is_hidden:
            # Translators: The kind of dice: fair, loaded or mystery.
            name, value = gettext("Kind"), pgettext("dice, on a narrow button", "Mystery")
        elif bias.get_visible_weights(experiment.side_count):
            name, value = gettext("Kind"), pgettext("dice, on a narrow button", "Loaded")
        else:
            name, value = gettext("Kind"), pgettext("dice, on a narrow button", "Fair")
        self._kind_label.setText(name)
        self.kind_button.setText(value)
        self.kind_button.setAccessibleName(format_labeled_value(name, value))
        self.kind_button.setEnabled(experiment.supports_bias or bool(experiment.strategies))
        self.kind_button.setToolTip(
            "" if self.kind_button.isEnabled() else gettext("Dice can be loaded only if they are all alike.")
        )

    def _populate_menu(self, menu: QMenu) -> None:
        selection = self.context.selection
        selection.wait_until_ready()
        experiment = selection.experiment
        menu.clear()
        for strategy in experiment.strategies:
            select_strategy = partial(selection.select_experiment, replace(experiment, strategy=strategy))
            menu.addAction(get_strategy_label(strategy), select_strategy)
        if not experiment.supports_bias:
            return
        menu.addAction(pgettext("dice", "Fair"), partial(self._set_bias, NO_BIAS))
        menu.addSeparator()
        for label, weights in get_weight_presets(experiment.dice[0]).items():
            menu.addAction(
                # Translators: Loaded dice are biased. {preset} is “Heavy 6”.
                gettext("Loaded: {preset}").format(preset=label),
                partial(self._set_bias, DiceBias(weights)),
            )
        menu.addAction(gettext("Loaded: Your own weights…"), self._edit_weights)
        menu.addSeparator()
        menu.addAction(gettext("Mystery: Fair or loaded?"), self._start_mystery)

    def _set_bias(self, bias: DiceBias) -> None:
        if bias != self.context.selection.simulation.config.bias:
            self.context.simulator.restart_simulation(bias=bias)

    def _edit_weights(self) -> None:
        config = self.context.selection.simulation.config
        current_weights = config.bias.get_visible_weights(config.experiment.side_count)
        if weights := edit_weights(self, config.experiment, current_weights):
            self._set_bias(DiceBias(weights))

    def _start_mystery(self) -> None:
        self.context.simulator.start_mystery()
        self.context.selection.select_panel(PanelId.FAIRNESS)
