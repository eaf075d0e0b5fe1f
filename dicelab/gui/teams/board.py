"""The board of teams that replaces the dice in the tray while the whole class is shown."""

import html
from collections.abc import Sequence
from math import ceil
from typing import override

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from dicelab.gui.dice.painting import draw_tray_background
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.widgets.controls import ALIGN_CENTER, ALIGN_LEFT, ALIGN_RIGHT
from dicelab.gui.widgets.fitted_text import draw_fitted_text
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext, ngettext
from dicelab.lab.rolls import Team
from dicelab.presentation.formatting import format_progress

# Sizes in pixels, at text scale 1.
_MARGIN = 8
_HEADING_HEIGHT = 22
_MAX_TILE_HEIGHT = 72
_MIN_TEXT_HEIGHT = 13
_MIN_TWO_LINE_HEIGHT = 32
_MIN_NAMED_WIDTH = 56
_NAMED_ASPECT_RATIO = 3.6
_UNNAMED_ASPECT_RATIO = 1.4
_TILE_COLOR, _PROGRESS_COLOR, _FINISHED_COLOR = QColor("#123a2e"), QColor("#2c7d63"), QColor("#d9f2e4")


class TeamBoard(Panel):
    """Each pooled team is a tile that fills up to the goal. Small tiles omit the name, then the roll."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.setAccessibleName(gettext("Team board"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.heading = ""
        self.teams: Sequence[Team] = ()

    @property
    def _goal(self) -> int:
        return self.context.lab.settings.target_roll_count

    @override
    def refresh_view(self) -> None:
        self.teams, goal = self.context.selection.data_set.teams, self._goal
        template = ngettext(
            "Latest rolls · {finished} of {total} team finished",
            "Latest rolls · {finished} of {total} teams finished",
            len(self.teams),
        )
        self.heading = template.format(
            finished=format_count(sum(team.rolls.trial_count >= goal for team in self.teams)),
            total=format_count(len(self.teams)),
        )
        self.setAccessibleDescription(self.heading)
        self.update()

    def describe_team(self, team: Team) -> str:
        latest = _format_latest_outcome(team)
        template = (
            gettext("{team}: {count} of {goal}, latest {outcome}")
            if latest
            else gettext("{team}: {count} of {goal}")
        )
        count, goal = format_count(team.rolls.trial_count), format_count(self._goal)
        return template.format(team=team.display_name, count=count, goal=goal, outcome=latest)

    def get_tile_rects(self) -> list[QRect]:
        """Return the rectangle of each of `teams`, in the grid that allows the largest text."""
        margin, team_count = theme.scale_pixels(_MARGIN), max(len(self.teams), 1)
        area = self.rect().adjusted(_MARGIN, margin + theme.scale_pixels(_HEADING_HEIGHT), -_MARGIN, -_MARGIN)
        for aspect_ratio in _NAMED_ASPECT_RATIO, _UNNAMED_ASPECT_RATIO:
            column_count = max(
                range(1, team_count + 1),
                key=lambda count: min(
                    area.width() / count / aspect_ratio, area.height() / ceil(team_count / count)
                ),
            )
            width = area.width() / column_count
            height = min(
                area.height() / ceil(team_count / column_count), theme.scale_pixels(_MAX_TILE_HEIGHT)
            )
            gap = 3 if height > 24 else 1
            if _has_name_space(QRect(0, 0, int(width) - gap, int(height) - gap)):
                break
        return [
            QRect(
                area.x() + round(index % column_count * width),
                area.y() + round(index // column_count * height),
                max(int(width) - gap, 1),
                max(int(height) - gap, 1),
            )
            for index in range(len(self.teams))
        ]

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors.window))
            draw_tray_background(painter, self.rect())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.GlobalColor.white)
            heading_rect = QRect(
                _MARGIN,
                theme.scale_pixels(_MARGIN) // 2,
                self.width() - 2 * _MARGIN,
                theme.scale_pixels(_HEADING_HEIGHT),
            )
            if self.teams:
                draw_fitted_text(
                    painter, heading_rect, ALIGN_CENTER, self.heading, theme.create_font(bold=True)
                )
                self._draw_tiles(painter)
            else:
                font = theme.create_font(20, bold=True)
                draw_fitted_text(painter, self.rect(), ALIGN_CENTER, gettext("No teams yet"), font)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (
            team := self._find_team(event.position().toPoint())
        ):
            self.context.selection.select_team(team.id)

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (team := self._find_team(event.pos())):
            text = html.escape(self.describe_team(team))  # a tooltip renders markup
            QToolTip.showText(event.globalPos(), f"<nobr>{text}</nobr>", self)
            return True
        return super().event(event)

    def _find_team(self, position: QPoint) -> Team | None:
        tiles = zip(self.teams, self.get_tile_rects(), strict=True)
        return next((team for team, rect in tiles if rect.contains(position)), None)

    def _draw_tiles(self, painter: QPainter) -> None:
        rects, goal = self.get_tile_rects(), self._goal
        size = rects[0]
        has_names, has_text = _has_name_space(size), size.height() >= theme.scale_pixels(_MIN_TEXT_HEIGHT)
        font_size = min(
            max(min(size.height() / 2, size.width() / (7 if has_names else 1)) / theme.scale, 11), 26
        )
        name_size = max(min(font_size, 13), min(size.height() / 4, size.width() / 11) / theme.scale)
        name_font, roll_font = theme.create_font(name_size), theme.create_font(font_size, bold=True)
        name_metrics, roll_metrics = QFontMetrics(name_font), QFontMetrics(roll_font)
        for team, rect in zip(self.teams, rects, strict=True):
            count = team.rolls.trial_count
            painter.fillRect(rect, _FINISHED_COLOR if count >= goal else _TILE_COLOR)
            if 0 < count < goal:
                filled_width = max(rect.width() * count // goal, 1)
                painter.fillRect(rect.x(), rect.y(), filled_width, rect.height(), _PROGRESS_COLOR)
            if not has_text:
                continue
            painter.setPen(_TILE_COLOR if count >= goal else QColor(Qt.GlobalColor.white))
            latest = _format_latest_outcome(team)
            if has_names:
                rect = rect.adjusted(4, 0, -4, 0)
                roll_width = min(roll_metrics.horizontalAdvance(latest), rect.width() // 2)
                name_width = rect.width() - roll_width - 3
                name = name_metrics.elidedText(team.display_name, Qt.TextElideMode.ElideMiddle, name_width)
                painter.setFont(name_font)
                if rect.height() >= theme.scale_pixels(_MIN_TWO_LINE_HEIGHT):
                    progress = format_progress(count, goal)
                    name += "\n" + name_metrics.elidedText(progress, Qt.TextElideMode.ElideRight, name_width)
                painter.drawText(rect, ALIGN_LEFT, name)
                rect.setLeft(rect.right() - roll_width)
            draw_fitted_text(painter, rect, ALIGN_RIGHT if has_names else ALIGN_CENTER, latest, roll_font)


def _has_name_space(rect: QRect) -> bool:
    min_width, min_height = map(theme.scale_pixels, (_MIN_NAMED_WIDTH, _MIN_TEXT_HEIGHT))
    return rect.width() >= min_width and rect.height() >= min_height


def _format_latest_outcome(team: Team) -> str:
    """Return the last outcome of `team`, or '' if it has no rolls or only a tally."""
    return format_count(int(team.rolls.outcomes[-1])) if team.rolls and team.rolls.is_ordered else ""
