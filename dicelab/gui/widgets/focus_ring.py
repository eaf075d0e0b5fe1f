"""A focus ring that is attached to every control when it first receives focus."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from dicelab.gui.widgets.theme import theme

# Set on widgets that accept focus only so that no control has it.
NO_FOCUS_RING_PROPERTY = "no_focus_ring"


class _FocusRing(QWidget):
    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(target.size())
        target.installEventFilter(self)
        self.show()

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize and isinstance(target, QWidget):
            self.resize(target.size())
        elif event.type() is QEvent.Type.FocusOut:
            self.hide()
        elif event.type() is QEvent.Type.FocusIn:
            self.raise_()
            self.show()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            # An accent ring would merge with a selected button. The inner line separates ring and fill.
            is_button, size = isinstance(self.parent(), QAbstractButton), max(theme.scale_pixels(2), 2)
            ring_color = theme.colors.text if is_button else theme.colors.accent
            for color, inset, width in (theme.colors.card, 1.25 * size, size), (ring_color, size / 2, size):
                painter.setPen(QPen(QColor(color), width))
                painter.drawRoundedRect(
                    QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), 7 - inset, 7 - inset
                )


def attach_focus_ring(_previous: QWidget | None, focused: QWidget | None) -> None:
    """Add a ring to `focused` unless it has one. Connect this to `QApplication.focusChanged`."""
    if (
        focused is None
        or focused.property(NO_FOCUS_RING_PROPERTY)
        or focused.window().windowType() is Qt.WindowType.Popup
    ):
        return
    if not focused.inherits("QMenuBar") and not any(
        isinstance(child, _FocusRing) for child in focused.children()
    ):
        _FocusRing(focused)
