"""The page that compares sections."""

from PySide6.QtWidgets import QWidget

from dicelab.gui.charts.view import ChartView
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import create_column
from dicelab.gui.widgets.table import FittedTable, ModelIndex
from dicelab.i18n import gettext
from dicelab.lab.team_comparison import SectionComparison
from dicelab.presentation.section_comparison import build_section_chart, build_section_table

_MIN_VISIBLE_ROW_COUNT = 3
_COLUMN_WEIGHTS = 5, 2.6, 2.6, 2.6, 3.2, 3.4


class SectionsView(QWidget):
    """A click on a row of the table narrows the class to that section."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._sections: list[str | None] = []  # by row
        self.table = FittedTable(gettext("Sections"), _MIN_VISIBLE_ROW_COUNT)
        self.table.setSelectionMode(FittedTable.SelectionMode.NoSelection)
        self.table.clicked.connect(self._select_section)
        self.chart = ChartView(gettext("Section means with their intervals"))
        self.setLayout(create_column((self.table, 1), (self.chart, 1)))

    def show_comparison(self, comparison: SectionComparison) -> None:
        context, settings = self._context, self._context.lab.settings
        self._sections = [*(data.section for data in comparison.sections), None]
        self.table.highlighted_rows = [
            row for row, section in enumerate(self._sections) if section == context.selection.section
        ]
        self.table.show_spec(build_section_table(comparison, settings), _COLUMN_WEIGHTS)
        show_exact = not context.view_options.hide_exact
        self.chart.set_spec(build_section_chart(comparison, settings, show_exact=show_exact))

    def _select_section(self, index: ModelIndex) -> None:
        self._context.selection.select_class(self._sections[index.row()])
