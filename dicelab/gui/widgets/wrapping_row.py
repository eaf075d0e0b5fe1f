"""A row layout that continues on further lines, for labels whose length depends on the language."""

from typing import override

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QLayoutItem, QWidget, QWidgetItem

from dicelab.gui.widgets.layout_items import list_layout_members


class WrappingRowLayout(QHBoxLayout):
    """Behaves as a `QHBoxLayout` while its items fit at their minimum widths, and otherwise wraps them."""

    @override
    def minimumSize(self) -> QSize:
        margins, size = self.contentsMargins(), super().minimumSize()
        widest = max((item.minimumSize().width() for item in self._get_visible_items()), default=0)
        return QSize(widest + margins.left() + margins.right(), size.height())

    @override
    def hasHeightForWidth(self) -> bool:
        return True

    @override
    def heightForWidth(self, width: int) -> int:
        if super().minimumSize().width() <= width:
            return max(super().heightForWidth(width), self.sizeHint().height())
        margins = self.contentsMargins()
        lines = self._break_lines(width - margins.left() - margins.right())
        height = sum(_get_line_height(line) + self._line_spacing for line in lines) - self._line_spacing
        return height + margins.top() + margins.bottom()

    @override
    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    @override
    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        if super().minimumSize().width() <= rect.width():
            return
        area = rect.marginsRemoved(self.contentsMargins())
        y = area.y()
        for line in self._break_lines(area.width()):
            x, height = area.x(), _get_line_height(line)
            widths = [item.minimumSize().width() for item in line]
            free_width = max(area.width() - sum(widths) - self.spacing() * (len(line) - 1), 0)
            expands = [bool(item.expandingDirections() & Qt.Orientation.Horizontal) for item in line]
            for item, width, is_expanding in zip(line, widths, expands, strict=True):
                width += free_width // sum(expands) if is_expanding else 0
                item.setGeometry(QRect(x, y, width, height))
                x += width + self.spacing()
            y += height + self._line_spacing

    @property
    def _line_spacing(self) -> int:
        return min(self.spacing(), 4)

    def _get_visible_items(self) -> list[QLayoutItem]:
        members = list_layout_members(self)
        items = (QWidgetItem(member) if isinstance(member, QWidget) else member for member in members)
        return [item for item in items if not item.isEmpty()]

    def _break_lines(self, width: int) -> list[list[QLayoutItem]]:
        lines: list[list[QLayoutItem]] = []
        free_width = -1
        for item in self._get_visible_items():
            if item.minimumSize().width() > free_width:
                lines.append([])
                free_width = width
            lines[-1].append(item)
            free_width -= item.minimumSize().width() + self.spacing()
        return lines


def _get_line_height(line: list[QLayoutItem]) -> int:
    return max(item.sizeHint().height() for item in line)
