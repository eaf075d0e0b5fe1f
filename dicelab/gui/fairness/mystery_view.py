"""The controls for guessing and revealing mystery dice."""

from PySide6.QtWidgets import QWidget

from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import (
    announce_text,
    create_button,
    create_column,
    create_paragraph,
    create_wrapping_row,
)
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.i18n import gettext, pgettext
from dicelab.lab.team_comparison import FairnessAssessment
from dicelab.presentation.fairness_text import describe_simulated_dice
from dicelab.probability.dice_bias import DiceBias


class MysteryView(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._guesses: dict[int, bool] = {}  # by mystery seed; True means "loaded"
        self.title_label, self.text_label = create_paragraph(role="title"), create_paragraph()
        self.guess_control = SegmentedControl(gettext("Your decision"), self._store_guess, spacing=4)
        self._guess_options = (pgettext("dice", "Fair"), False), (pgettext("dice", "Loaded"), True)
        self.guess_control.set_options(self._guess_options, None)
        # Translators: A button that shows a hidden answer.
        self.button = create_button(gettext("Reveal"), self._reveal_or_restart, "primary")
        buttons = create_wrapping_row(self.guess_control, None, self.button, spacing=4)
        self.setLayout(create_column(self.title_label, self.text_label, buttons, spacing=4))

    @property
    def _bias(self) -> DiceBias:
        return self._context.selection.simulation.config.bias

    def show_assessment(self, assessment: FairnessAssessment) -> None:
        is_hidden, guess = self._bias.is_hidden, self._guesses.get(self._bias.mystery_seed)
        self.guess_control.set_options(self._guess_options, guess)
        self.guess_control.setVisible(is_hidden)
        self.button.setText(gettext("Reveal") if is_hidden else gettext("New mystery"))
        if is_hidden:
            self.title_label.setText(gettext("Mystery dice: fair or loaded?"))
            self.text_label.setText(gettext("Roll until you can decide, then reveal."))
            return
        is_correct = guess == bool(assessment.data.face_weights)
        score = gettext("You were right") if is_correct else gettext("Not this time")
        self.title_label.setText(gettext("Mystery revealed") if guess is None else score)
        self.text_label.setText(describe_simulated_dice(assessment))

    def _store_guess(self, is_loaded: bool) -> None:
        self._guesses[self._bias.mystery_seed] = is_loaded

    def _reveal_or_restart(self) -> None:
        if self._bias.is_hidden:
            self._context.simulator.reveal_bias()
            self._context.selection.run_when_ready(
                lambda: announce_text(self, f"{self.title_label.text()}. {self.text_label.text()}")
            )
        else:
            self._context.simulator.start_mystery()
