"""The QR code and the text beside it, which both grow with the space that they get."""

from typing import override

import segno
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from dicelab.gui.widgets.controls import ALIGN_LEFT
from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.i18n import gettext

_LEFT_MARGIN = 3  # pixels, for glyphs with a negative left bearing


class QrCodeView(QWidget):
    """Draws `url` black on white in every theme, with `border` modules of margin."""

    def __init__(self, border: int) -> None:
        super().__init__(accessibleName=gettext("QR code for joining"))
        self.url, self._border, self._image = "", border, QImage()

    def set_url(self, url: str) -> None:
        if url != self.url:
            rows = list(segno.make_qr(url).matrix_iter(border=self._border))
            pixels, size = bytes(0 if is_dark else 255 for row in rows for is_dark in row), len(rows)
            self.url = url
            self._image = QImage(pixels, size, size, size, QImage.Format.Format_Grayscale8).copy()
            self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        module_count = max(self._image.width(), 1)
        size = min(self.width(), self.height()) // module_count * module_count  # whole pixels per module
        with QPainter(self) as painter:
            painter.drawImage(
                QRect((self.width() - size) // 2, (self.height() - size) // 2, size, size), self._image
            )


class ScaledLabel(QLabel):
    """Draws one line of text as large as its size allows."""

    def __init__(self, role: str, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    @override
    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setPixelSize(max(self.height(), 1))
        with QPainter(self) as painter:
            rect = self.rect().adjusted(_LEFT_MARGIN, 0, 0, 0)
            draw_fitted_text(painter, rect, ALIGN_LEFT, self.text(), font)
