"""The fields in which a team types its own statistics, and the feedback on them."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from dicelab.errors import InputError
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import (
    ALIGN_RIGHT,
    announce_text,
    create_button,
    create_column,
    create_paragraph,
    create_row,
    set_role,
)
from dicelab.i18n import gettext
from dicelab.lab.rolls import Team
from dicelab.lab.self_check import Quantity, check_answer, find_checked_team
from dicelab.presentation.self_check_text import (
    HIDDEN_VALUE_TEXT,
    describe_diagnosis,
    get_give_up_label,
    get_quantity_name,
)


class SelfCheckForm(QWidget):
    """Shows the feedback and the Give up button. The owner puts `fields` into its own layout."""

    completed = Signal()  # nothing is hidden any more

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._team: Team | None = None
        self._current_quantity = Quantity.MEAN
        self._feedback = "", "small"  # text and role
        self.fields = {quantity: self._create_field(quantity) for quantity in Quantity}
        self.feedback_label = create_paragraph(role="small")
        self.give_up_button = create_button("", self._give_up, "link")
        self.setLayout(create_column(self.feedback_label, create_row(self.give_up_button, None), spacing=0))

    @property
    def is_active(self) -> bool:
        return bool(self._context.hidden_quantities or self._feedback[0])

    def update_form(self) -> None:
        """Clear the answers if the team or its rolls changed, and select a quantity that is still hidden."""
        context = self._context
        team = (
            find_checked_team(context.selection.data_set) if context.lab.settings.self_check_enabled else None
        )
        if team is not self._team:
            self._team, self._feedback, self._current_quantity = team, ("", "small"), Quantity.MEAN
            for field in self.fields.values():
                field.clear()
        hidden = [quantity for quantity in Quantity if quantity in context.hidden_quantities]
        if hidden and self._current_quantity not in hidden:
            self._current_quantity = hidden[0]
        text, role = self._feedback
        prompt = gettext("Try first: click a “?” or press Tab, type your value, and press Enter.")
        self.feedback_label.setText(text or prompt)
        set_role(self.feedback_label, role)
        self.feedback_label.setMinimumHeight(2 * self.feedback_label.fontMetrics().lineSpacing())
        self.give_up_button.setText(get_give_up_label(self._current_quantity))
        self.give_up_button.setVisible(bool(hidden))

    def _create_field(self, quantity: Quantity) -> QLineEdit:
        field = QLineEdit(placeholderText=HIDDEN_VALUE_TEXT, alignment=ALIGN_RIGHT)
        field.setAccessibleName(
            gettext("{quantity}: your value").format(quantity=get_quantity_name(quantity))
        )
        field.setProperty("role", "flat")
        # The field must not widen the card.
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        field.returnPressed.connect(partial(self._check_answer, quantity))
        return field

    def _check_answer(self, quantity: Quantity) -> None:
        if not (team := self._team):
            return
        try:
            diagnosis = check_answer(team.rolls, quantity, self.fields[quantity].text())
            text, is_correct = describe_diagnosis(diagnosis, team.rolls.experiment), diagnosis.is_correct
        except InputError as error:
            text, is_correct = str(error), False
        self._current_quantity, self._feedback = quantity, (text, "success" if is_correct else "small_error")
        announce_text(self, text)
        if is_correct:
            self._context.lab.reveal_quantity(team, quantity)
        self._focus_current_field()

    def _give_up(self) -> None:
        if self._team:
            self._feedback = "", "small"
            self._context.lab.reveal_quantity(self._team, self._current_quantity)
            self._focus_current_field()

    def _focus_current_field(self) -> None:
        self.update_form()
        if self._context.hidden_quantities:
            self.fields[self._current_quantity].setFocus()
            self.fields[self._current_quantity].selectAll()
        else:
            self.completed.emit()
