"""The two-way binding between the selected teams and the selected rows of an item view."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QObject
from PySide6.QtWidgets import QAbstractItemView

from dicelab.gui.state.selection import Selection

_REPLACE_ROWS = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


class TeamSelectionBinding(QObject):
    """Lets the user select several teams in `view`. The team in the current row is the one shown."""

    def __init__(self, view: QAbstractItemView, selection: Selection) -> None:
        super().__init__(view)
        self._view, self._selection = view, selection
        self._team_ids: Sequence[int] = ()  # by row
        self._is_updating = False
        view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        view.selectionModel().selectionChanged.connect(self._select_teams)

    @contextmanager
    def update_rows(self, team_ids: Sequence[int]) -> Iterator[None]:
        """Ignore the view's signals while the caller sets its rows to `team_ids`, then select the rows."""
        self._team_ids, self._is_updating = team_ids, True
        try:
            yield
            self._select_rows()
        finally:
            self._is_updating = False

    def _get_selected_rows(self) -> set[int]:
        ranges = self._view.selectionModel().selection()
        spans = map(ranges.at, range(ranges.count()))
        return {row for span in spans for row in range(span.top(), span.bottom() + 1)}

    def _select_rows(self) -> None:
        view, selection, team = self._view, self._selection, self._selection.team
        team_ids = {each.id for each in selection.selected_teams if selection.is_team_shown}
        rows = {row for row, team_id in enumerate(self._team_ids) if team_id in team_ids}
        current_row = self._team_ids.index(team.id) if team and team.id in self._team_ids else -1
        if current_row != view.currentIndex().row():
            view.setCurrentIndex(view.model().index(current_row, 0))
        if rows != self._get_selected_rows():
            ranges = QItemSelection()
            for row in rows:
                index = view.model().index(row, 0)
                ranges.select(index, index)
            view.selectionModel().select(ranges, _REPLACE_ROWS)

    def _select_teams(self) -> None:
        if self._is_updating:
            return
        rows, current_row = self._get_selected_rows(), self._view.currentIndex().row()
        if rows:
            shown_row = current_row if current_row in rows else min(rows)
            self._selection.select_team(self._team_ids[shown_row], [self._team_ids[row] for row in rows])
        else:
            self._selection.select_class(self._selection.section)
