"""The animated dice tray. The outcome is determined first, and the animation ends on it."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, cos, pi, sin
from random import Random
from time import monotonic
from typing import NamedTuple, override

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QQuaternion, QVector3D
from PySide6.QtWidgets import QSizePolicy, QWidget

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.trial import DiceFrame
from dicelab.gui.dice.painting import (
    BLANK_FACE,
    DEFAULT_DIE_COLOR,
    draw_cube,
    draw_face_sprite,
    draw_highlight_ring,
    draw_tray_background,
)
from dicelab.gui.widgets.controls import ALIGN_CENTER
from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.gui.widgets.text_drawing import SMOOTH_RENDER_HINTS
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.presentation.dice_text import format_face
from dicelab.probability.die import Die

_MAX_3D_DICE = 20  # more are drawn from cached sprites
_TUMBLE_FRACTION = 0.68  # of a frame's duration, if the dice must be readable before the next frame
_DROPPED_OPACITY = 0.3


class _Placement(NamedTuple):
    x: float
    y: float
    size: float

    def interpolate_to(self, other: _Placement, fraction: float) -> _Placement:
        return _Placement(*(a + (b - a) * fraction for a, b in zip(self, other, strict=True)))


class DiceTray(QWidget):
    def __init__(self, color: str = DEFAULT_DIE_COLOR) -> None:
        super().__init__(accessibleName=gettext("Dice tray"))
        self.color = color
        self.frames: Sequence[DiceFrame] = ()
        self._experiment: Experiment | None = None
        self._start_time = self._duration_seconds = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance_animation)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 70)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # avoids repainting the parent

    @property
    def background_color(self) -> str:
        """The color behind the rounded corners."""
        return theme.colors.card

    @property
    def is_animating(self) -> bool:
        return self._timer.isActive()

    def play_frames(self, experiment: Experiment, frames: Sequence[DiceFrame], seconds: float = 0) -> None:
        """Animate `frames` over `seconds`, ending on the last. A frame without faces shows its caption."""
        self._experiment, self.frames = experiment, frames
        self._start_time, self._duration_seconds = monotonic(), seconds
        faces = _describe_faces(experiment, frames[-1])
        template = gettext("Dice show {faces}. {caption}") if faces else "{caption}"
        self.setAccessibleDescription(template.format(faces=faces, caption=frames[-1].caption))
        self._timer.start()
        self._advance_animation()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.background_color))
            painter.setRenderHints(SMOOTH_RENDER_HINTS)
            draw_tray_background(painter, self.rect())
            if self._experiment:
                self._draw_current_frame(painter, self._experiment)

    def _advance_animation(self) -> None:
        if monotonic() >= self._start_time + self._duration_seconds:
            self._timer.stop()
        self.update()

    def _draw_current_frame(self, painter: QPainter, experiment: Experiment) -> None:
        progress = (
            min((monotonic() - self._start_time) / self._duration_seconds, 1) if self._duration_seconds else 1
        )
        frame_index = min(int(progress * len(self.frames)), len(self.frames) - 1)
        frame, frame_progress = self.frames[frame_index], progress * len(self.frames) - frame_index
        tumble_fraction = _TUMBLE_FRACTION if experiment.sets_dice_aside or len(self.frames) > 1 else 1
        tumble_progress = min(frame_progress / tumble_fraction, 1)
        slide_progress = (
            1 if frame_progress == 1 else max(frame_progress - tumble_fraction, 0) / (1 - _TUMBLE_FRACTION)
        )
        caption_height = min(max(self.height() // 5, 22), theme.scale_pixels(52))
        if not frame.faces:
            caption_height = self.height() - 12
        area = QRectF(self.rect()).adjusted(10, 8, -10, -caption_height - 6)
        if frame.faces:
            self._draw_dice(painter, experiment, frame, area, tumble_progress, slide_progress)
        caption = (
            frame.caption
            if tumble_progress == 1 or (frame.dice and frame_index < len(self.frames) - 1)
            else self.frames[frame_index - 1].caption
            if frame_index and not frame.dice  # an expression's caption names the throw in progress
            else ""
        )
        font = theme.create_font(bold=True)
        font.setPixelSize(max(min(round(caption_height * 0.62), theme.scale_pixels(44)), 1))
        painter.setPen(QColor("white"))
        draw_fitted_text(
            painter,
            QRect(12, round(area.bottom()), self.width() - 24, caption_height),
            ALIGN_CENTER,
            caption,
            font,
        )

    def _draw_dice(
        self,
        painter: QPainter,
        experiment: Experiment,
        frame: DiceFrame,
        area: QRectF,
        tumble_progress: float,
        slide_progress: float,
    ) -> None:
        dice_count = len(frame.faces)
        if experiment.sets_dice_aside:
            kept_area = QRectF(area)
            is_single_row = area.height() <= area.width() and dice_count <= 16
            max_height = area.width() * (0.125 if is_single_row else 0.4)
            # If the tray is wide enough for one row of rolled dice, both rows get the same height.
            height_fraction = 0.48 if area.width() > 0.35 * dice_count * area.height() else 0.3
            kept_area.setTop(area.bottom() - min(area.height() * height_fraction, max_height))
            painter.setBrush(QColor(0, 0, 0, 55))
            painter.drawRoundedRect(kept_area, 7, 7)
            rolled_placements = _layout_grid(dice_count, area.adjusted(0, 0, 0, -kept_area.height() - 3), 0.7)
            kept_placements = _layout_grid(dice_count, kept_area.adjusted(3, 1, -3, -1), 0.8)
            before, after = (
                _merge_placements(rolled_placements, kept_placements, kept_indices)
                for kept_indices in (frame.held_indices, frame.marked_indices)
            )
            eased_progress = slide_progress * slide_progress * (3 - 2 * slide_progress)
            placements = [
                start.interpolate_to(end, eased_progress) for start, end in zip(before, after, strict=True)
            ]
        else:
            placements = _layout_grid(dice_count, area, 0.68)
        has_highlight = bool(frame.marked_indices) and tumble_progress == 1 and not experiment.sets_dice_aside
        random = Random(hash(frame.faces))  # cosmetic: varies each die's tilt and direction
        dice, is_3d = frame.dice or experiment.dice, dice_count <= _MAX_3D_DICE
        for index, (face, placement) in enumerate(zip(frame.faces, placements, strict=True)):
            heading, tilt_degrees = random.uniform(0, 2 * pi), random.uniform(-9, 9)
            if len(self.frames) > 1 and frame.dice:  # so that a held die does not turn between frames
                tilt_degrees = 5 if index % 2 else -5
            if experiment.sets_dice_aside:
                tilt_degrees *= (index not in frame.held_indices) * (
                    1 - slide_progress * (index in frame.marked_indices)
                )
            painter.save()
            painter.translate(placement.x, placement.y)
            if has_highlight and index in frame.marked_indices:
                draw_highlight_ring(painter, placement.size, tilt_degrees)
            painter.setOpacity(0.7 if has_highlight and index not in frame.marked_indices else 1)
            remaining_fraction = 0 if index in frame.held_indices else 1 - tumble_progress
            if index in frame.dropped_indices and tumble_progress == 1:
                painter.setOpacity(_DROPPED_OPACITY)
            self._draw_die(
                painter, dice[index], face, placement.size, remaining_fraction, heading, tilt_degrees, is_3d
            )
            painter.restore()

    def _draw_die(
        self,
        painter: QPainter,
        die: Die,
        face: int,
        size: float,
        remaining_fraction: float,
        heading: float,
        tilt_degrees: float,
        is_3d: bool,
    ) -> None:
        """Draw one die. `remaining_fraction` of its tumble falls from 1 to 0."""
        amplitude = remaining_fraction * remaining_fraction
        bounce = abs(sin(remaining_fraction**0.8 * 2.5 * pi)) * amplitude
        painter.translate(QPointF(cos(heading), sin(heading) * 0.5) * (size * 0.4 * amplitude))
        painter.translate(0, -size * 0.28 * bounce)
        if (
            is_3d
            and die.side_count == 6
            and die.is_standard
            and face != BLANK_FACE
            and (remaining_fraction or tilt_degrees)
        ):
            painter.rotate(tilt_degrees + 70 * amplitude)
            rotation = QQuaternion.fromAxisAndAngle(
                QVector3D(-sin(heading), cos(heading), 0), (600 + 20 * tilt_degrees) * amplitude
            )
            draw_cube(painter, size, face, self.color, rotation, bounce)
        else:
            painter.rotate(tilt_degrees * is_3d + (320 if tilt_degrees > 0 else -320) * amplitude)
            displayed_face = (
                (face - 1 + int(amplitude * 14) * (1 + int(heading))) % die.side_count + 1
                if face
                else BLANK_FACE
            )
            draw_face_sprite(painter, size, displayed_face, die, self.color)


def _describe_faces(experiment: Experiment, frame: DiceFrame) -> str:
    return ", ".join(
        (gettext("{face} (dropped)") if index in frame.dropped_indices else "{face}").format(
            face=format_face((frame.dice or experiment.dice)[index], face)
        )
        for index, face in enumerate(frame.faces)
        if face != BLANK_FACE
    )


def _layout_grid(count: int, area: QRectF, fill_fraction: float) -> list[_Placement]:
    return _compute_placements(
        count, area.center().x(), area.center().y(), area.width(), area.height(), fill_fraction
    )


@lru_cache(maxsize=16)
def _compute_placements(
    count: int, center_x: float, center_y: float, width: float, height: float, fill_fraction: float
) -> list[_Placement]:
    """Return the largest square cells that fit in centered rows. A die spans `fill_fraction` of a cell."""

    def get_cell_size(row_count: int) -> float:
        return max(min(width / ceil(count / row_count), height / row_count), 1)

    # Fewer rows are easier to read, and worth slightly smaller dice.
    row_count = max(
        range(1, min(count, 20) + 1),
        key=lambda row_count: get_cell_size(row_count) * (1 + 0.3 / row_count**2),
    )
    column_count, cell_size = ceil(count / row_count), get_cell_size(row_count)
    row_count = ceil(count / column_count)
    placements = []
    for index in range(count):
        row, column = divmod(index, column_count)
        row_length = min(column_count, count - row * column_count)
        x = center_x + (column - (row_length - 1) / 2) * cell_size
        y = center_y + (row - (row_count - 1) / 2) * cell_size
        placements.append(_Placement(x, y, cell_size * (fill_fraction if count <= _MAX_3D_DICE else 0.82)))
    return placements


def _merge_placements(
    rolled_placements: list[_Placement], kept_placements: list[_Placement], kept_indices: frozenset[int]
) -> list[_Placement]:
    kept_iterator = iter(kept_placements)
    return [
        next(kept_iterator) if index in kept_indices else placement
        for index, placement in enumerate(rolled_placements)
    ]
