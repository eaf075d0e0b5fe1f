"""One player's dice during a game of Tenzi."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from dicelab.experiments.trial import DiceFrame


@dataclass(frozen=True)
class TenziHand:
    """Dice that show `target_face` are kept. Those at `held_indices` were kept before the latest roll."""

    faces: tuple[int, ...]
    target_face: int
    held_indices: frozenset[int] = frozenset()
    roll_count: int = 1

    @classmethod
    def from_first_roll(cls, faces: Iterable[int], declared_face: int = 0) -> TenziHand:
        """Create a hand whose target is `declared_face` or, if that is 0, the most frequent face."""
        hand = cls(tuple(faces), declared_face)
        return hand if declared_face else hand.target_most_frequent_face()

    @property
    def kept_indices(self) -> frozenset[int]:
        return frozenset(index for index, face in enumerate(self.faces) if face == self.target_face)

    @property
    def remaining_count(self) -> int:
        return len(self.faces) - self.faces.count(self.target_face)

    @property
    def most_frequent_faces(self) -> list[int]:
        """The faces that tie for the largest group."""
        face_counts = Counter(self.faces)
        max_count = max(face_counts.values())
        return sorted(face for face, count in face_counts.items() if count == max_count)

    def target_most_frequent_face(self) -> TenziHand:
        candidates = self.most_frequent_faces
        return self if self.target_face in candidates else replace(self, target_face=candidates[0])

    def apply_reroll(self, new_faces: Iterable[int], strategy: str) -> TenziHand:
        """Return the hand after the dice that are not kept show `new_faces`."""
        face_iterator = iter(new_faces)
        faces = tuple(face if face == self.target_face else next(face_iterator) for face in self.faces)
        hand = TenziHand(faces, self.target_face, self.kept_indices, self.roll_count + 1)
        return hand.target_most_frequent_face() if strategy == "switch" else hand

    def create_frame(self, caption: str = "") -> DiceFrame:
        return DiceFrame(self.faces, caption, self.kept_indices, self.held_indices)
