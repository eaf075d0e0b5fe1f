"""Paginates a `PrintDocument` for any paper size.

Each block is its own `QTextDocument` and each figure is painted separately, so that every step is short.
"""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple, override

from PySide6.QtCore import QLocale, QMarginsF, QObject, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontMetricsF,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPyTextObject,
    QTextDocument,
    QTextFormat,
)

from dicelab.gui.charts.canvas import ChartStyle
from dicelab.gui.charts.scene import PRINT_COLORS, ChartScene
from dicelab.gui.report.slices import Steps, call_in_thread, scale_progress
from dicelab.i18n import gettext
from dicelab.presentation.report.markup import (
    PAGE_WIDTH,
    Figure,
    PageBreak,
    PrintDocument,
    iterate_blocks,
    render_html,
)
from dicelab.resource_paths import RESOURCE_DIRECTORY

_MARGINS = QMarginsF(42, 36, 36, 32)  # points; wider on the left, for staples or holes
_LETTER_TERRITORIES = {"US", "CA", "MX", "CL", "CO", "CR", "GT", "PA", "PH", "PR", "SV", "VE"}
_FONT_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"]
_MIN_PAGE_HEIGHT = 1400  # on paper with a lower aspect ratio, the page is scaled down
_FOOTER_HEIGHT = 36
_SCALE_STEP_COUNT = 30

type DocumentBuilder = Callable[[], PrintDocument]


class _FigureHandler(QPyTextObject):
    """Reserves the space of each image, and records in `drawn_figures` where the document draws it."""

    def __init__(self, document: QTextDocument, figures: list[Figure]) -> None:
        super().__init__(document)
        self._figures = figures
        self.drawn_figures: list[tuple[Figure, QRectF]] = []

    @override
    def intrinsicSize(self, document: QTextDocument, position: int, text_format: QTextFormat) -> QSizeF:
        figure = self._get_figure(text_format)
        return QSizeF(figure.width, figure.height)

    @override
    def drawObject(
        self,
        painter: QPainter,
        rect: QRectF | QRect,
        document: QTextDocument,
        position: int,
        text_format: QTextFormat,
    ) -> None:
        self.drawn_figures.append((self._get_figure(text_format), QRectF(rect)))

    def _get_figure(self, text_format: QTextFormat) -> Figure:
        return self._figures[int(text_format.toImageFormat().name())]


class _Block(NamedTuple):
    text: QTextDocument
    handler: _FigureHandler
    height: float
    starts_page: bool


class PagedDocument:
    """A document that is laid out on pages of `page_size` device pixels."""

    def __init__(self, document: PrintDocument, blocks: list[_Block], page_size: QSizeF) -> None:
        self._title, self._page_size = document.title, page_size
        self._scene_owner = QObject()
        self._scene = ChartScene(self._scene_owner)
        self._width = max(block.text.size().width() for block in blocks)  # a table can exceed PAGE_WIDTH
        full_scale = min(page_size.width() / self._width, page_size.height() / _MIN_PAGE_HEIGHT)
        for step in *range(_SCALE_STEP_COUNT + 1), 0:  # if no scale fits, the last is the full scale
            self._scale = full_scale * (1 - (1 - document.min_scale) * step / _SCALE_STEP_COUNT)
            self._height = page_size.height() // self._scale - _FOOTER_HEIGHT
            self._pages = _paginate_blocks(blocks, self._height)
            if len(self._pages) <= document.target_page_count:
                break
        if any(block.height > self._height for block in blocks):
            self._pages = _paginate_blocks(
                [_split_block(block, self._height) for block in blocks], self._height
            )

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def paint_page(self, painter: QPainter, index: int) -> Steps[None]:
        font = _create_font()
        style = ChartStyle(PRINT_COLORS, font, scale=1.15, is_print=True)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(Qt.GlobalColor.white)  # black text, also under the dark theme
        painter.save()
        try:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate((self._page_size.width() - self._width * self._scale) / 2, 0)
            painter.scale(self._scale, self._scale)
            page_transform = painter.transform()
            for block, top in self._pages[index]:
                context.clip = QRectF(0, -top, self._width, self._height - 1)
                painter.translate(0, top)
                painter.setClipRect(context.clip)
                block.text.documentLayout().draw(painter, context)
                yield max(top, 0) / self._height
                while block.handler.drawn_figures:
                    figure, rect = block.handler.drawn_figures.pop(0)
                    self._scene.paint_chart(painter, rect, figure.spec, style)
                    yield max(top, 0) / self._height
                painter.setTransform(page_transform)
            painter.setClipping(False)
            page_number = gettext("Page {number} of {count}").format(number=index + 1, count=self.page_count)
            footer = QRectF(0, self._height, self._width, _FOOTER_HEIGHT)
            _paint_footer(painter, footer, font, f"Dice Lab · {self._title}", page_number)
        finally:
            painter.restore()


def set_up_page(device: QPagedPaintDevice, *, keep_page_size: bool = False) -> None:
    """Set the margins of `device` and, unless `keep_page_size`, the usual paper size of the locale."""
    if not keep_page_size:
        is_letter = QLocale.territoryToCode(QLocale().territory()) in _LETTER_TERRITORIES
        device.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4))
    device.setPageMargins(_MARGINS, QPageLayout.Unit.Point)


def lay_out_document(document: PrintDocument, page_size: QSizeF) -> Steps[PagedDocument]:
    contents = list(iterate_blocks(document.content))
    style_sheet, font = (RESOURCE_DIRECTORY / "report.css").read_text("utf-8"), _create_font()
    blocks, starts_page = [], False
    for index, content in enumerate(contents):
        if not isinstance(content, PageBreak):
            text = QTextDocument(
                defaultFont=font, documentMargin=0, useDesignMetrics=True, undoRedoEnabled=False
            )
            text.setDefaultStyleSheet(style_sheet)
            figures: list[Figure] = []
            text.setHtml(render_html(content, figures))
            yield index / len(contents)
            handler = _FigureHandler(text, figures)
            text.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject.value, handler)
            text.setTextWidth(PAGE_WIDTH)
            blocks.append(_Block(text, handler, text.size().height(), starts_page))
            yield index / len(contents)
        starts_page = isinstance(content, PageBreak)
    return PagedDocument(document, blocks, page_size)


def print_documents(device: QPagedPaintDevice, builders: Sequence[DocumentBuilder]) -> Steps[bool]:
    """Paint the documents, which are built on a worker thread. Return whether `device` could be opened."""
    painter = QPainter()
    if not painter.begin(device):
        return False
    with painter:
        for index, build_document in enumerate(builders):
            if index:
                device.newPage()
            steps = _print_document(painter, device, build_document)
            yield from scale_progress(steps, index / len(builders), 1 / len(builders))
    return True


def _print_document(
    painter: QPainter, device: QPagedPaintDevice, build_document: DocumentBuilder
) -> Steps[None]:
    document = yield from call_in_thread(build_document)
    pages = yield from scale_progress(
        lay_out_document(document, QSizeF(device.width(), device.height())), 0, 0.3
    )
    for index in range(pages.page_count):
        if index:
            device.newPage()
        length = 0.7 / pages.page_count
        yield from scale_progress(pages.paint_page(painter, index), 0.3 + index * length, length)


def _create_font() -> QFont:
    font = QFont(_FONT_FAMILIES)
    font.setPixelSize(17)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for feature in "calt", "liga":  # substituted glyphs would corrupt copied text
        font.setFeature(QFont.Tag(feature), 0)
    return font


def _split_block(block: _Block, page_height: float) -> _Block:
    """Move the lines of a block that is taller than a page off the page boundaries."""
    if block.height <= page_height:
        return block
    block.text.setPageSize(QSizeF(PAGE_WIDTH, page_height))
    return block._replace(height=block.text.pageCount() * page_height)


def _paginate_blocks(blocks: list[_Block], page_height: float) -> list[list[tuple[_Block, float]]]:
    """Return the blocks of each page with their tops, which are negative for a continued block."""
    pages: list[list[tuple[_Block, float]]] = [[]]
    top = 0.0
    for block in blocks:
        if top and (block.starts_page or top + block.height > page_height):
            pages.append([])
            top = 0
        pages[-1].append((block, top))
        pages += [[(block, -index * page_height)] for index in range(1, ceil(block.height / page_height))]
        top += block.height
    return pages


def _paint_footer(painter: QPainter, rect: QRectF, font: QFont, title: str, page_number: str) -> None:
    font.setPixelSize(15)
    painter.setFont(font)
    painter.setPen(PRINT_COLORS.muted)
    title = QFontMetricsF(font).elidedText(title, Qt.TextElideMode.ElideMiddle, 0.8 * rect.width())
    for text, alignment in (title, Qt.AlignmentFlag.AlignLeft), (page_number, Qt.AlignmentFlag.AlignRight):
        painter.drawText(rect, alignment | Qt.AlignmentFlag.AlignBottom, text)
