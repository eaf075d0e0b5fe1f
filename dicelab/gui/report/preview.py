"""The print preview dialog. `QPrintPreviewWidget` is not used, because it paints all pages in one call."""

from PySide6.QtCore import QBuffer, QSizeF, Qt
from PySide6.QtGui import QImage, QKeySequence, QPainter, QPdfWriter, QPixmap, QShortcut
from PySide6.QtWidgets import QDialog, QLabel, QWidget
lazy from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # print support searches for printers

from dicelab.gui.report.pages import DocumentBuilder, lay_out_document, print_documents, set_up_page
from dicelab.gui.report.slices import Steps, call_in_thread, run_in_slices, scale_progress
from dicelab.gui.widgets.controls import (
    ALIGN_CENTER,
    create_button,
    create_column,
    create_label,
    create_row,
    create_scroll_area,
)
from dicelab.gui.widgets.dialogs import show_warning
from dicelab.i18n import format_plural, gettext
from dicelab.presentation.report.markup import PrintDocument

_MAX_DIALOG_WIDTH = 880
_DIALOG_PADDING = 50  # the margins and the scroll bar


def show_print_preview(window: QWidget, build_document: DocumentBuilder) -> None:
    width = min(window.width(), _MAX_DIALOG_WIDTH)
    steps = _render_pages(build_document, width - _DIALOG_PADDING, window.devicePixelRatioF())
    if result := run_in_slices(window, gettext("Making the report…"), steps):
        dialog = PrintPreviewDialog(window, *result)
        dialog.resize(width, window.height())
        dialog.exec()
        dialog.deleteLater()


class PrintPreviewDialog(QDialog):
    def __init__(self, window: QWidget, document: PrintDocument, pages: list[QPixmap]) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.page_labels = [QLabel(pixmap=page, alignment=ALIGN_CENTER) for page in pages]
        preview = create_scroll_area(create_column(*self.page_labels, spacing=10))
        preview.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        preview.setAccessibleName(gettext("Preview of the report"))
        page_count = format_plural("{count} page", "{count} pages", len(pages))
        self.print_button = create_button(gettext("Print…"), self._print_document)
        buttons = create_row(
            create_label(page_count), None, self.print_button, create_button(gettext("Close"), self.reject)
        )
        self.setLayout(create_column(preview, buttons, spacing=10, margins=(10, 10, 10, 10)))
        self.print_button.setDefault(True)
        QShortcut(QKeySequence.StandardKey.Print, self, self._print_document)
        self.setWindowTitle(gettext("Print Report"))

    def _print_document(self) -> None:
        document, printer = self._document, QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(document.title)
        set_up_page(printer, keep_page_size=bool(printer.printerName()))
        dialog = QPrintDialog(printer, self)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        if not dialog.exec():
            return
        self.accept()
        if run_in_slices(self._window, gettext("Printing…"), _print_or_abort(printer, document)) is False:
            show_warning(
                self._window,
                gettext("The report could not be printed."),
                gettext("Check the printer, or save it as a PDF."),
            )


def _print_or_abort(printer: QPrinter, document: PrintDocument) -> Steps[bool]:
    """Print `document`. On cancellation, abort the job before the painter ends and so submits it."""
    steps = print_documents(printer, [lambda: document])
    try:
        while True:
            yield next(steps)
    except StopIteration as stop:
        return bool(stop.value)
    except GeneratorExit:
        printer.abort()
        steps.close()
        raise


def _render_pages(
    build_document: DocumentBuilder, width: int, pixel_ratio: float
) -> Steps[tuple[PrintDocument, list[QPixmap]]]:
    document = yield from call_in_thread(build_document)
    set_up_page(writer := QPdfWriter(buffer := QBuffer()))
    paper, area = writer.pageLayout().fullRectPoints(), writer.pageLayout().paintRectPoints()
    del writer, buffer
    pages = yield from scale_progress(lay_out_document(document, QSizeF(area.size())), 0, 0.3)
    scale, pixmaps = pixel_ratio * width / paper.width(), []
    for index in range(pages.page_count):
        image = QImage(paper.size() * scale, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            painter.translate(area.topLeft())
            length = 0.7 / pages.page_count
            yield from scale_progress(pages.paint_page(painter, index), 0.3 + index * length, length)
        pixmaps.append(QPixmap.fromImage(image))
        pixmaps[-1].setDevicePixelRatio(pixel_ratio)
    return document, pixmaps
