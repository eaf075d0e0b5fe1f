"""The base class of the questions of the fairness panel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dicelab.gui.state.context import AppContext
from dicelab.lab.team_comparison import FairnessAssessment


class FairnessQuestion(QWidget):
    """One page under the verdict. Its `figure`, if any, is shown in place of the running plot."""

    refresh_requested = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.figure: QWidget | None = None

    def show_assessment(self, assessment: FairnessAssessment) -> None:
        """Update the widgets and `figure`. Only the open question is called, and never with hidden values."""
        raise NotImplementedError
