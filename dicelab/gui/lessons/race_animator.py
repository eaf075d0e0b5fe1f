"""The timing of a race's rolls."""

from math import ceil

from PySide6.QtCore import QObject, QTimer, Signal

from dicelab.lessons.tenzi.race import Race

_TARGET_RACE_SECONDS = 10
MAX_ROLL_SECONDS = 0.9
_MIN_ROLL_SECONDS = 0.3  # a faster race shows only some of its rolls, without animation


class RaceAnimator(QObject):
    dice_thrown = Signal(float)  # the duration of the animation in seconds
    race_finished = Signal(int)  # the outcome, after the last animation
    became_idle = Signal()  # an animation has ended, and no roll follows

    def __init__(self, race: Race, parent: QObject) -> None:
        super().__init__(parent)
        self.race = race
        self.mean_roll_count: float | None = None
        self.is_running = self.is_animating = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._continue_race)

    def roll_dice(self, *, keep_running: bool) -> None:
        game = self.race.games[0]
        target_seconds = _TARGET_RACE_SECONDS / (self.mean_roll_count or game.dice_count * game.side_count)
        seconds = min(max(target_seconds, _MIN_ROLL_SECONDS), MAX_ROLL_SECONDS)
        for _ in range(ceil(seconds / target_seconds) if keep_running else 1):
            if not self.race.winners:
                self.race.roll_dice()
        self.is_running, self.is_animating = keep_running, True
        self.dice_thrown.emit(seconds * 0.85 if target_seconds >= _MIN_ROLL_SECONDS else 0)
        self._timer.start(round(1000 * seconds))

    def stop_race(self) -> None:
        self._timer.stop()
        self.is_running = False
        self._finish_animation()
        self.dice_thrown.emit(0)

    def _continue_race(self) -> None:
        self._finish_animation()
        if self.is_running:
            self.roll_dice(keep_running=True)
        else:
            self.became_idle.emit()

    def _finish_animation(self) -> None:
        was_animating, self.is_animating = self.is_animating, False
        if was_animating and self.race.outcome is not None:
            self.is_running = False
            self.race_finished.emit(self.race.outcome)
