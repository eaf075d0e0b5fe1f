"""A temporary notification that takes no focus and hides itself."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from dicelab.gui.widgets.controls import announce_text
from dicelab.gui.widgets.theme import theme

_MIN_DURATION_MS = 2000
_MAX_DURATION_MS = 20_000
_DURATION_MS_PER_CHARACTER = 55


class Toast(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._parent = parent
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_message(self, text: str) -> None:
        self.setText(text)
        self.update_position()
        self.show()
        self.raise_()
        self._timer.start(min(_MIN_DURATION_MS + _DURATION_MS_PER_CHARACTER * len(text), _MAX_DURATION_MS))
        announce_text(self, text)

    def update_position(self) -> None:
        self.ensurePolished()
        parent_size = self._parent.size()
        width = min(
            self.fontMetrics().size(0, self.text()).width() + theme.scale_pixels(44),
            theme.scale_pixels(620),
            parent_size.width(),
        )
        height = min(self.heightForWidth(width), parent_size.height())
        self.setGeometry(
            (parent_size.width() - width) // 2, max(parent_size.height() - height - 24, 0), width, height
        )
