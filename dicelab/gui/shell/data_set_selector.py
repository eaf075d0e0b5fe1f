"""The control that selects the data set: the simulation, a team or the whole class."""

from functools import partial
from typing import override

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QLayout

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import ResponsivePanel
from dicelab.gui.widgets.combo_box import FittedComboBox
from dicelab.gui.widgets.controls import (
    add_choice_action,
    create_button,
    create_popup_menu,
    create_row,
    escape_mnemonics,
    set_accessible_name,
)
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import N_, gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.sections import list_sections
from dicelab.presentation.experiment_text import format_team_count
from dicelab.presentation.lab_text import get_section_label, get_team_label

_LABELS = N_("Simulation"), N_("Whole class"), N_("+ Team")
# Translators: Short for “Simulation”, on a narrow button.
_SHORT_LABELS = N_("Sim"), N_("Class"), N_("+")
_MAX_TEAM_BUTTONS = 30
_MAX_SECTION_LABEL_WIDTH = 110  # pixels, at text scale 1


class _TeamList(FittedComboBox):
    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdecimal() or event.text() in ("-", "−"):
            event.ignore()  # a digit or a sign starts a roll, not a keyboard search
        else:
            super().keyPressEvent(event)


class DataSetSelector(ResponsivePanel):
    """Shows teams as buttons if they fit, and otherwise as a drop-down list."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.simulation = SegmentedControl(gettext("Simulation"), self._select_data_set)
        self.teams = SegmentedControl(gettext("Teams"), self._select_data_set)
        self.whole_class = SegmentedControl(gettext("Whole class"), self._select_data_set)
        self.team_list = set_accessible_name(_TeamList(maxVisibleItems=20), gettext("Team"))
        self.team_list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.team_list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.team_list.setMinimumContentsLength(5)
        self.team_list.setMaximumWidth(260)
        self.team_list.activated.connect(
            lambda index: self._select_data_set(context.selection.section_teams[index].id)
        )
        self.add_team_button = set_accessible_name(
            create_button("", context.commands.add_team, tooltip=gettext("New team (Ctrl+T)")),
            gettext("New team"),
        )
        self.section_button = create_button("▾", self._show_section_menu, "", gettext("Show one section"))
        self.section_button.setAccessibleName(gettext("Section"))
        self._listed_names: list[str] = []
        layout = create_row(
            self.simulation,
            self.teams,
            (self.team_list, 1),
            self.whole_class,
            self.section_button,
            self.add_team_button,
            None,
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)

    @override
    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.add_team_button.sizeHint().height())

    @override
    def refresh_view(self) -> None:
        data_set, teams = self.context.selection.data_set, self.context.selection.section_teams
        self.section_button.setVisible(bool(list_sections(self.context.selection.teams)))
        data_set_key = data_set.teams[0].id if data_set.kind is DataSetKind.TEAM else data_set.kind
        names = list(map(get_team_label, teams))
        uses_buttons = self._can_fit_buttons(names)
        has_width = uses_buttons or self._can_fit_buttons([format_team_count(99) + "  "])
        simulation, whole_class, add_label = map(gettext, _LABELS if has_width else _SHORT_LABELS)
        self.simulation.set_options([(simulation, DataSetKind.SIMULATION)], data_set_key)
        self.whole_class.set_options(
            [(self._get_section_label() or whole_class, DataSetKind.CLASS)], data_set_key
        )
        self.add_team_button.setText(add_label)
        self.whole_class.setVisible(bool(teams) or data_set.kind is DataSetKind.CLASS)
        self.teams.set_options(
            [(name, team.id) for name, team in zip(names, teams, strict=True)] if uses_buttons else [],
            data_set_key,
        )
        self.teams.setVisible(uses_buttons and bool(teams))
        self.team_list.setVisible(not uses_buttons)
        if not uses_buttons:
            if names != self._listed_names:
                self._listed_names = names
                self.team_list.clear()
                self.team_list.addItems(names)
                self.team_list.setPlaceholderText(format_team_count(len(names)))
            self.team_list.setCurrentIndex(
                next((index for index, team in enumerate(teams) if team.id == data_set_key), -1)
            )

    def _get_section_label(self) -> str:
        """Return the label of the class's button if the class is narrowed, and otherwise ""."""
        if (section := self.context.selection.section) is None:
            return ""
        return self.fontMetrics().elidedText(
            get_section_label(section),
            Qt.TextElideMode.ElideMiddle,
            theme.scale_pixels(_MAX_SECTION_LABEL_WIDTH),
        )

    def _show_section_menu(self) -> None:
        selection, menu = self.context.selection, create_popup_menu(self)
        for section in None, *list_sections(selection.teams):
            label = escape_mnemonics(get_section_label(section))
            on_select = partial(selection.select_class, section)
            add_choice_action(menu, label, on_select, is_checked=section == selection.section)
        menu.popup(self.section_button.mapToGlobal(self.section_button.rect().bottomLeft()))

    def _can_fit_buttons(self, names: list[str]) -> bool:
        """Return whether a button for each of `names` fits beside the other buttons."""
        simulation, whole_class, add_label = map(gettext, _LABELS)
        texts = [simulation, self._get_section_label() or whole_class, add_label, *names[:_MAX_TEAM_BUTTONS]]
        if not self.section_button.isHidden():
            texts.append(self.section_button.text())
        required_width = sum(
            self.fontMetrics().horizontalAdvance(text) + theme.scale_pixels(22) + 8 for text in texts
        )
        return not names or (len(names) <= _MAX_TEAM_BUTTONS and required_width <= self.width() + 4)

    def _select_data_set(self, data_set_key: DataSetKind | int) -> None:
        if isinstance(data_set_key, int):
            self.context.selection.select_team(data_set_key)
        elif data_set_key is DataSetKind.CLASS:
            self.context.selection.select_class(self.context.selection.section)
        else:
            self.context.selection.select_simulation()
