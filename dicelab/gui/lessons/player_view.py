"""One player's name, strategy, dice and tally in a race."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from dicelab.experiments.tenzi import TenziGame
from dicelab.experiments.trial import DiceFrame
from dicelab.gui.dice.tray import DiceTray
from dicelab.gui.lessons.compact_dice_view import CompactDiceView
from dicelab.gui.widgets.combo_box import create_combo_box
from dicelab.gui.widgets.controls import ALIGN_LEFT, create_column, create_label, create_row
from dicelab.gui.widgets.fitted_text import NumberLabel
from dicelab.i18n import N_, gettext
from dicelab.presentation.experiment_text import get_strategy_label

PLAYER_STYLES = (  # untranslated name, dice color
    (N_("Red"), "#d9363e"),
    (N_("Blue"), "#2f7de1"),
    (N_("Yellow"), "#ffd84d"),
    (N_("Purple"), "#9a55d6"),
    (N_("White"), "#fffdf6"),
    (N_("Pink"), "#ffa3cf"),
)


class PlayerView(QWidget):
    def __init__(
        self, name: str, color: str, on_strategy_changed: Callable[[], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.name = name
        self.tray, self.compact_view = DiceTray(color), CompactDiceView(color)
        for view in self.tray, self.compact_view:
            # Translators: {player} is a color that names a player: “Red”.
            view.setAccessibleName(gettext("{player}’s dice").format(player=name))
        self.tally_label = NumberLabel("", ALIGN_LEFT)
        self.strategy_selector = create_combo_box(
            gettext("{player}’s strategy").format(player=name),
            lambda _: on_strategy_changed(),
            map(get_strategy_label, TenziGame.strategies),
        )
        header = create_row(create_label(name, "title"), None, self.strategy_selector)
        self.setLayout(create_column(header, self.tray, self.compact_view, self.tally_label, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # equal sizes

    @property
    def strategy(self) -> str:
        return TenziGame.strategies[self.strategy_selector.currentIndex()]

    def show_frame(self, game: TenziGame, frame: DiceFrame, seconds: float, *, is_compact: bool) -> None:
        self.tray.setVisible(not is_compact)
        self.compact_view.setVisible(is_compact)
        if is_compact:
            self.compact_view.set_frame(frame)
        else:
            self.tray.play_frames(game, [frame], seconds)
