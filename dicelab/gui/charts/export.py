"""Exports a chart, or any other widget, to a PNG or SVG file or to the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QGuiApplication, QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QGraphicsView, QWidget
lazy from PySide6.QtSvg import QSvgGenerator

from dicelab.errors import InputError
from dicelab.gui.widgets.background_task import run_with_progress
from dicelab.gui.widgets.controls import ALIGN_LEFT, create_popup_menu
from dicelab.gui.widgets.dialogs import ask_save_path, show_warning
from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.storage.atomic_write import write_atomically

_PIXEL_RATIO = 2  # image pixels per screen pixel, for slides and paper
_PNG_COMPRESSION = 15  # of 100: fast, and flat colors compress well anyway
_CAPTION_PROPERTY = "getExportCaption"
_HEADER_LINE_HEIGHT = 26
_HEADER_MARGIN = 8


def set_export_caption(widget: QWidget, get_caption: Callable[[], str]) -> None:
    """Give each plot in `widget` a header when it is exported: its accessible name, and `get_caption()`."""
    widget.setProperty(_CAPTION_PROPERTY, get_caption)


def show_export_menu(plot: QWidget, position: QPoint) -> None:
    menu = create_popup_menu(plot)
    menu.addAction(gettext("Copy Plot"), lambda: copy_plot(plot))
    menu.addAction(gettext("Save Plot As…"), lambda: save_plot(plot.window(), plot))
    menu.popup(position)


def save_plot(window: QWidget, plot: QWidget) -> None:
    file_types = {".png": gettext("PNG picture"), ".svg": gettext("SVG drawing")}
    if path := ask_save_path(
        window, gettext("Save Plot"), plot.accessibleName() or gettext("Plot"), file_types
    ):
        try:
            if path.suffix.lower() == ".svg":
                write_atomically(path, _render_svg(plot))
            else:
                write_png = partial(_write_png, path, _render_image(plot))
                run_with_progress(window, gettext("Saving…"), write_png, cancellable=False)
        except InputError as error:
            show_warning(window, str(error))


def copy_plot(plot: QWidget) -> None:
    QGuiApplication.clipboard().setImage(_render_image(plot))


def _get_header_lines(plot: QWidget) -> list[str]:
    widget: QWidget | None = plot
    while widget and not widget.property(_CAPTION_PROPERTY):
        widget = widget.parentWidget()
    if not widget:
        return []
    title = "" if plot.property("draws_title") else plot.accessibleName()
    return list(filter(None, [title, *widget.property(_CAPTION_PROPERTY)().splitlines()]))


def _get_export_size(plot: QWidget) -> QSize:
    return plot.size() + QSize(0, theme.scale_pixels(_HEADER_LINE_HEIGHT) * len(_get_header_lines(plot)))


def _render_image(plot: QWidget) -> QImage:
    image = QImage(_get_export_size(plot) * _PIXEL_RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PIXEL_RATIO)
    with QPainter(image) as painter:
        _paint_plot(painter, plot)
    return image


def _write_png(path: Path, image: QImage) -> None:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(_PNG_COMPRESSION)
    writer.write(image)
    write_atomically(path, bytes(buffer.data().data()))


def _render_svg(plot: QWidget) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(_get_export_size(plot))
    generator.setViewBox(QRect(QPoint(), generator.size()))
    generator.setResolution(plot.logicalDpiX())
    generator.setTitle(plot.accessibleName())
    generator.setDescription(gettext("Made with Dice Lab"))
    with QPainter(generator) as painter:
        _paint_plot(painter, plot)
    return bytes(buffer.data().data())


def _paint_plot(painter: QPainter, plot: QWidget) -> None:
    QGuiApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))  # clears the hover highlight
    painter.fillRect(QRect(QPoint(), _get_export_size(plot)), plot.palette().base())
    box = QRect(_HEADER_MARGIN, 0, plot.width() - 2 * _HEADER_MARGIN, theme.scale_pixels(_HEADER_LINE_HEIGHT))
    for index, line in enumerate(_get_header_lines(plot)):
        font = QFont(plot.font())
        font.setPixelSize(theme.scale_pixels(15 if index else 18))
        font.setBold(not index)
        painter.setPen(theme.colors.text)
        text = QFontMetrics(font).elidedText(line, Qt.TextElideMode.ElideMiddle, 2 * box.width())
        draw_fitted_text(painter, box, ALIGN_LEFT, text, font)
        painter.translate(0, box.height())
    if isinstance(plot, QGraphicsView):  # QWidget.render would give a bitmap
        plot.render(painter, QRectF(plot.rect()), plot.viewport().rect())
    else:
        plot.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
