"""The dialog that shows the manual."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextTable, QTextTableFormat
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from dicelab.gui.widgets.controls import create_row, set_accessible_name
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.resource_paths import RESOURCE_DIRECTORY

HELP_PAGES = (
    "keys",
    "getting-started",
    "running-a-class",
    "phones",
    "lessons",
    "fairness",
    "samples",
    "notation",
    "expressions",
    "file-layouts",
    "lab-files",
    "maths",
    "languages",
    "command-line",
    "limits",
)


def get_help_page_path(name: str) -> Path:
    return RESOURCE_DIRECTORY / "help" / f"{name}.md"


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Dice Lab Manual"))
        self.contents = set_accessible_name(QListWidget(), gettext("Pages"))
        self.contents.setSpacing(3)
        self.contents.addItems(
            [get_help_page_path(name).read_text("utf-8").splitlines()[0].lstrip("# ") for name in HELP_PAGES]
        )
        self.page = set_accessible_name(QTextBrowser(openExternalLinks=True), gettext("Manual"))
        self.page.document().setDocumentMargin(16)
        self.page.sourceChanged.connect(self._format_page)
        self.contents.currentRowChanged.connect(self._open_page)
        self.setLayout(create_row(self.contents, (self.page, 1), spacing=10, margins=(10, 10, 10, 10)))
        self.ensurePolished()
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + theme.scale_pixels(30))
        self.resize(
            min(theme.scale_pixels(940), parent.width()), min(theme.scale_pixels(660), parent.height())
        )
        self.contents.setCurrentRow(0)

    def select_page(self, name: str) -> None:
        self.contents.setCurrentRow(HELP_PAGES.index(name))

    def _open_page(self, index: int) -> None:
        if Path(self.page.source().path()).stem != HELP_PAGES[index]:
            self.page.setSource(QUrl.fromLocalFile(get_help_page_path(HELP_PAGES[index])))

    def _format_page(self, source: QUrl) -> None:
        """Add table borders and heading margins, which Qt's Markdown import omits."""
        document = self.page.document()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                table_format = table.format()
                table_format.setCellPadding(5)
                table_format.setBorderCollapse(True)
                table_format.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
                table_format.setBorderBrush(theme.create_pen(theme.colors.line).brush())
                table.setFormat(table_format)
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if (block_format := block.blockFormat()).headingLevel():
                block_format.setTopMargin(16)
                block_format.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(block_format)
        if (name := Path(source.path()).stem) in HELP_PAGES:
            self.select_page(name)
