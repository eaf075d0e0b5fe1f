"""One source in the preview: its readings, its teams, its cells and what is left out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import override

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QWidget

from dicelab.gui.transfer.cell_view import CellView
from dicelab.gui.transfer.team_previews import TeamPreviewStrip
from dicelab.gui.widgets.controls import (
    create_column,
    create_label,
    create_scroll_area,
    escape_mnemonics,
    set_optional_text,
    set_role,
)
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, format_plural, gettext, ngettext
from dicelab.importing.extraction import ImportResult
from dicelab.importing.mapping import Role
from dicelab.importing.source import Source
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_list
from dicelab.presentation.lab_text import format_teams_size

_MAX_MESSAGE_HEIGHT = 96
_MAX_NAMED_COLUMNS = 3


class SourcePage(QFrame):
    mapping_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._source: Source | None = None
        self._choices: Sequence[Source] = ()
        self.title_label = create_label(role="strong", wrap=True)
        self.choice_buttons: list[QRadioButton] = []
        self._button_group, self._button_column = QButtonGroup(self), create_column(spacing=3)
        self._button_group.idClicked.connect(
            lambda index: self.mapping_chosen.emit(self._choices[index].mapping)
        )
        self.team_strip, self.cell_view = TeamPreviewStrip(), CellView()
        self.cell_view.role_chosen.connect(self._set_role)
        self.error_label = create_label(role="small_error", wrap=True)
        self.note_label = create_label(wrap=True)
        self._message_area = create_scroll_area(
            create_column(self.error_label, self.note_label, None, spacing=4)
        )
        self._message_area.setAccessibleName(gettext("What is wrong or left out"))
        self._message_area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(
            create_column(
                self.title_label,
                self._button_column,
                self.team_strip,
                (self.cell_view, 100),
                self._message_area,
                None,
                spacing=8,
                margins=(14, 12, 14, 10),
            )
        )

    @property
    def focusable_widgets(self) -> list[QWidget]:
        cell_widgets = self.cell_view.focusable_widgets
        return [*self.choice_buttons, self.team_strip.scroll_area, *cell_widgets, self._message_area]

    def set_source(self, source: Source, choices: Sequence[Source], default_name: str) -> None:
        """Show `source`. `choices` are its readings, and `default_name` is for a team with no name."""
        self._source, self._choices, result = source, choices, source.result
        detail = source.question or (source.mapping.description if source.mapping else "")
        title = gettext("{source}: {detail}").format(source=source.label, detail=detail)
        self.title_label.setText(title if detail else source.label)
        self._update_choices(source)
        self.team_strip.set_teams([replace(team, name=team.name or default_name) for team in result.teams])
        self.cell_view.setVisible(source.mapping is not None)
        if source.mapping:
            self.cell_view.set_mapping(source.mapping, result.invalid_cells)
        set_role(self.note_label, "value" if source.warnings else "small")
        set_optional_text(self.error_label, "\n".join(_format_errors(source)))
        set_optional_text(self.note_label, "\n".join([*source.warnings, *source.notes]))
        self._fit_message_area()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_message_area()

    def _fit_message_area(self) -> None:
        """Make the area no taller than its text, so that the cells have the rest of the page."""
        width = self.width() - theme.scale_pixels(44)
        labels = [label for label in (self.error_label, self.note_label) if not label.isHidden()]
        height = sum(label.heightForWidth(width) + 6 for label in labels)
        max_height = _MAX_MESSAGE_HEIGHT * (2 if self.cell_view.isHidden() else 1)
        self._message_area.setFixedHeight(min(height, theme.scale_pixels(max_height)))
        self._message_area.setVisible(bool(labels))

    def _update_choices(self, source: Source) -> None:
        while len(self.choice_buttons) < len(self._choices):
            self.choice_buttons.append(button := QRadioButton())
            self._button_group.addButton(button, len(self.choice_buttons) - 1)
            self._button_column.addWidget(button)
        layouts = [choice.mapping.layout for choice in self._choices if choice.mapping]
        has_columns_choice = len(set(layouts)) < len(layouts)
        self._button_group.setExclusive(False)  # roles that were set individually match no button
        for button, choice in zip_longest(self.choice_buttons, self._choices):
            button.setVisible(choice is not None)
            button.setChecked(choice is not None and choice.mapping is source.mapping)
            if choice:
                button.setText(escape_mnemonics(_format_choice(choice, has_columns_choice)))
        self._button_group.setExclusive(True)

    def _set_role(self, column: int, role: Role) -> None:
        mapping = self._source and self._source.mapping
        assert mapping
        roles = (*mapping.roles[:column], role, *mapping.roles[column + 1 :])
        self.mapping_chosen.emit(replace(mapping, roles=roles))


def format_result_summary(result: ImportResult) -> str:
    """Return a summary such as '36 rolls, 1 problem'."""
    if not result.teams:
        return gettext("nothing to add")
    size, count = format_teams_size(result.teams), result.error_count
    message = ngettext("{size}, {count} problem", "{size}, {count} problems", count)
    return message.format(size=size, count=format_count(count)) if count else size


def _format_choice(choice: Source, names_columns: bool) -> str:
    assert choice.mapping
    mapping, summary = choice.mapping, format_result_summary(choice.result)
    if not names_columns or not any(mapping.table.headings):
        return gettext("{layout}:  {summary}").format(layout=mapping.description, summary=summary)
    names = list(map(mapping.table.format_column, mapping.data_columns))
    columns = format_list(names) if len(names) <= _MAX_NAMED_COLUMNS else f"{names[0]} … {names[-1]}"
    return gettext("{columns}:  {summary}").format(columns=columns, summary=summary)


def _format_errors(source: Source) -> list[str]:
    result = source.result
    lines = [f"✕ {error[0].upper()}{error[1:]}" for error in result.errors]
    if (count := result.error_count - len(lines)) > 0:
        lines.append(format_plural("And {count} more.", "And {count} more.", count))
    cells = result.invalid_cells
    if source.mapping and cells is not None and result.error_count > max(3, cells.size / 20):
        message = gettext("Is this “{experiment}”? If not, choose the experiment at the top.")
        lines.insert(0, message.format(experiment=format_experiment_title(source.mapping.experiment)))
    return lines
