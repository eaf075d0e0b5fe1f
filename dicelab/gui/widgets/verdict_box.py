"""The box that shows a verdict."""

from typing import override

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dicelab.gui.widgets.controls import create_column, create_paragraph, set_optional_text
from dicelab.gui.widgets.theme import create_tint, theme
from dicelab.i18n import gettext
from dicelab.statistics.verdict import VerdictLevel


def get_level_color(level: VerdictLevel) -> str:
    """Return the color of `level`. It is never green, which would suggest that the dice are proven fair."""
    if level >= VerdictLevel.UNUSUAL:
        return theme.colors.error
    return theme.colors.accent if level > VerdictLevel.TOO_FEW else theme.colors.border


class VerdictBox(QWidget):
    """A headline and its explanation, with a border in the color of the verdict level."""

    def __init__(self) -> None:
        super().__init__(accessibleName=gettext("Verdict"))
        self.headline, self.sentence = create_paragraph(role="title"), create_paragraph()
        self._level = VerdictLevel.TOO_FEW
        self.setLayout(create_column(self.headline, self.sentence, spacing=2, margins=(12, 6, 6, 6)))

    def show_verdict(self, level: VerdictLevel, headline: str, sentence: str) -> None:
        self._level = level
        self.headline.setText(headline)
        set_optional_text(self.sentence, sentence)
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        color = get_level_color(self._level)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, 0, 4, self.height()), QColor(color))
            painter.fillRect(self.rect(), create_tint(color, 0.09))
