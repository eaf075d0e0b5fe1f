"""The preview of an import."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QPushButton, QWidget

from dicelab.experiments.experiment import Experiment
from dicelab.gui.transfer.experiment_chooser import ExperimentChooser
from dicelab.gui.transfer.import_plan import ImportPlan
from dicelab.gui.transfer.source_page import SourcePage, format_result_summary
from dicelab.gui.widgets.background_task import run_with_progress
from dicelab.gui.widgets.controls import (
    create_button,
    create_column,
    create_label,
    create_row,
    create_scroll_area,
    escape_mnemonics,
    set_role,
)
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext
from dicelab.importing.mapping import Mapping
from dicelab.importing.source import Source
from dicelab.presentation.lab_text import format_replacement_offer

_MAX_NOTICES = 50


class ImportDialog(QDialog):
    """Enter steps through the sources with a question, error or warning, and then accepts `plan`.

    If `plan` would add teams from a source with many invalid cells, Enter cancels instead.
    """

    def __init__(self, plan: ImportPlan, window: QWidget) -> None:
        super().__init__(window)
        self.plan = plan
        self._pending_indexes: list[int] = []
        self._choices: dict[int, Sequence[Source]] = {}
        self.setWindowTitle(gettext("Import Rolls"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._create_widgets()
        available = window.screen().availableSize()
        width = theme.scale_pixels(980 if len(plan.sources) > 1 else 820)
        height = theme.scale_pixels(660 if any(source.mapping for source in plan.sources) else 400)
        if any(source.mapping for source in self.plan.sources):  # a large screen shows more cells
            width, height = max(width, available.width() * 2 // 3), max(height, available.height() * 3 // 4)
        self.resize(min(width, available.width() - 40), min(height, available.height() - 60))
        self._reset_sources()
        self._focus_default_widget()

    def _create_widgets(self) -> None:
        self.headline = create_label(role="title", wrap=True)
        self.chooser = ExperimentChooser(self.plan.experiment)
        self.chooser.experiment_chosen.connect(self._set_experiment)
        self.chooser.setVisible(
            any(s.table and not (s.mapping and s.mapping.is_export) for s in self.plan.sources)
        )
        self.source_list = QListWidget()
        self.source_list.setAccessibleName(gettext("Files and tables"))
        self.source_list.setFixedWidth(theme.scale_pixels(230))
        self.source_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.source_list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.source_list.setWordWrap(True)
        self.source_list.currentRowChanged.connect(self._show_source)
        self.source_list.itemChanged.connect(self._update_exclusions)
        self.page = SourcePage()
        self.page.mapping_chosen.connect(self._set_mapping)
        self.replacement_boxes: list[QCheckBox] = []
        self._box_column, self.notice_label = create_column(spacing=3), create_label(role="value", wrap=True)
        self._merge_area = create_scroll_area(
            create_column(self._box_column, self.notice_label, None, spacing=3)
        )
        self.accept_button = create_button("", self._accept_or_show_next)
        self.cancel_button = create_button(gettext("Cancel"), self.reject)
        layout = create_column(
            top_row := create_row(self.headline, self.chooser),
            create_row(self.source_list, self.page, spacing=10),
            self._merge_area,
            create_row(None, self.cancel_button, self.accept_button, spacing=8),
            spacing=10,
        )
        layout.setContentsMargins(14, 12, 14, 12)
        layout.setStretch(1, 1)
        top_row.setStretch(0, 1)
        self.setLayout(layout)

    def _reset_sources(self) -> None:
        sources = self.plan.sources
        self._pending_indexes = [
            index
            for index, source in enumerate(sources)
            if (source.question or source.result.error_count or source.warnings)
            and index not in self.plan.excluded_indexes
        ]
        self._choices.clear()
        with QSignalBlocker(self.source_list):
            self.source_list.clear()
            for _ in sources:
                QListWidgetItem(self.source_list)
        self.source_list.setHidden(len(sources) == 1)
        self.source_list.setCurrentRow(next(iter(self._pending_indexes), 0))

    def _show_source(self, index: int) -> None:
        self._pending_indexes = [other for other in self._pending_indexes if other != index]
        source = self.plan.sources[index]
        if source.question and index not in self._choices:
            self._choices[index] = (
                run_with_progress(self, gettext("Reading rolls…"), lambda: source.choices) or ()
            )
        self._update_widgets()

    def _accept_or_show_next(self) -> None:
        if self._pending_indexes:
            self.source_list.setCurrentRow(self._pending_indexes[0])
            self._focus_default_widget()
        else:
            self.accept()

    def _focus_default_widget(self) -> None:
        checked_buttons = (button for button in self.page.choice_buttons if button.isChecked())
        next(checked_buttons, self._get_default_button()).setFocus()

    def _get_default_button(self) -> QPushButton:
        is_unsafe = self.plan.has_many_errors and not self._pending_indexes
        return self.cancel_button if is_unsafe else self.accept_button

    def _set_mapping(self, mapping: Mapping) -> None:
        """Apply `mapping`, and its like to the sources still in question, as a class's files are alike."""
        index, plan = self.source_list.currentRow(), self.plan
        mappings = {index: mapping}
        for other in self._pending_indexes if mapping in plan.sources[index].mappings else ():
            source = plan.sources[other]
            alike = (
                each
                for each in source.mappings
                if (each.layout, each.roles) == (mapping.layout, mapping.roles)
            )
            if source.question and (match := next(alike, None)):
                mappings[other] = match

        def apply_mappings() -> ImportPlan:
            sources = [
                s.with_mapping(mappings[i]) if i in mappings else s for i, s in enumerate(plan.sources)
            ]
            return replace(plan, sources=sources)

        self._update_plan(apply_mappings)
        self._update_widgets()

    def _set_experiment(self, experiment: Experiment) -> None:
        self._update_plan(lambda: self.plan.read_as(experiment))
        self._reset_sources()

    def _update_exclusions(self) -> None:
        items = map(self.source_list.item, range(self.source_list.count()))
        excluded = frozenset(
            index for index, item in enumerate(items) if item.checkState() is Qt.CheckState.Unchecked
        )
        self._pending_indexes = [index for index in self._pending_indexes if index not in excluded]
        self._update_plan(lambda: replace(self.plan, excluded_indexes=excluded))
        self._update_widgets()

    def _update_answers(self) -> None:
        pairs = zip(self.plan.merge_result.replacement_candidates, self.replacement_boxes, strict=False)
        answers = {candidate.existing.name: box.isChecked() for candidate, box in pairs}
        self._update_plan(
            lambda: replace(self.plan, replacement_answers={**self.plan.replacement_answers, **answers})
        )
        self._update_widgets()

    def _update_plan(self, create_plan: Callable[[], ImportPlan]) -> None:
        plan = run_with_progress(
            self, gettext("Reading rolls…"), lambda: create_plan().compute_cached_values()
        )
        self.plan = plan or self.plan

    def _update_widgets(self) -> None:
        plan, index = self.plan, self.source_list.currentRow()
        source = plan.sources[index]
        default_name = plan.added_teams[0].name if plan.appended_rolls else ""
        self.page.set_source(source, self._choices.get(index, ()), default_name or source.default_name)
        self.headline.setText(plan.error or plan.format_additions(is_done=False))
        self.chooser.set_experiment(plan.experiment)
        if count := len(self._pending_indexes):
            self.accept_button.setText(
                gettext("Next to Check ({count} left)").format(count=format_count(count))
            )
        else:
            has_errors = any(source.result.error_count for source in plan.sources)
            self.accept_button.setText(gettext("Add the Rest") if has_errors else gettext("Add"))
        self.accept_button.setEnabled(bool(self._pending_indexes or plan.added_teams))
        default_button = self._get_default_button()
        if self.accept_button.hasFocus() or self.cancel_button.hasFocus():  # Enter clicks a focused button
            default_button.setFocus()
        default_button.setDefault(True)
        set_role(self.accept_button, "primary" if default_button is self.accept_button else "")
        with QSignalBlocker(self.source_list):
            for row, source in enumerate(plan.sources):
                item, is_excluded = self.source_list.item(row), row in plan.excluded_indexes
                item.setText(f"{source.label}\n{_format_status(source, row in self._pending_indexes)}")
                item.setCheckState(Qt.CheckState.Unchecked if is_excluded else Qt.CheckState.Checked)
        self._refresh_merge_area()
        widgets = [
            self.source_list,
            *self.page.focusable_widgets,
            *self.replacement_boxes,
            self.accept_button,
        ]
        for first, second in pairwise(widgets):
            self.setTabOrder(first, second)

    def _refresh_merge_area(self) -> None:
        candidates, notices = self.plan.merge_result.replacement_candidates, self.plan.notices[:_MAX_NOTICES]
        while len(self.replacement_boxes) < len(candidates):
            self.replacement_boxes.append(box := QCheckBox())
            box.clicked.connect(self._update_answers)
            self._box_column.addWidget(box)
        for box, candidate in zip_longest(self.replacement_boxes, candidates):
            box.setVisible(candidate is not None)
            if candidate:
                box.setText(escape_mnemonics(format_replacement_offer(candidate)))
                box.setChecked(self.plan.is_accepted(candidate))
        self.notice_label.setText("\n".join(notices))
        self._merge_area.setVisible(bool(candidates or notices))
        self._merge_area.setFixedHeight(
            theme.scale_pixels(min(28 * len(candidates) + 19 * len(notices) + 4, 104))
        )


def _format_status(source: Source, is_pending: bool) -> str:
    result = source.result
    if source.question and is_pending:
        return f"? {gettext('needs a look')}"
    mark = "✕" if result.error_count else "!" if source.warnings else "✓" if result.teams else "–"
    return f"{mark} {format_result_summary(result)}"
