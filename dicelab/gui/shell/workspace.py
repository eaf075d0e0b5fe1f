"""The layout of the cards, in normal and presenter mode."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import override

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy, QStackedWidget, QWidget

from dicelab.experiments import EXPRESSION_TOPIC
from dicelab.gui.entry.entry_card import EntryCard
from dicelab.gui.shell.data_set_selector import DataSetSelector
from dicelab.gui.shell.side_panels import SidePanels
from dicelab.gui.simulation.dice_card import DiceCard
from dicelab.gui.simulation.latest_trial_tray import LatestTrialTray
from dicelab.gui.simulation.simulation_card import SimulationCard
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import PanelId
from dicelab.gui.summary.histogram_panel import HistogramPanel
from dicelab.gui.summary.running_mean import RunningMeanPanel
from dicelab.gui.summary.statistics_card import StatisticsCard
from dicelab.gui.teams.board import TeamBoard
from dicelab.gui.widgets.controls import (
    ALIGN_CENTER,
    ALIGN_LEFT,
    create_card,
    create_column,
    create_row,
    create_scroll_area,
)
from dicelab.gui.widgets.fitted_text import NumberLabel
from dicelab.gui.widgets.focus_ring import NO_FOCUS_RING_PROPERTY
from dicelab.gui.widgets.layout_items import list_layout_members
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import N_, gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.presentation.lab_text import get_data_set_title
lazy from dicelab.gui.expressions.bar import ExpressionBar

_PRESENTER_KEY_HINTS = N_("Page Down roll · Page Up run · Ctrl+E hide exact · Ctrl+L lesson · Esc leave")
_LESSON_KEY_HINTS = N_("Page Down next · Page Up back · Ctrl+R roll · Ctrl+L close · Esc leave")
_SAMPLES_KEY_HINTS = N_("Page Down one sample · Page Up a thousand · Alt+6 close · Esc leave")
_SPACING = 10
_SCROLL_DELAY_MS = 60  # nested layouts take several passes of the event loop
_MIN_THREE_COLUMN_WIDTH = 1000  # pixels, at text scale 1
_MIN_TWO_PLOT_HEIGHT = 520


class Workspace(Panel):
    """Takes the focus whenever no control has it, so that digits and Space reach the window."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.lab.state_changed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setProperty(NO_FOCUS_RING_PROPERTY, True)
        self.setAccessibleName("Dice Lab")
        self.tray = LatestTrialTray(context)
        self.team_board = TeamBoard(context)
        self.tray.setLayout(create_column(self.team_board))
        self.simulation_card = SimulationCard(context)
        self.entry_card = EntryCard(context)
        self.dice_card = DiceCard(context)
        self.selector = DataSetSelector(context)
        self.histogram = HistogramPanel(context)
        self.running_mean = RunningMeanPanel(context)
        self.statistics = StatisticsCard(context)
        self.statistics.self_check.completed.connect(self.setFocus)
        self.panels = SidePanels(context)
        self._build_layout()
        self._arrangement: object = None
        for signal in (
            self.simulation_card.focus_released,
            self.dice_card.editor.focus_released,
            self.entry_card.field.focus_released,
        ):
            signal.connect(self.setFocus)
        self.panels.figure_changed.connect(self.refresh_view)
        context.selection.panel_requested.connect(lambda: self._scroll_to_card(self.panels))
        context.roll_entry.input_changed.connect(self._scroll_to_entry)

    @cached_property
    def expression_bar(self) -> ExpressionBar:
        """Created when its tab is first shown, to keep start-up fast."""
        bar = ExpressionBar(self.context)
        bar.figure_changed.connect(self.refresh_view)
        self._expression_slot.setLayout(create_column(bar))
        return bar

    @override
    def refresh_view(self) -> None:
        selection, panel = self.context.selection, self.panels.current_panel
        data_set, is_presenting = selection.data_set, self.context.view_options.is_presenting
        self.heading.setText(data_set.credit or get_data_set_title(data_set))
        self.heading.setMinimumHeight(theme.scale_pixels(40 if data_set.credit else 0))
        self.heading.setVisible((is_presenting or bool(data_set.credit)) and not panel.covers_plots)
        self.team_board.setVisible(data_set.kind is DataSetKind.CLASS)
        shows_entry = is_presenting and data_set.kind is DataSetKind.TEAM
        has_expression = self._shows_expression_bar
        self._expression_slot.setVisible(has_expression)
        self.simulation_card.setVisible(not self._shows_live_class)  # the team board gets its height
        # The preview and the outcome grid take precedence, unless the side panel replaces both plots.
        bar = self.expression_bar if has_expression else None
        figure_owner = bar if bar and (bar.covers_plots or (bar.figure and not panel.covers_plots)) else panel
        arrangement = (
            is_presenting,
            shows_entry,
            selection.panel,
            panel.figure,
            panel.keeps_histogram,
            figure_owner.figure,
            has_expression,
            self._presents_running_plot,
            self._is_reflowed,
            self._is_short,
            theme.scale,
        )
        if arrangement != self._arrangement:
            self._arrangement = arrangement
            focused_widget = self.window().focusWidget()  # moving a card would pass the focus on
            self._arrange_cards(is_presenting, shows_entry, figure_owner.figure)
            self._show_figure(figure_owner)
            self._update_column_sizes()
            if focused_widget and focused_widget is not self.window().focusWidget():
                (focused_widget if focused_widget.isVisible() else self).setFocus()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_view()
        self._update_column_sizes()

    @property
    def _is_reflowed(self) -> bool:
        """Whether enlarged text leaves space for only one column of cards beside the histogram."""
        is_narrow = theme.scale > 1 and self.width() < theme.scale_pixels(_MIN_THREE_COLUMN_WIDTH)
        return is_narrow and not self.context.view_options.is_presenting

    @property
    def _is_short(self) -> bool:
        return self.height() < theme.scale_pixels(_MIN_TWO_PLOT_HEIGHT)

    @property
    def _shows_expression_bar(self) -> bool:
        """False while a lesson is presented, because its steps select the expression."""
        selection = self.context.selection
        presents_lesson = self.context.view_options.is_presenting and selection.panel is PanelId.LESSON
        return selection.topic is EXPRESSION_TOPIC and not presents_lesson

    @property
    def _shows_live_class(self) -> bool:
        """Whether the data set is a class whose rolls are being collected from phones."""
        selection = self.context.selection
        collection = self.context.lab.state.collections.get(selection.experiment)
        return bool(collection and collection.is_active) and selection.data_set.kind is DataSetKind.CLASS

    @property
    def _presents_running_plot(self) -> bool:
        options = self.context.view_options
        return options.is_presenting and options.plots_proportion and bool(self.context.displayed_event)

    def edit_event(self) -> None:
        """Focus the event field, after closing a panel whose figure covers the histogram."""
        if self.panels.current_panel.covers_plots:
            self.context.selection.select_panel(PanelId.DEVIATIONS)
        self.histogram.edit_event()

    def start_expression(self, text: str) -> None:
        """Type `text` over the expression, if its field is shown, so that the 4 of `d4` is not a roll."""
        if self._shows_expression_bar and (field := self.expression_bar.field).isVisible():
            field.setFocus()
            field.selectAll()
            field.insert(text)

    def set_tab_order(self, first_widget: QWidget) -> None:
        """Set the tab order to reading order: `first_widget`, then each column from the top.

        The self-check controls follow the roll field, since a team goes from one to the other.
        """
        form = self.statistics.self_check
        for before, after in (
            *pairwise([*_iterate_tab_stops(first_widget), *_iterate_tab_stops(self)]),
            *pairwise([self.entry_card.field, *form.fields.values(), form.give_up_button]),
        ):
            QWidget.setTabOrder(before, after)

    def _build_layout(self) -> None:
        self._left_column = create_column(
            (self.tray, 1), self.simulation_card, self.entry_card, self.dice_card, spacing=_SPACING
        )
        self._left_area = create_scroll_area(self._left_column)
        self.heading = NumberLabel("title", ALIGN_LEFT)
        self._upper_stack, self._lower_stack = _create_stack(self.histogram), _create_stack(self.running_mean)
        self._lower_card = create_card(self._lower_stack)
        self._key_hints = NumberLabel("small", ALIGN_CENTER)
        self._expression_slot = QWidget()
        self._center_column = create_column(
            (create_card(self._expression_slot, self.selector, self.heading, self._upper_stack), 7),
            self._lower_card,
            self._key_hints,
            spacing=_SPACING,
        )
        self._right_column = create_column(self.statistics, (self.panels, 3), spacing=_SPACING)
        self._right_area = create_scroll_area(self._right_column)
        self.setLayout(
            create_row(
                self._left_area,
                (self._center_column, 1),
                self._right_area,
                spacing=_SPACING,
                margins=(_SPACING, _SPACING, _SPACING, _SPACING),
            )
        )

    def _arrange_cards(self, is_presenting: bool, shows_entry: bool, figure: QWidget | None) -> None:
        panel_id, panel = self.context.selection.panel, self.panels.current_panel
        shows_panel = not is_presenting or panel_id is not PanelId.DEVIATIONS
        presents_lesson = is_presenting and panel_id is PanelId.LESSON
        # A figure that replaces the histogram is unrelated to the latest roll or its statistics.
        figure_only = is_presenting and panel.covers_plots
        side_column = self._right_column if is_presenting or self._is_reflowed else self._left_column
        for card in self.tray, self.simulation_card, self.entry_card, self.dice_card:
            self._left_column.addWidget(card)
        if self._is_reflowed:
            self._right_column.insertWidget(0, self.simulation_card)
            self._right_column.insertWidget(self._right_column.indexOf(self.panels) + 1, self.dice_card)
        self.tray.setMinimumHeight(theme.scale_pixels(110) if self._is_reflowed else 70)
        if is_presenting and panel_id.is_full_height:  # the tray goes under the plot
            self._center_column.insertWidget(2, self.tray, 3)
            has_space = figure is None and not self._presents_running_plot
            self.tray.setVisible(has_space and (presents_lesson or not shows_entry))
        else:
            side_column.insertWidget(0, self.tray, 1)
            self.tray.setVisible(not (figure_only or (shows_entry and shows_panel)))
        if is_presenting and panel_id.is_full_height:
            self._center_column.insertWidget(2, self.entry_card)
        elif side_column.indexOf(self.entry_card) < 0:
            side_column.insertWidget(2, self.entry_card)
        self.entry_card.setVisible(
            not is_presenting or (shows_entry and (figure_only or not presents_lesson))
        )
        self.statistics.setVisible(not figure_only)
        self.panels.setVisible(shows_panel)
        self._left_area.setVisible(side_column is self._left_column)
        self.selector.setVisible(not is_presenting)
        key_hints = {PanelId.LESSON: _LESSON_KEY_HINTS, PanelId.SAMPLES: _SAMPLES_KEY_HINTS}
        self._key_hints.setText(gettext(key_hints.get(panel_id, _PRESENTER_KEY_HINTS)))
        self._key_hints.setVisible(is_presenting)

    def _scroll_to_card(self, card: QWidget) -> None:
        """Scroll the right column to `card`, once the pending layout is done."""
        QTimer.singleShot(_SCROLL_DELAY_MS, self, lambda: self._right_area.ensureWidgetVisible(card, 0, 0))

    def _scroll_to_entry(self) -> None:
        if self._is_reflowed and self.context.roll_entry.has_input:
            self._scroll_to_card(self.entry_card)

    def _show_figure(self, panel: Panel) -> None:
        figure, beside = panel.figure, panel.keeps_histogram
        is_presenting = self.context.view_options.is_presenting
        _set_current_widget(self._upper_stack, figure if figure and not beside else self.histogram)
        _set_current_widget(self._lower_stack, figure if figure and beside else self.running_mean)
        self._lower_card.setVisible(beside if figure else not is_presenting or self._presents_running_plot)
        has_expression = self._shows_expression_bar  # it takes plot height
        is_in_side_column = (
            self._is_reflowed and self._is_short and (figure is None or (has_expression and beside))
        )
        self._center_column.setStretch(0, 11 if has_expression else 7)
        self._lower_card.setMinimumHeight(theme.scale_pixels(170) * is_in_side_column)
        if is_in_side_column:
            self._right_column.addWidget(self._lower_card)
        else:
            self._center_column.insertWidget(1, self._lower_card, 5 if figure else 4 if is_presenting else 3)

    def _update_column_sizes(self) -> None:
        width = self.width()
        is_presenting = self.context.view_options.is_presenting
        visible_height = self.height() - 2 * _SPACING
        self.panels.setMinimumHeight(
            visible_height
            if self._is_reflowed
            else min(theme.scale_pixels(150 if is_presenting else 230), visible_height)
        )
        if is_presenting:
            self._right_area.setFixedWidth(max(round(0.37 * width), theme.scale_pixels(260)))
        elif self._is_reflowed:
            self._right_area.setFixedWidth(min(theme.scale_pixels(330), round(0.45 * width)))
        else:
            self._left_area.setFixedWidth(
                min(max(theme.scale_pixels(256), round(0.21 * width)), round(0.3 * width))
            )
            self._right_area.setFixedWidth(
                min(max(theme.scale_pixels(316), round(0.285 * width)), round(0.35 * width))
            )


class _FigureStack(QStackedWidget):
    @override
    def hasHeightForWidth(self) -> bool:
        return False  # or a page with wrapping text would claim its preferred height from the other plot


def _create_stack(first_widget: QWidget) -> QStackedWidget:
    stack = _FigureStack()
    stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    stack.addWidget(first_widget)
    return stack


def _set_current_widget(stack: QStackedWidget, widget: QWidget) -> None:
    if stack.indexOf(widget) < 0:
        stack.addWidget(widget)
    stack.setCurrentWidget(widget)


def _iterate_tab_stops(node: QWidget | QLayout | None) -> Iterator[QWidget]:
    """Yield the widgets under `node` that accept Tab focus, in layout order."""
    if isinstance(node, QLayout):
        for member in list_layout_members(node):
            yield from _iterate_tab_stops(member)
    elif node is not None:
        if node.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield node
        yield from _iterate_tab_stops(node.widget() if isinstance(node, QScrollArea) else node.layout())
