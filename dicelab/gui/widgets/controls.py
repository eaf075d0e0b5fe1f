"""Basic controls and layout factories. A `role` selects a rule in style.qss."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from dicelab.gui.widgets.wrapping_row import WrappingRowLayout

ALIGN_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ALIGN_CENTER = Qt.AlignmentFlag.AlignCenter
ENTER_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter
HELP_PAGE_PROPERTY = "help_page"  # the manual page that F1 opens while a widget has the focus

# A tuple holds an item and its stretch factor. None is an empty space that stretches.
type LayoutItem = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
type Margins = tuple[int, int, int, int]  # left, top, right, bottom
_NO_MARGINS = 0, 0, 0, 0


def create_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Create a plain-text label, so that a team name such as <b>x</b> is not rendered as markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def create_button(
    text: str, on_click: Callable[[], object], role: str = "", tooltip: str = ""
) -> QPushButton:
    """Create a button that takes no focus when clicked, so that Space still rolls the dice."""
    widget = QPushButton(escape_mnemonics(text))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setToolTip(tooltip)
    widget.setProperty("role", role)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: on_click())
    return widget


def set_accessible_name[W: QWidget](widget: W, name: str) -> W:
    """Set the name that a screen reader announces, and return `widget`."""
    widget.setAccessibleName(name)
    return widget


def escape_mnemonics(text: str) -> str:
    """Escape & in the text of a button or menu, where it would mark a mnemonic."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def create_row(*items: LayoutItem, spacing: int = 6, margins: Margins = _NO_MARGINS) -> QHBoxLayout:
    return _populate_layout(QHBoxLayout(), items, spacing, margins)


def create_wrapping_row(*items: LayoutItem, spacing: int = 6) -> QHBoxLayout:
    """Create a row that continues on a further line if `items` do not fit, as in a longer language."""
    return _populate_layout(WrappingRowLayout(), items, spacing, _NO_MARGINS)


def create_column(*items: LayoutItem, spacing: int = 6, margins: Margins = _NO_MARGINS) -> QVBoxLayout:
    return _populate_layout(QVBoxLayout(), items, spacing, margins)


def create_card(*items: LayoutItem, spacing: int = 6) -> QFrame:
    frame = create_named_frame("card")
    frame.setLayout(create_column(*items, spacing=spacing, margins=(12, 9, 12, 9)))
    return frame


def create_separator() -> QFrame:
    return create_named_frame("separator")


def create_named_frame(object_name: str) -> QFrame:
    frame = QFrame()
    frame.setObjectName(object_name)
    return frame


def create_scroll_area(layout: QLayout) -> QScrollArea:
    """Wrap `layout` in an area that scrolls vertically."""
    content = QWidget()
    content.setObjectName("content")
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def create_popup_menu(parent: QWidget) -> QMenu:
    """Create a menu that deletes itself when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_choice_action(
    menu: QMenu, text: str, on_select: Callable[[], object], *, is_checked: bool
) -> QAction:
    action = menu.addAction(text, on_select)
    action.setCheckable(True)
    action.setChecked(is_checked)
    return action


def announce_text(source: QObject, text: str) -> None:
    """Ask the screen reader to announce `text`."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))


def _populate_layout[L: QBoxLayout](
    layout: L, items: Sequence[LayoutItem], spacing: int, margins: Margins
) -> L:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def create_paragraph(text: str = "", role: str = "") -> QLabel:
    """Create a wrapping label that never widens its parent."""
    label = create_label(text, role, wrap=True)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label


def set_optional_text(label: QLabel, text: str) -> None:
    """Set the text of `label`, and hide it if `text` is empty."""
    label.setText(text)
    label.setVisible(bool(text))
