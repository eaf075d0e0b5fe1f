"""The card of side panels. Each panel is imported and created when first opened, to keep start-up fast."""

from pkgutil import resolve_name
from typing import NamedTuple, override

from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.controls import create_card, create_column
from dicelab.gui.widgets.segmented_control import WrappingSegmentedControl
from dicelab.i18n import N_, gettext


class PanelSpec(NamedTuple):
    tab_label: str
    menu_label: str
    class_path: str


PANEL_SPECS = {
    PanelId.DEVIATIONS: PanelSpec(
        N_("Deviations"), N_("Deviations Panel"), "dicelab.gui.summary.deviations_panel:DeviationsPanel"
    ),
    PanelId.EXACT: PanelSpec(N_("Exact"), N_("Exact Panel"), "dicelab.gui.summary.exact_panel:ExactPanel"),
    # Translators: A short tab: are the dice fair?
    PanelId.FAIRNESS: PanelSpec(N_("Fair?"), N_("Fair? Panel"), "dicelab.gui.fairness.panel:FairnessPanel"),
    PanelId.TEAMS: PanelSpec(N_("Teams"), N_("Teams Panel"), "dicelab.gui.teams.panel:TeamsPanel"),
    PanelId.LESSON: PanelSpec(N_("Lesson"), N_("Lesson Panel"), "dicelab.gui.lessons.panel:LessonPanel"),
    PanelId.SAMPLES: PanelSpec(N_("Samples"), N_("Samples Panel"), "dicelab.gui.sampling.panel:SamplesPanel"),
    PanelId.COMPARE: PanelSpec(
        N_("Compare"), N_("Compare Panel"), "dicelab.gui.expressions.compare_panel:ComparePanel"
    ),
}


class SidePanels(Panel):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.tabs = WrappingSegmentedControl(gettext("Panels"), self._select_panel, "subtab")
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._panels: dict[PanelId, Panel] = {}
        self.setLayout(create_column(create_card(self.tabs, self._stack)))
        context.selection.panel_changed.connect(self._open_selected_panel)
        self._open_selected_panel()

    @property
    def current_panel(self) -> Panel:
        return self._panels[self.context.selection.panel]

    @override
    def refresh_view(self) -> None:
        selection = self.context.selection
        options = [(gettext(PANEL_SPECS[panel].tab_label), panel) for panel in selection.available_panels]
        self.tabs.set_options(options, selection.panel)
        self.tabs.setVisible(not self.context.view_options.is_presenting)

    @override
    def focus_input(self) -> None:
        if self.isVisible():
            self.current_panel.focus_input()

    def _select_panel(self, panel_id: PanelId) -> None:
        self.context.selection.select_panel(panel_id)
        if not any(button.hasFocus() for button in self.tabs.buttons):  # arrow keys stay in the row
            self.focus_input()

    def _open_selected_panel(self) -> None:
        panel_id = self.context.selection.panel
        if panel_id not in self._panels:
            self._panels[panel_id] = panel = resolve_name(PANEL_SPECS[panel_id].class_path)(self.context)
            panel.figure_changed.connect(self.figure_changed)
        if (previous := self._stack.currentWidget()) is not self.current_panel:
            self._stack.setCurrentIndex(self._stack.addWidget(self.current_panel))
            if previous:
                self._stack.removeWidget(previous)  # the stack would claim a hidden page's height for width
        self.refresh_view()
        self.figure_changed.emit()
