"""Shows a step's figures in a column, with one view for each."""

from collections.abc import Callable
from typing import Any, override

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from dicelab.gui.charts.view import ChartView
from dicelab.gui.figures.outcome_grid_view import OutcomeGridView
from dicelab.gui.lessons.dice_rows_view import DiceRowsView
from dicelab.gui.lessons.race_view import RaceView
from dicelab.gui.lessons.settlements_view import SettlementsView
from dicelab.gui.lessons.text_figures import FormulaView, TableFigureView
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import create_column
from dicelab.gui.widgets.text_drawing import get_figure_font_size
from dicelab.lessons import figures
from dicelab.presentation.chart_spec import ChartSpec
from dicelab.presentation.outcome_grid import OutcomeGrid

_GRAPHIC_STRETCH = 10  # a table row has stretch 1


class _ChartFigureView(ChartView):
    def load_figure(self, spec: ChartSpec) -> None:
        self.setAccessibleName("")  # or an untitled chart would keep the title of the previous step
        self.set_spec(spec)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.set_font_size(get_figure_font_size(self) - 1)


class FigureStack(QWidget):
    """Views are cached by figure type and position, so a race's tally and edited Catan spots persist."""

    def __init__(self, context: AppContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._view_factories: dict[type, Callable[[], Any]] = {
            ChartSpec: _ChartFigureView,
            figures.TableFigure: TableFigureView,
            figures.FormulaFigure: FormulaView,
            figures.DiceRowsFigure: DiceRowsView,
            OutcomeGrid: lambda: OutcomeGridView(context),
            figures.RaceFigure: lambda: RaceView(context),
            figures.SettlementsFigure: SettlementsView,
        }
        self._view_cache: dict[tuple[type, int], Any] = {}
        self._figures: figures.LessonFigures = ()
        self.views: list[Any] = []
        self._layout = create_column(spacing=8)
        self.setLayout(self._layout)
        self.hide()

    def set_figures(self, new_figures: figures.LessonFigures) -> None:
        if new_figures is self._figures:
            return
        views = [self._get_view(type(figure), index) for index, figure in enumerate(new_figures)]
        for view in self.views:
            if view not in views:
                self._layout.removeWidget(view)
                view.hide()
        for index, (view, figure) in enumerate(zip(views, new_figures, strict=True)):
            view.load_figure(figure)
            if view not in self.views:
                self._layout.insertWidget(index, view)
                view.show()
            self._layout.setStretch(index, _get_stretch(figure))
        self._figures, self.views = new_figures, views

    def _get_view(self, figure_type: type, index: int) -> Any:
        if (figure_type, index) not in self._view_cache:
            view = self._view_cache[figure_type, index] = self._view_factories[figure_type]()
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return self._view_cache[figure_type, index]


def _get_stretch(figure: figures.LessonFigure) -> int:
    if isinstance(figure, figures.TableFigure):
        return min(len(figure.rows) + 1, _GRAPHIC_STRETCH + 2)
    return 2 * len(figure.lines) if isinstance(figure, figures.FormulaFigure) else _GRAPHIC_STRETCH
