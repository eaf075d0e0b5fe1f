"""Text in painted figures, which grows with the figure so that it is legible on a projector."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.gui.widgets.theme import BASE_FONT_SIZE, theme

SMOOTH_RENDER_HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_MAX_FONT_SIZE = 20
_WIDTH_IN_EMS = 34


def get_figure_font_size(widget: QWidget) -> float:
    """Return the font size for `widget`, in pixels at text scale 1."""
    return min(max(widget.width() / theme.scale / _WIDTH_IN_EMS, BASE_FONT_SIZE), _MAX_FONT_SIZE)


def draw_text(
    painter: QPainter,
    rect: QRectF,
    alignment: Qt.AlignmentFlag,
    text: str,
    font_size: float,
    color: str = "",
    *,
    bold: bool = False,
) -> None:
    painter.setPen(QColor(color or theme.colors.text))
    draw_fitted_text(painter, rect.toRect(), alignment, text, theme.create_font(font_size, bold=bold))
