"""Finds untranslated and clipped text in widgets, in painted figures and in printed documents."""

import os
import re
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF, QPainter, QTextDocument, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QGraphicsSimpleTextItem,
    QLabel,
    QLineEdit,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from dicelab.gui.widgets.combo_box import FittedComboBox
from dicelab.gui.widgets.fitted_text import NumberLabel
from dicelab.gui.widgets.line_edit import FittedLineEdit
from dicelab.gui.widgets.table import TableView
from dicelab.presentation.report.markup import PAGE_WIDTH
from tests.i18n.pseudo_locale import is_pseudo_translated

SCREEN_WIDTH, SCREEN_HEIGHT = 1024, 700
_MIN_FONT_PIXELS = 9
_MIN_BUTTON_PADDING = 4
_MIN_PAGE_SCALE = 0.85  # a wider table scales its whole page down
_TEXT_PROPERTIES = "text", "currentText", "placeholderText", "toolTip", "accessibleName", "windowTitle"

# Names, addresses, file names and expression keywords, which are the same in every language.
_INVARIANT_PATTERN = re.compile(
    r"Dice Lab|https?://\S+|\S+\.(?:pdf|csv|png|svg|dicelab)|\w+\(|\bmod\b|\bcoins?\b"
    r"|\b(?:let|if|then|else|and|or|not|in)\b(?=.*(?:\bd\d|\dd\d|[a-z]\())|(?<=\d )(?:and|or|then|else)\b"
)
_ENGLISH_PATTERN = re.compile(r"\b[A-Za-z][a-z]{2,}\b|(?<![\d.])\d+\.\d+(?!\.?\d)")


class TextInspector:
    """Collects `problems`: each description, with the first state in which it was seen.

    If DICELAB_SCREENSHOTS names a directory, each state with a new problem is saved there.
    """

    def __init__(self, monkeypatch):
        self.problems, self.state, self.text_count = {}, "", 0
        self._is_layout_final, self.document_count = False, 0
        self._checked_texts, self._checked_layouts = set(), set()
        self._record_calls(monkeypatch, QPainter, "drawText", self._check_painted_text)
        self._record_calls(monkeypatch, QGraphicsSimpleTextItem, "setFont", self._check_chart_text)
        self._record_calls(monkeypatch, QTextDocument, "setTextWidth", self._check_document)
        for metrics_type in QFontMetrics, QFontMetricsF:
            self._record_calls(monkeypatch, metrics_type, "elidedText", self._check_elided_text)

    def inspect_window(self, window, state):
        self.state, problem_count = state, len(self.problems)
        for _ in range(8):  # each pass propagates the layout by one level
            QApplication.sendPostedEvents()
        self._is_layout_final = True
        image = window.grab()
        self._is_layout_final = False
        if window.width() > SCREEN_WIDTH or window.height() > SCREEN_HEIGHT:
            self._add_problem("too large", f"{type(window).__name__} {window.size().toTuple()}")
        for widget in window, *window.findChildren(QWidget):
            if widget.isVisible() and widget.window() is window:
                self._check_widget(widget)
        if len(self.problems) > problem_count and (directory := os.environ.get("DICELAB_SCREENSHOTS")):
            image.save(str(Path(directory, re.sub(r"\W+", "-", state) + ".png")))

    def check_translated(self, text):
        self.text_count += bool(text)
        if text in self._checked_texts:
            return
        self._checked_texts.add(text)
        if re.search(r"<[a-z]", text):
            text = QTextDocumentFragment.fromHtml(text).toPlainText()
        if match := _ENGLISH_PATTERN.search(_INVARIANT_PATTERN.sub("", text)):
            self._add_problem(f"untranslated {match[0]!r}", text)

    def _add_problem(self, kind, text):
        self.problems.setdefault(f"{kind}: {text[:70]!r}", self.state)

    def _record_calls(self, monkeypatch, owner, name, check):
        original = getattr(owner, name)

        def call_and_check(*arguments):
            check(result := original(*arguments), *arguments)
            return result

        monkeypatch.setattr(owner, name, call_and_check)

    def _check_widget(self, widget):
        parent = widget.parent()
        if isinstance(parent, QDialogButtonBox) and parent.standardButton(widget).value:
            return  # Qt translates these
        for name in _TEXT_PROPERTIES:
            is_user_input = name == "text" and isinstance(widget, QLineEdit)
            if isinstance(text := widget.property(name), str) and not is_user_input:
                self.check_translated(text)
        if isinstance(widget, QLabel | QAbstractButton | QComboBox | QLineEdit):
            text = next(filter(None, map(widget.property, _TEXT_PROPERTIES[:3])), "")
            layout = widget, text, widget.size(), widget.visibleRegion().boundingRect(), widget.font().key()
            if not text or layout in self._checked_layouts:
                return
            self._checked_layouts.add(layout)
            if _is_text_clipped(widget) or _is_outside_ancestor(widget):
                self._add_problem(f"clipped {type(widget).__name__} in {_get_owner_name(widget)}", text)

    def _check_painted_text(self, _, painter, *arguments):
        text = next(argument for argument in arguments if isinstance(argument, str))
        self.check_translated(text)
        if self._is_layout_final and (is_pseudo_translated(text) or _is_label_or_table(painter.device())):
            if 0 < painter.font().pixelSize() < _MIN_FONT_PIXELS:
                self._add_problem("too small", text)
            if isinstance(rect := arguments[0], QRect | QRectF) and isinstance(arguments[1], int):
                required = painter.boundingRect(QRectF(rect), arguments[1], text)
                if required.width() > 1.05 * rect.width() + 2:
                    self._add_problem("clipped painted text", text)

    def _check_chart_text(self, _, item, font):
        self.check_translated(item.text())
        if is_pseudo_translated(item.text()) and font.pixelSize() < _MIN_FONT_PIXELS:
            self._add_problem("too small in a chart", item.text())

    def _check_elided_text(self, result, _, text, *arguments):
        if result != text and is_pseudo_translated(text):
            self._add_problem("elided", text)

    def _check_document(self, _, text_document, width):
        self.document_count += 1
        content_width = text_document.size().width()  # lays out the lines
        if width == PAGE_WIDTH and width / content_width < _MIN_PAGE_SCALE:
            self._add_problem("wider than the page", text_document.toPlainText())
        for block in map(text_document.findBlockByNumber, range(text_document.blockCount())):
            if "monospace" not in block.charFormat().font().families():  # the Python script is in English
                self.check_translated(block.text())
                if _has_broken_word(block):
                    self._add_problem("broken word", block.text())


def _has_broken_word(block):
    """Return whether a line of the laid-out `block` starts between two letters."""
    layout, text = block.layout(), block.text()
    starts = (layout.lineAt(index).textStart() for index in range(1, layout.lineCount()))
    return any(text[start - 1 : start + 1].isalpha() for start in starts)


def _is_label_or_table(device):
    return isinstance(device, QLabel) or (
        isinstance(device, QWidget) and isinstance(device.parent(), TableView)
    )


def _is_text_clipped(widget):
    metrics = widget.fontMetrics()
    match widget:
        case NumberLabel() | FittedComboBox() | FittedLineEdit():
            return False  # these fit their text while painting, where its size is checked
        case QLabel() if widget.wordWrap():
            return (
                widget.heightForWidth(widget.width()) > widget.height() + 1
                or widget.minimumSizeHint().width() > widget.width() + 1
            )
        case QPushButton():
            text_width = metrics.size(Qt.TextFlag.TextShowMnemonic, widget.text()).width()
            return min(text_width + _MIN_BUTTON_PADDING, widget.sizeHint().width()) > widget.width()
        case QComboBox():
            widget.initStyleOption(option := QStyleOptionComboBox())
            field = widget.style().subControlRect(
                QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
            )
            return metrics.horizontalAdvance(widget.currentText()) > field.width()
        case QLineEdit():
            return not widget.text() and metrics.horizontalAdvance(widget.placeholderText()) > widget.width()
    return widget.sizeHint().width() > widget.width() + 1


def _is_outside_ancestor(widget):
    """Return whether an ancestor cuts `widget` off, other than by scrolling vertically."""
    ancestor, can_scroll = widget, False
    while not ancestor.isWindow():
        ancestor = ancestor.parentWidget()
        can_scroll |= isinstance(ancestor.parent(), QAbstractScrollArea)
        rect = QRect(widget.mapTo(ancestor, widget.rect().topLeft()), widget.size())
        if rect.left() < -2 or rect.right() > ancestor.width() + 2:
            return True
        if not can_scroll and rect.bottom() > ancestor.height() + 2:
            return True
    return False


def _get_owner_name(widget):
    """Return the name of the nearest ancestor that is a class of the application."""
    while widget := widget.parentWidget():
        if not type(widget).__module__.startswith(("PySide6", "dicelab.gui.widgets")):
            return type(widget).__name__
    return "a dialog"
