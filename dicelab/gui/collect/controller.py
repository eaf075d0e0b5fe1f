"""The commands that start and stop collecting. The server and the views are imported on first use."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import create_column
from dicelab.gui.widgets.dialogs import show_warning
from dicelab.i18n import gettext
from dicelab.lab.editor import LabState
lazy from dicelab.gui.collect.report_queue import ReportBackend
lazy from dicelab.gui.collect.service import CollectionService
lazy from dicelab.gui.collect.views import CollectionViews, ViewActions
lazy from dicelab.server.addresses import Address


class CollectController(QObject):
    """The window places `bar_container` above `workspace`, which the large join view covers."""

    status_changed = Signal()

    def __init__(
        self,
        context: AppContext,
        workspace: QWidget,
        get_autosaved_state: Callable[[], LabState],
        create_report_backend: Callable[[], ReportBackend],
    ) -> None:
        super().__init__(workspace)
        self._context, self._workspace = context, workspace
        self._get_autosaved_state, self._create_report_backend = get_autosaved_state, create_report_backend
        self.service: CollectionService | None = None
        self.bar_container = QWidget()
        self.bar_container.setLayout(create_column())
        self.bar_container.hide()
        context.lab.loaded.connect(self._handle_loaded_lab)

    @cached_property
    def views(self) -> CollectionViews:
        actions = ViewActions(
            self.start_collecting, self.stop_collecting, self.toggle_joining, self._change_host
        )
        return CollectionViews(self._context, self.bar_container, self._workspace, actions)

    @property
    def active_experiment(self) -> Experiment | None:
        """The experiment that is being collected, or whose collection was interrupted."""
        collections = self._context.lab.state.collections
        return next((experiment for experiment, each in collections.items() if each.is_active), None)

    def start_collecting(self) -> None:
        """Start or resume collecting, or else show the join code again."""
        if self.service:
            self.views.show_join_view()
        else:
            self._try_start(Address())

    def start_service(self, address: Address) -> str:
        """Listen on `address`, show the whole class, and return the join URL. May raise `InputError`."""
        selection = self._context.selection
        selection.wait_until_ready()
        experiment = self.active_experiment or selection.experiment
        self.service = CollectionService(
            self._context, experiment, address, self._get_autosaved_state, self._create_report_backend()
        )
        selection.select_experiment(experiment)
        selection.select_class()
        self._update_views()
        return self.service.collection.join_url

    def stop_collecting(self) -> None:
        self.close_socket()
        self._update_collection(is_active=False)
        self._update_views()

    def close_socket(self) -> None:
        if self.service:
            self.service.stop_service()
            self.service = None

    def is_joining_closed(self) -> bool:
        collections = self._context.lab.state.collections.values()
        return any(each.is_active and not each.is_joining_open for each in collections)

    def toggle_joining(self) -> None:
        self._update_collection(is_joining_open=self.is_joining_closed())
        self.status_changed.emit()

    def can_release_team(self) -> bool:
        selection = self._context.selection
        return (
            self.service is not None
            and self.service.experiment == selection.experiment
            and selection.is_team_shown
        )

    def release_team(self) -> None:
        """Revoke the shown team's token, and let the next phone that joins under its name continue it."""
        assert self.service
        (team,), collection = self._context.selection.data_set.teams, self.service.collection
        self._update_collection(
            members={
                token: member for token, member in collection.members.items() if member.team_id != team.id
            },
            released_team_ids=collection.released_team_ids | {team.id},
        )
        self._context.notify(
            gettext("The next phone that joins as {team} continues it.").format(team=team.display_name)
        )

    def _update_collection(self, **changes: Any) -> None:
        if experiment := self.active_experiment:
            lab = self._context.lab
            lab.set_collection(experiment, replace(lab.state.collections[experiment], **changes))

    def _try_start(self, address: Address) -> None:
        try:
            self.start_service(address)
        except InputError as error:
            self._update_views()
            show_warning(self._workspace.window(), str(error))

    def _change_host(self, host: str) -> None:
        self.close_socket()
        self._try_start(Address(host))
        if self.service:
            self.views.show_join_view()

    def _handle_loaded_lab(self) -> None:
        was_running = self.service is not None
        self.close_socket()
        if was_running and self.active_experiment:
            self._try_start(Address())
        elif self.active_experiment or not self.bar_container.isHidden():
            self._update_views()

    def _update_views(self) -> None:
        self.views.set_source(self.active_experiment, self.service)
        self.status_changed.emit()
