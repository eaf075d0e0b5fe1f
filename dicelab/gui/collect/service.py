"""Connects a running server to the lab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from dicelab import process_tuning
from dicelab.experiments.experiment import Experiment
from dicelab.gui.collect import interfaces
from dicelab.gui.collect.report_queue import ReportBackend, ReportQueue
from dicelab.gui.state.context import AppContext
from dicelab.lab.collection import Collection
from dicelab.lab.editor import LabState
from dicelab.server.addresses import DEFAULT_PORT, Address, Interface, open_listener, rank_interfaces
from dicelab.server.edits import apply_batch
from dicelab.server.handler import RequestHandler
from dicelab.server.limits import MAX_CONNECTIONS
from dicelab.server.server_thread import ServerThread
from dicelab.server.team_view import ViewSettings

_POLL_INTERVAL_MS = 15
_POLLS_PER_BATCH = 5  # each batch redraws the window and writes the autosave
_FIRST_CLIENT_TIMEOUT_SECONDS = 60
_RESERVED_FILE_COUNT = 500


def get_ranked_interfaces() -> list[Interface]:
    return rank_interfaces(interfaces.list_interfaces())


class CollectionService(QObject):
    """Collects for `experiment` from construction until `stop_service`.

    Raises `InputError` if it cannot listen on `address`. An earlier collection for `experiment` continues
    with its code, its teams and, where `address` leaves them open, its host and port.
    """

    reachability_changed = Signal()  # `seems_unreachable`

    def __init__(
        self,
        context: AppContext,
        experiment: Experiment,
        address: Address,
        get_autosaved_state: Callable[[], LabState],
        report_backend: ReportBackend,
    ) -> None:
        previous = context.lab.state.collections.get(experiment)
        hosts = [interface.host for interface in get_ranked_interfaces()]
        host = address.host or (
            previous.host if previous and previous.host in hosts else next(iter(hosts), "127.0.0.1")
        )
        listener = open_listener(Address(host, address.port), previous.port if previous else DEFAULT_PORT)
        port = listener.getsockname()[1]
        super().__init__(context.lab)
        self._context, self.experiment, self._get_autosaved_state = context, experiment, get_autosaved_state
        self.seems_unreachable = False
        self._start_time, self._poll_count = context.clock(), 0
        self._published: tuple[LabState, ViewSettings] | None = None
        self._reports = ReportQueue(report_backend, self._get_view_settings)
        collection = replace(previous or Collection(host, port), host=host, port=port, is_active=True)
        process_tuning.raise_open_file_limit(MAX_CONNECTIONS + _RESERVED_FILE_COUNT)
        handler = RequestHandler(
            experiment, collection, self._get_view_settings(), self._reports.request_report
        )
        self._server = ServerThread(listener, handler)
        context.lab.set_collection(experiment, collection)
        self._timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_server)
        self._timer.start()

    @property
    def collection(self) -> Collection:
        return self._context.lab.state.collections[self.experiment]

    def stop_service(self) -> None:
        self._timer.stop()
        self._server.stop_serving()
        self.deleteLater()

    def _get_view_settings(self) -> ViewSettings:
        return ViewSettings(self._context.lab.settings, self._context.view_options.hide_exact)

    def _poll_server(self) -> None:
        self._publish_state()
        self._poll_count += 1
        handler = self._server.handler
        is_due = self._poll_count >= _POLLS_PER_BATCH and self._context.lab.accepts_remote_edits
        if is_due and (batch := handler.queue.take_batch()):
            self._poll_count = 0
            self._context.lab.edit_teams(partial(apply_batch, experiment=self.experiment, batch=batch))
            for (_, quantity), team in batch.reveals.items():
                self._context.lab.reveal_quantity(team, quantity)
        else:
            self._reports.render_next_report()
        is_overdue = self._context.clock() - self._start_time >= _FIRST_CLIENT_TIMEOUT_SECONDS
        if self.seems_unreachable != (is_overdue and not handler.has_remote_clients):
            self.seems_unreachable = not self.seems_unreachable
            self.reachability_changed.emit()

    def _publish_state(self) -> None:
        state, settings = self._get_autosaved_state(), self._get_view_settings()
        if not (self._published and self._published[0] is state and self._published[1] == settings):
            self._published = state, settings
            self._server.publish_state(state, settings)
