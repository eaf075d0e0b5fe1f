"""The picker of ready-made expressions."""

from collections.abc import Callable
from functools import partial
from typing import override

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QSizePolicy, QWidget

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.gallery import GALLERY, GalleryEntry
from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.gui.widgets.controls import (
    create_column,
    create_label,
    create_paragraph,
    create_row,
    create_scroll_area,
)
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.presentation.histogram_chart import compute_thumbnail_heights

_CARD_WIDTH = 300
_THUMBNAIL_DELAY_MS = 50


class Thumbnail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heights: list[float] = []
        self.setFixedSize(theme.scale_pixels(72), theme.scale_pixels(52))

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width() / max(len(self.heights), 1), self.height() - 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(0, height, self.width(), 1, QColor(theme.colors.border))
            for index, fraction in enumerate(self.heights):
                rect = QRectF((index + 0.1) * width, height * (1 - fraction), 0.8 * width, height * fraction)
                painter.fillRect(rect, QColor(theme.colors.exact))


class GalleryCard(QPushButton):
    def __init__(self, entry: GalleryEntry) -> None:
        super().__init__()
        self.entry, self.thumbnail = entry, Thumbnail()
        name, question = gettext(entry.name), entry.format_question()
        self.setAccessibleName(name)
        self.setAccessibleDescription(question)
        self.setToolTip(entry.text)
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        text_column = create_column(
            create_paragraph(name, "strong"), create_paragraph(question, "small"), None, spacing=2
        )
        self.setLayout(create_row(self.thumbnail, text_column, spacing=10, margins=(10, 8, 10, 8)))


class GalleryDialog(QDialog):
    """Calls `on_select` with the entry that the user chooses. Thumbnails are computed in the background."""

    def __init__(self, window: QWidget, on_select: Callable[[GalleryEntry], None]) -> None:
        super().__init__(window)
        self.setWindowTitle(gettext("Gallery"))
        self._on_select = on_select
        self.cards: list[GalleryCard] = []
        column_count = min(max((window.width() - 60) // theme.scale_pixels(_CARD_WIDTH), 1), 4)
        content = create_column(spacing=8, margins=(14, 12, 14, 12))
        for group in GALLERY:
            grid = QGridLayout()
            for column in range(column_count):
                grid.setColumnStretch(column, 1)
            for index, entry in enumerate(group.entries):
                self.cards.append(card := GalleryCard(entry))
                card.clicked.connect(partial(self._select_entry, entry))
                grid.addWidget(card, *divmod(index, column_count))
            content.addWidget(create_label(gettext(group.name), "title"))
            content.addLayout(grid)
        content.addStretch()
        self.setLayout(create_column(create_scroll_area(content)))
        self.resize(
            theme.scale_pixels(_CARD_WIDTH) * column_count + 50,
            min(theme.scale_pixels(860), window.height() - 50),
        )
        self._task = BackgroundTask(self)
        self._experiments: list[ExpressionExperiment] = []
        # Delayed, because the worker would compete with the first paint for the GIL.
        start_task = partial(self._task.submit_task, _create_experiments, self._show_thumbnails, 0)
        QTimer.singleShot(_THUMBNAIL_DELAY_MS, self, start_task)

    def _select_entry(self, entry: GalleryEntry, *_: object) -> None:
        self.accept()
        self._on_select(entry)

    def _show_thumbnails(self, experiments: list[ExpressionExperiment]) -> None:
        self._experiments = experiments  # while they live, choosing an entry does not compute it again
        for card, experiment in zip(self.cards, experiments, strict=True):
            card.thumbnail.heights = compute_thumbnail_heights(experiment.fair_distribution)
            card.thumbnail.update()


def _create_experiments() -> list[ExpressionExperiment]:
    return [ExpressionExperiment.from_text(entry.text) for group in GALLERY for entry in group.entries]
