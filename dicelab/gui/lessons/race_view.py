"""The view of a `RaceFigure`: a tray for each player, and the tally against the exact probabilities."""

from collections import Counter
from functools import partial
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from dicelab.experiments.tenzi import TenziGame
from dicelab.gui.lessons.player_view import PLAYER_STYLES, PlayerView
from dicelab.gui.lessons.race_animator import RaceAnimator
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.gui.widgets.combo_box import create_combo_box
from dicelab.gui.widgets.controls import (
    ALIGN_LEFT,
    ENTER_KEYS,
    announce_text,
    create_button,
    create_column,
    create_row,
)
from dicelab.gui.widgets.fitted_text import NumberLabel
from dicelab.i18n import format_count, format_plural, gettext, pgettext
from dicelab.lessons.figures import RaceFigure
from dicelab.lessons.tenzi.race import (
    PLAYER_COUNTS,
    TIE,
    Race,
    RaceProbabilities,
    format_tally,
    simulate_races,
)
from dicelab.presentation.formatting import format_list

_BATCH_SIZE = 1_000
_MAX_DRAWN_DICE = 300  # across all players; more are drawn as dots
_USER_INDEX = 0


class RaceView(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__(accessibleName=gettext("Tenzi race"), focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._context = context
        self._figure = RaceFigure(10, 6)
        self._exact: RaceProbabilities | None = None
        self.tally: Counter[int] = Counter()
        self._typed_digits = ""  # since the last roll; a target can have several digits
        self._exact_task, self._batch_task = BackgroundTask(self), BackgroundTask(self)
        self._create_widgets()
        self.animator = RaceAnimator(Race(self._games, context.generate_seed()), self)
        self.animator.dice_thrown.connect(self._show_dice)
        self.animator.race_finished.connect(lambda outcome: self._add_outcomes(Counter([outcome])))
        self.animator.became_idle.connect(self._announce_status)
        self._reset_tally()

    @property
    def race(self) -> Race:
        return self.animator.race

    @property
    def shows_winner(self) -> bool:
        return bool(self.race.winners) and not self.animator.is_animating

    def load_figure(self, figure: RaceFigure) -> None:
        self._figure = figure
        self._apply_settings()

    def advance_race(self) -> None:
        """Start or pause a race or, if the user plays, roll once."""
        is_pausing = self.animator.is_running or (self.animator.is_animating and self.race.winners)
        self.animator.stop_race()
        if is_pausing:
            return
        if self.race.winners:
            self._create_race()
            if self._target_options:  # the user must declare a target first
                return
        self._typed_digits = ""
        self.animator.roll_dice(keep_running=not self.play_checkbox.isChecked())

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        offset = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        options = self._target_options
        if event.key() in (Qt.Key.Key_Space, *ENTER_KEYS):
            if not event.isAutoRepeat():
                self.advance_race()
        elif event.text().isdecimal():
            self._typed_digits = digits = (self._typed_digits + event.text())[-3:]
            self._select_target(max((face for face in options if digits.endswith(str(face))), default=0))
        elif offset and options:
            self._select_target(options[(self._target_selector.currentIndex() + offset) % len(options)])
        else:
            super().keyPressEvent(event)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self.animator.stop_race()
        if self.race.winners and not event.spontaneous():
            self._create_race()  # so that, on return, Page Down starts a race and does not leave the step

    def _create_widgets(self) -> None:
        self.players = [
            PlayerView(gettext(name), color, self._apply_settings, self) for name, color in PLAYER_STYLES
        ]
        self.player_count_selector = create_combo_box(
            gettext("Number of players"),
            lambda _: self._apply_settings(),
            (format_plural("{count} player", "{count} players", count) for count in PLAYER_COUNTS),
        )
        self.play_checkbox = QCheckBox(
            # Translators: {player} is a color that names a player: “Red”.
            gettext("I play {player}").format(player=self.players[_USER_INDEX].name)
        )
        self.play_checkbox.clicked.connect(self._toggle_user_play)
        self._target_selector = create_combo_box(
            gettext("Your target"), lambda index: self._select_target(self._target_options[index])
        )
        self._race_button = create_button("", self.advance_race, "primary")
        self.batch_button = create_button(
            gettext("+{count} races").format(count=format_count(_BATCH_SIZE)),
            self._simulate_batch,
            "",
            gettext("Simulate them without watching"),
        )
        self.status_label, self.tie_label = NumberLabel("title", ALIGN_LEFT), NumberLabel("", ALIGN_LEFT)
        self._player_grid = QGridLayout()
        self._player_grid.setSpacing(8)
        # Translators: A button that resets the count of wins.
        clear_button = create_button(gettext("Clear tally"), self._reset_tally, "link")
        # The margins leave space for the focus ring.
        self.setLayout(
            create_column(
                create_row(self.player_count_selector, self.play_checkbox, None, clear_button),
                (self._player_grid, 1),
                self.tie_label,
                create_row(self.status_label, self._target_selector, self.batch_button, self._race_button),
                margins=(8, 8, 8, 8),
            )
        )

    @property
    def _games(self) -> list[TenziGame]:
        players = self.players[: PLAYER_COUNTS[self.player_count_selector.currentIndex()]]
        return [
            TenziGame(self._figure.dice_count, self._figure.side_count, player.strategy) for player in players
        ]

    @property
    def _target_options(self) -> list[int]:
        return self.race.get_target_options(_USER_INDEX) if self.play_checkbox.isChecked() else []

    def _apply_settings(self) -> None:
        if self.race.games != self._games:
            self._reset_tally()

    def _reset_tally(self) -> None:
        self.animator.stop_race()
        self._batch_task.cancel_task()
        self._exact = self.animator.mean_roll_count = None
        self.tally, games = Counter(), self._games
        for index, player in enumerate(self.players):
            self._player_grid.removeWidget(player)
            if index < len(games):
                self._player_grid.addWidget(player, *divmod(index, 1 if len(games) < 4 else 2))
            player.setVisible(index < len(games))
        self._create_race()
        self._exact_task.submit_task(partial(RaceProbabilities.from_games, games), self._set_exact)

    def _set_exact(self, exact: RaceProbabilities) -> None:
        self._exact, self.animator.mean_roll_count = exact, exact.mean_roll_count
        self._update_controls()

    def _toggle_user_play(self) -> None:
        self.animator.stop_race()
        self._create_race()
        self.setFocus()

    def _create_race(self) -> None:
        self.animator.race, self._typed_digits = Race(self._games, self._context.generate_seed()), ""
        self._show_dice(0)

    def _select_target(self, face: int) -> None:
        if face in self._target_options:
            self.race.set_target(_USER_INDEX, face)
            self.animator.stop_race()

    def _simulate_batch(self) -> None:
        task = partial(simulate_races, self._games, self._context.generate_seed(), _BATCH_SIZE)
        self._batch_task.submit_task(task, self._add_outcomes)
        self._update_controls()

    def _add_outcomes(self, outcomes: Counter[int]) -> None:
        self.tally += outcomes
        self._update_controls()

    def _announce_status(self) -> None:
        self._update_controls()
        announce_text(self, self.status_label.text())

    def _show_dice(self, seconds: float) -> None:
        games, seconds = self.race.games, seconds * self._context.simulator.animation_enabled
        for index, game in enumerate(games):
            is_compact = game.dice_count * len(games) > _MAX_DRAWN_DICE
            self.players[index].show_frame(game, self.race.get_frame(index), seconds, is_compact=is_compact)
        self._update_controls()

    def _update_controls(self) -> None:
        for index, player in enumerate(self.players[: len(self.race.games)]):
            player.tally_label.setText(format_tally(self.tally, index, self._exact))
        race_count, ties = self.tally.total(), format_tally(self.tally, TIE, self._exact)
        self.tie_label.setText(
            format_plural("{count} race: {ties}", "{count} races: {ties}", race_count, ties=ties)
        )
        options = [] if self.animator.is_animating else self._target_options
        self._target_selector.clear()
        # Translators: {face} is a number on a die: “Collect 6s”.
        self._target_selector.addItems([gettext("Collect {face}s").format(face=face) for face in options])
        self._target_selector.setCurrentIndex(
            options.index(self.race.get_target(_USER_INDEX)) if options else -1
        )
        self._target_selector.setVisible(bool(options))
        self.batch_button.setVisible(not options)
        self.batch_button.setEnabled(not self._batch_task.is_busy)
        start_label = pgettext("verb", "Roll") if self.play_checkbox.isChecked() else pgettext("verb", "Race")
        self._race_button.setText(gettext("Pause") if self.animator.is_running else start_label)
        self.status_label.setText(self._describe_status(options))

    def _describe_status(self, options: list[int]) -> str:
        if len(options) > 3:
            return gettext("Pick with ← →")
        if options:
            faces = pgettext("between alternatives", " or ").join(map(str, options))
            return gettext("Tied: press {faces}").format(faces=faces)
        if self.shows_winner:
            template = gettext("Tie: {players}") if self.race.outcome == TIE else gettext("{players} wins!")
            return template.format(
                players=format_list([self.players[index].name for index in self.race.winners])
            )
        if self.race.hands:
            # Translators: A noun: “Roll 3” is the third roll.
            return gettext("Roll {number}").format(number=self.race.hands[0].roll_count)
        return gettext("Press Space")
