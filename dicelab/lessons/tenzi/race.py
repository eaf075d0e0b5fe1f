"""A Tenzi race: all players roll simultaneously until one has all dice on the same face."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicelab.experiments.simulation import SimulationConfig
from dicelab.experiments.tenzi import TenziGame
from dicelab.experiments.tenzi_hand import TenziHand
from dicelab.experiments.trial import DiceFrame
from dicelab.i18n import format_plural, gettext
from dicelab.lessons.sampling import simulate_outcomes
from dicelab.presentation.formatting import format_percent, format_progress, join_numbers

PLAYER_COUNTS = range(2, 7)
TIE = -1  # a race's outcome is the winning player's index, or this


@dataclass(frozen=True)
class RaceProbabilities:
    """The exact probability of each outcome of a race, and its mean number of rolls."""

    probabilities: dict[int, float]
    mean_roll_count: float

    @classmethod
    def from_games(cls, games: Sequence[TenziGame]) -> RaceProbabilities:
        max_length = max(len(game.support) for game in games)
        pmfs = np.array(
            [
                np.pad(game.get_distribution().probabilities, (0, max_length - len(game.support)))
                for game in games
            ]
        )
        # P(still playing after each roll), summed from the tail so that rounding cannot make it negative.
        survival = np.pad(pmfs[:, :0:-1].cumsum(1)[:, ::-1], ((0, 0), (0, 1)))
        wins = {
            player: float(pmf @ np.delete(survival, player, 0).prod(0)) for player, pmf in enumerate(pmfs)
        }
        return cls({**wins, TIE: max(0.0, 1 - sum(wins.values()))}, 1 + float(survival.prod(0).sum()))


def simulate_races(games: Sequence[TenziGame], seed: int, race_count: int) -> Counter[int]:
    """Return the count of each outcome in `race_count` races."""
    lengths = np.array(
        [simulate_outcomes(game, seed, race_count, player) for player, game in enumerate(games)]
    )
    is_winner = lengths == lengths.min(0)
    return Counter(np.where(is_winner.sum(0) > 1, TIE, is_winner.argmax(0)).tolist())


def format_tally(tally: Counter[int], outcome: int, exact: RaceProbabilities | None) -> str:
    """Format as '12 wins, 48.0% · exact 47.6%'."""
    count = tally[outcome]
    if outcome == TIE:
        text = format_plural("{count} tie", "{count} ties", count)
    else:
        text = format_plural("{count} win", "{count} wins", count)
    if tally.total():
        text = join_numbers([text, format_percent(count / tally.total())])
    if exact:
        text += " · " + gettext("exact {percent}").format(
            percent=format_percent(exact.probabilities[outcome])
        )
    return text


class Race:
    """One race, advanced roll by roll. `games` has one item per player, differing only in strategy."""

    def __init__(self, games: Sequence[TenziGame], seed: int) -> None:
        self.games = games
        self.hands: list[TenziHand] = []
        self._sampler = SimulationConfig(games[0], seed).create_sampler(0)
        self._declared_targets = [player % game.side_count + 1 for player, game in enumerate(games)]
        self._previous_targets: list[int] = []

    @property
    def winners(self) -> list[int]:
        return [player for player, hand in enumerate(self.hands) if not hand.remaining_count]

    @property
    def outcome(self) -> int | None:
        """The winner's index, `TIE`, or None while the race is unfinished."""
        winners = self.winners
        return None if not winners else winners[0] if len(winners) == 1 else TIE

    def roll_dice(self) -> None:
        self._previous_targets = [hand.target_face for hand in self.hands]
        self.hands = [self._roll_hand(player, game) for player, game in enumerate(self.games)]

    def get_target(self, player: int) -> int:
        """Return the face that `player` collects, or 0 if there is none yet."""
        if self.hands:
            return self.hands[player].target_face
        return self._declared_targets[player] if self.games[player].strategy == "declared" else 0

    def get_frame(self, player: int) -> DiceFrame:
        """Return the dice of `player`, which are blank before the first roll."""
        dice_count, target = self.games[player].dice_count, self.get_target(player)
        if not self.hands:
            # Translators: {face} is a number on a die: “Collecting 6s”.
            caption = gettext("Collecting {face}s").format(face=target) if target else gettext("Ready")
            return DiceFrame((0,) * dice_count, caption=caption)
        hand = self.hands[player]
        progress = format_progress(len(hand.kept_indices), dice_count)
        return create_hand_frame(hand, progress if hand.remaining_count else gettext("Tenzi!"))

    def get_target_options(self, player: int) -> list[int]:
        """Return the targets that `player` may choose now. All give the same probability of winning."""
        game = self.games[player]
        if not self.hands:
            return list(range(1, game.side_count + 1)) if game.strategy == "declared" else []
        hand = self.hands[player]
        if self.winners or game.strategy == "declared":
            return []
        has_new_target = not self._previous_targets or self._previous_targets[player] != hand.target_face
        return hand.most_frequent_faces if has_new_target and len(hand.most_frequent_faces) > 1 else []

    def set_target(self, player: int, face: int) -> None:
        """Set the target of `player`, unless `face` is not among the options."""
        if face not in self.get_target_options(player):
            return
        if self.hands:
            self.hands[player] = replace(self.hands[player], target_face=face)
        else:
            self._declared_targets[player] = face

    def _roll_hand(self, player: int, game: TenziGame) -> TenziHand:
        dice_count = self.hands[player].remaining_count if self.hands else game.dice_count
        faces = self._sampler.sample_faces(dice_count, 1).ravel().tolist()
        if self.hands:
            return self.hands[player].apply_reroll(faces, game.strategy)
        return TenziHand.from_first_roll(faces, self.get_target(player))


def format_kept_count(count: int) -> str:
    return format_plural("{count} set aside", "{count} set aside", count)


def create_hand_frame(hand: TenziHand, caption: str) -> DiceFrame:
    return DiceFrame(
        hand.faces, caption=caption, marked_indices=hand.kept_indices, held_indices=hand.held_indices
    )
