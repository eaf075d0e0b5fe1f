"""Text that is scaled down to fit its space, and the labels that show it."""

from typing import override

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from dicelab.gui.widgets.controls import ALIGN_RIGHT

MIN_TEXT_SCALE = 0.77  # the smallest legible size of fitted text, relative to its font
_MIN_ONE_LINE_SCALE = 0.87
_NO_CLIP_FLAG = Qt.TextFlag.TextDontClip.value


def draw_fitted_text(painter: QPainter, rect: QRect, align: Qt.AlignmentFlag, text: str, font: QFont) -> None:
    """Draw `text`, smaller or on two lines to fit `rect`. A clipped number would read as a different one."""
    metrics = QFontMetrics(font)

    def get_scale(candidate: str) -> float:
        size = metrics.size(0, candidate)
        return min(rect.width() / max(size.width(), 1), (rect.height() + 1) / size.height())

    if (scale := get_scale(text)) < _MIN_ONE_LINE_SCALE and "\n" not in text:
        text = max(text, "\n".join(split_text(text)), key=get_scale)
        scale = get_scale(text)
    if scale < 1:
        font = QFont(font)
        font.setPixelSize(max(int(font.pixelSize() * scale), 1))
    painter.setFont(font)
    painter.drawText(rect, align.value | _NO_CLIP_FLAG, text)


def split_text(text: str) -> list[str]:
    """Split `text` into two lines at the space nearest to its middle, but not after ≈, ± or =."""
    indices = [
        index for index, character in enumerate(text) if character == " " and text[index - 1] not in "≈±="
    ]
    if not indices:
        return [text]
    index = min(indices, key=lambda index: abs(2 * index + 1 - len(text)))
    return [text[:index], text[index + 1 :]]


class NumberLabel(QLabel):
    """A label that fits its text to its size, so that a changing number does not change the layout."""

    def __init__(self, role: str = "", align: Qt.AlignmentFlag = ALIGN_RIGHT) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, alignment=align)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(10, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_fitted_text(painter, self.rect(), self.alignment(), self.text(), self.font())


class NoteLabel(NumberLabel):
    """A short text that scales down only while it is legible. A wrapping row then gives it its own line."""

    def __init__(self, align: Qt.AlignmentFlag = ALIGN_RIGHT, role: str = "small") -> None:
        super().__init__(role, align)

    @override
    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().size(0, self.text()).width(), self.fontMetrics().height())

    @override
    def minimumSizeHint(self) -> QSize:
        size = self.sizeHint()
        return QSize(round(MIN_TEXT_SCALE * size.width()), size.height())
