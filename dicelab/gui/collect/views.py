"""The large join view, and the bar with the small code that replaces it."""

from collections.abc import Callable
from typing import NamedTuple, override

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QWidget

from dicelab.experiments.experiment import Experiment
from dicelab.gui.collect.join_widgets import QrCodeView, ScaledLabel
from dicelab.gui.collect.service import CollectionService, get_ranked_interfaces
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.controls import (
    announce_text,
    create_button,
    create_column,
    create_label,
    create_row,
    set_accessible_name,
    set_optional_text,
)
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext, pgettext
from dicelab.presentation.experiment_text import format_experiment_title, format_team_count
from dicelab.server.addresses import is_loopback

SHRINK_DELAY_MS = 8_000  # after the latest join, so that the other teams can finish scanning
_BAR_CODE_SIZE = 68


class ViewActions(NamedTuple):
    start: Callable[[], None]  # or resume, or show the join view
    stop: Callable[[], None]
    toggle_joining: Callable[[], None]
    change_host: Callable[[str], None]


class InterfaceList(QComboBox):
    """Lists the current host first. It reads the interfaces again when opened, to find a new hotspot."""

    def set_host(self, current_host: str) -> None:
        self.clear()
        names = {current_host: ""} | {each.host: each.name for each in get_ranked_interfaces()}
        for host, name in names.items():
            self.addItem(f"{name} ({host})" if name else host, host)

    @override
    def showPopup(self) -> None:
        self.set_host(self.currentData())
        super().showPopup()


class JoinView(QFrame):
    """Covers `workspace` without taking the focus."""

    def __init__(self, workspace: QWidget, actions: ViewActions, on_shrink: Callable[[], None]) -> None:
        super().__init__(workspace.parentWidget())
        self.setObjectName("joinview")
        self._workspace = workspace
        self.qr_code = QrCodeView(border=4)
        self.address = ScaledLabel("strong")
        self.code = ScaledLabel("observed")
        self.status = ScaledLabel("muted")
        self.advice = create_label(role="banner", wrap=True)
        self.interface_list = set_accessible_name(InterfaceList(), gettext("Network"))
        self.interface_list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.interface_list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.interface_list.activated.connect(lambda: actions.change_host(self.interface_list.currentData()))
        text_column = create_column(
            (QWidget(), 5),
            (ScaledLabel("muted", gettext("Scan the code, or open")), 4),
            (self.address, 8),
            (QWidget(), 3),
            (ScaledLabel("muted", gettext("Join code")), 4),
            (self.code, 14),
            (QWidget(), 3),
            (self.status, 4),
            (QWidget(), 5),
            spacing=0,
        )
        upper_row = create_row((self.qr_code, 1), (text_column, 1), spacing=24)
        buttons = create_row(
            create_label(gettext("Network"), "muted"),
            self.interface_list,
            None,
            create_button(gettext("Stop Collecting"), actions.stop),
            create_button(gettext("Show the Results"), on_shrink, "primary", pgettext("key", "Esc")),
        )
        self.setLayout(
            create_column((upper_row, 1), self.advice, buttons, spacing=10, margins=(16, 12, 24, 12))
        )
        QShortcut(Qt.Key.Key_Escape, self, on_shrink)  # only while visible
        workspace.installEventFilter(self)
        self.setGeometry(workspace.geometry())
        self.hide()

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self.setGeometry(self._workspace.geometry())
        return False


class CollectionBar(QFrame):
    def __init__(self, actions: ViewActions) -> None:
        super().__init__()
        self.setObjectName("collectionbar")
        self.qr_code = QrCodeView(border=2)
        self.address, self.status = ScaledLabel("strong"), create_label(role="muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.start_button = create_button("", actions.start)
        self.joining_button = create_button("", actions.toggle_joining)
        stop_button = create_button(gettext("Stop"), actions.stop)
        self.setLayout(
            create_row(
                self.qr_code,
                (create_column(self.address, self.status, spacing=0), 1),
                self.start_button,
                self.joining_button,
                stop_button,
                spacing=10,
                margins=(10, 4, 10, 4),
            )
        )
        theme.changed.connect(self._update_size)
        self._update_size()

    def _update_size(self) -> None:
        size = theme.scale_pixels(_BAR_CODE_SIZE)
        self.qr_code.setFixedSize(size, size)
        self.setFixedHeight(size + 9)


class CollectionViews(QObject):
    """Shows the join view until teams have joined or the teacher does something else, and then the bar."""

    def __init__(
        self, context: AppContext, bar_container: QWidget, workspace: QWidget, actions: ViewActions
    ) -> None:
        super().__init__(workspace)
        self._context, self._bar_container = context, bar_container
        self._experiment: Experiment | None = None
        self._service: CollectionService | None = None
        self._team_count = 0
        self.join_view, self.bar = JoinView(workspace, actions, self.hide_join_view), CollectionBar(actions)
        layout = bar_container.layout()
        assert layout is not None
        layout.addWidget(self.bar)
        self._shrink_timer = QTimer(self, singleShot=True, interval=SHRINK_DELAY_MS)
        self._shrinks_automatically = False
        selection = context.selection
        for signal in (
            self._shrink_timer.timeout,
            selection.experiment_changed,
            selection.panel_changed,
            context.lab.simulation_changed,
            context.roll_entry.input_changed,
        ):
            signal.connect(self.hide_join_view)
        context.lab.state_changed.connect(self._refresh_views)

    def set_source(self, experiment: Experiment | None, service: CollectionService | None) -> None:
        """Show `service`. An `experiment` without a service is an interrupted collection."""
        self._experiment, self._service = experiment, service
        self.hide_join_view()
        if service:
            service.reachability_changed.connect(self._report_reachability)
            self.join_view.interface_list.set_host(service.collection.host)
            if not service.collection.members:
                self.show_join_view()
                self._shrinks_automatically = True
        self._refresh_views()

    def show_join_view(self) -> None:
        """Show the join view, and leave it to the teacher to shrink it."""
        self._shrinks_automatically = False
        self._shrink_timer.stop()
        self._bar_container.hide()
        self.join_view.show()
        self.join_view.raise_()

    def hide_join_view(self) -> None:
        self._shrinks_automatically = False
        self._shrink_timer.stop()
        self.join_view.hide()
        self._bar_container.setVisible(self._experiment is not None)

    def _report_reachability(self) -> None:
        self._refresh_views()
        if self._service and self._service.seems_unreachable:
            announce_text(self.join_view, self.join_view.advice.text())

    def _refresh_views(self) -> None:
        experiment, service, bar, view = self._experiment, self._service, self.bar, self.join_view
        if experiment is None or not (collection := self._context.lab.state.collections.get(experiment)):
            return
        team_count = len(collection.team_ids & {team.id for team in self._context.lab.get_teams(experiment)})
        if team_count > self._team_count and self._shrinks_automatically:
            self._shrink_timer.start()
        self._team_count = team_count
        address = f"{collection.host}:{collection.port}"
        code = f"{collection.join_code[:3]} {collection.join_code[3:]}"
        status = f"{format_experiment_title(experiment)} · {format_team_count(team_count)}"
        advice = _get_advice(service) if service else ""
        if service is None:
            headline = gettext("Collecting from phones was interrupted")
        elif collection.is_joining_open:
            headline = gettext("{address} · code {code}").format(address=address, code=code)
        else:
            headline = gettext("Joining is closed")
        bar.address.setText(headline)
        is_unreachable = service is not None and service.seems_unreachable
        bar.status.setText(
            gettext("No phone has connected yet. Show Code has advice.") if is_unreachable else status
        )
        bar.start_button.setText(gettext("Show Code") if service else gettext("Resume"))
        bar.joining_button.setText(
            # Translators: A button: no more phones can join.
            gettext("Close Joining") if collection.is_joining_open else gettext("Open Joining")
        )
        bar.joining_button.setVisible(service is not None)
        bar.qr_code.setVisible(service is not None and collection.is_joining_open)
        view.address.setText(address)
        view.code.setText(code)
        view.status.setText(status if collection.is_joining_open else headline)
        set_optional_text(view.advice, advice)
        for qr_code in (view.qr_code, bar.qr_code) if service else ():
            qr_code.set_url(collection.join_url)


def _get_advice(service: CollectionService) -> str:
    if service.seems_unreachable:
        return gettext(
            "No phone has connected yet. School Wi-Fi often keeps devices apart. You can:\n"
            "1. Allow Dice Lab in this computer’s firewall prompt, which may be behind this window.\n"
            "2. Connect this computer and the phones to one hotspot, then choose it under Network.\n"
            "3. Collect the rolls with an online form, and import its export.\n"
            "The manual (F1) has the steps, under “Collecting from phones”."
        )
    if is_loopback(service.collection.host):
        return gettext(
            "Only this computer can open this address. For phones, connect to a network and choose it below."
        )
    return ""
