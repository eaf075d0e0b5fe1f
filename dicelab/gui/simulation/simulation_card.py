"""The card with the simulation's controls: roll, run, batches, speed, seed and reset."""

from functools import partial
from typing import override

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QProgressBar, QSlider

from dicelab.errors import InputError
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.simulation_controller import MAX_SPEED, get_trial_rate
from dicelab.gui.widgets.controls import (
    create_button,
    create_card,
    create_column,
    create_label,
    create_row,
    create_wrapping_row,
    set_accessible_name,
)
from dicelab.gui.widgets.fitted_text import NumberLabel
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext, pgettext
from dicelab.number_parsing import parse_integer
from dicelab.presentation.formatting import format_number, format_percent

BATCH_SIZES = (36, 1_000, 100_000)


class SimulationCard(Panel):
    focus_released = Signal()  # after Enter in a field

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.simulator.status_changed)
        simulator, run_when_ready = context.simulator, context.selection.run_when_ready
        self.roll_button = create_button(
            pgettext("verb", "Roll"),
            partial(run_when_ready, simulator.roll_once),
            "primary",
            # Translators: The name of a key, as printed on keyboards in this language.
            gettext("Space"),
        )
        self.run_button = create_button(
            "",
            partial(run_when_ready, simulator.toggle_running),
            "",
            # Translators: The name of a key, as printed on keyboards in this language.
            gettext("Ctrl+Enter"),
        )
        self.batch_buttons = [
            create_button(
                f"+{format_count(size)}",
                partial(run_when_ready, partial(simulator.add_trials, size)),
                "compact",
            )
            for size in BATCH_SIZES
        ]
        self.seed_field = _create_field(
            # Translators: The number that starts the random generator.
            gettext("Seed"),
            gettext("The same seed gives the same rolls. Type one to restart with it."),
        )
        self.seed_field.editingFinished.connect(self._apply_seed)
        self.seed_field.returnPressed.connect(self.focus_released)
        self.batch_field = _create_field(
            gettext("Add any number of trials"), gettext("Type a number such as 500 or 1e9, then Enter")
        )
        # Translators: In a narrow field for the number of trials to add.
        self.batch_field.setPlaceholderText(gettext("+ any number"))
        self.batch_field.returnPressed.connect(self._add_batch)
        self.speed_slider = set_accessible_name(QSlider(Qt.Orientation.Horizontal), gettext("Speed"))
        self.speed_slider.setMaximum(MAX_SPEED)
        self.speed_slider.setSingleStep(5)
        self.speed_slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed_slider.valueChanged.connect(lambda speed: context.lab.update_settings(speed=speed))
        self.rate_label = NumberLabel("small")
        self._progress_bar = set_accessible_name(
            QProgressBar(textVisible=False), gettext("Progress of the batch")
        )
        self.reset_button = create_button(
            gettext("Reset"), simulator.restart_simulation, "link", gettext("Restart with a new seed")
        )
        title, seed_label = create_label(gettext("Simulate"), "title"), create_label(gettext("seed"), "small")
        card = create_card(
            create_wrapping_row(title, create_row(None, seed_label, self.seed_field, spacing=4), spacing=4),
            create_row(self.roll_button, self.run_button),
            create_row(*self.batch_buttons),
            create_row(create_label(gettext("Speed"), "small"), self.speed_slider, self.rate_label),
            create_wrapping_row(self.batch_field, self._progress_bar, None, self.reset_button),
        )
        self.setLayout(create_column(card))

    @override
    def refresh_view(self) -> None:
        simulator, speed = self.context.simulator, self.context.lab.settings.speed
        progress = simulator.batch_progress
        if progress is None:
            self.run_button.setText(gettext("Pause") if simulator.is_running else gettext("Run"))
        else:
            # Translators: A button that stops a simulation which is {percent} complete.
            self.run_button.setText(gettext("Stop at {percent}").format(percent=format_percent(progress, 0)))
        self._progress_bar.setVisible(progress is not None)
        self._progress_bar.setValue(round(100 * (progress or 0)))
        self.speed_slider.setValue(speed)
        self.rate_label.setText(
            gettext("full speed") if speed == MAX_SPEED else _format_rate(get_trial_rate(speed))
        )
        seed_text = str(self.context.selection.simulation.config.seed)
        if not self.seed_field.isModified() and self.seed_field.text() != seed_text:
            self.seed_field.setText(seed_text)
        self.seed_field.setFixedWidth(theme.scale_pixels(min(max(9 * len(seed_text) + 14, 60), 120)))
        hint_width = self.batch_field.fontMetrics().horizontalAdvance(self.batch_field.placeholderText())
        self.batch_field.setFixedWidth(max(theme.scale_pixels(112), hint_width + theme.scale_pixels(18)))
        self.rate_label.setFixedWidth(theme.scale_pixels(58))

    def _apply_seed(self) -> None:
        if not self.seed_field.isModified():
            return
        self.seed_field.setModified(False)
        try:
            self.context.simulator.restart_simulation(parse_integer(self.seed_field.text()))
        except InputError as error:
            self.context.notify(str(error))
        self.refresh_view()

    def _add_batch(self) -> None:
        try:
            self.context.simulator.add_trials(parse_integer(self.batch_field.text()))
        except InputError as error:
            self.context.notify(str(error))
        else:
            self.batch_field.clear()
            self.focus_released.emit()


def _create_field(accessible_name: str, tooltip: str) -> QLineEdit:
    field = set_accessible_name(QLineEdit(), accessible_name)
    field.setToolTip(tooltip)
    field.setProperty("role", "flat")
    return field


def _format_rate(rate: float) -> str:
    """Format trials per second with two significant digits: '1.5k/s'."""
    # Translators: Millions of trials per second.
    units = (1e6, gettext("{rate}M/s")), (1e3, gettext("{rate}k/s")), (1, gettext("{rate}/s"))
    rate = float(f"{rate:.2g}")
    unit_size, template = next(unit for unit in units if rate >= unit[0])
    value = rate / unit_size
    return template.format(rate=format_number(value, 0 if value.is_integer() else 1))
