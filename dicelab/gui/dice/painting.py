"""Draws one die: a shaded cube with pips, or a polygon with a numeral."""

from cmath import phase
from functools import cache, lru_cache
from math import cos, degrees, pi, sin

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QQuaternion,
    QTransform,
    QVector3D,
)

from dicelab.gui.widgets.text_drawing import SMOOTH_RENDER_HINTS
from dicelab.gui.widgets.theme import theme
from dicelab.presentation.dice_text import format_face
from dicelab.probability.die import Die

DEFAULT_DIE_COLOR = "#fffdf6"
BLANK_FACE = 0  # a face that is not known

_PIP_POSITIONS = {
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}
# The faces to the right of and below each front face. Opposite faces add up to seven.
_ADJACENT_FACES = {BLANK_FACE: (0, 0), 1: (2, 3), 2: (3, 1), 3: (1, 2), 4: (2, 1), 5: (1, 3), 6: (3, 2)}
_VERTEX_COUNTS = {2: 24, 3: 3, 4: 3, 8: 4, 10: 5, 12: 5, 20: 6}
_REST_ORIENTATION = QQuaternion.fromAxisAndAngle(QVector3D(1, -0.35, 0), 10)  # tilted, to look 3D
_UNIT_VECTORS = QVector3D(1, 0, 0), QVector3D(0, 1, 0), QVector3D(0, 0, 1)
_FACE_RECT = QRectF(-0.92, -0.92, 1.84, 1.84)
_HIGHLIGHT_COLOR = "#ffd45e"
_COIN_COLOR = "#f0cd6a"
_SHADE_LEVELS = 12
_CORNER_RADIUS = 0.3
_SHADOW_COLOR = QColor(0, 0, 0, 60)
_MIN_SIZE_WITH_SHADOW = 64  # pixels
_SPRITE_SCALE = 1.4


def draw_cube(
    painter: QPainter, size: float, face: int, color: str, rotation: QQuaternion, elevation: float = 0
) -> None:
    """Draw a cube at the origin, `elevation` above its shadow. Without `rotation`, `face` is in front."""
    pixel_size = 16 * int(size * painter.device().devicePixelRatioF() / 16 + 1.5)
    orientation = rotation * _REST_ORIENTATION
    axes = [orientation.rotatedVector(unit) for unit in _UNIT_VECTORS]
    outline, saved_transform = _create_silhouette(axes), painter.transform()
    origin = QTransform.fromScale(size / 2, size / 2) * saved_transform
    painter.setTransform(origin)
    if size > _MIN_SIZE_WITH_SHADOW:
        painter.fillPath(outline.translated(0.08 + 0.2 * elevation, 0.13 + 0.5 * elevation), _SHADOW_COLOR)
    painter.fillPath(outline, _get_body_brush(color))
    for index, side_face in enumerate((*_ADJACENT_FACES[face], face)):
        is_back_facing = axes[index].z() < 0
        normal = -axes[index] if is_back_facing else axes[index]
        u_axis = axes[index - 2]
        v_axis = axes[index - 1]
        if normal.z() > 0.22:
            face_transform = QTransform(
                u_axis.x(), u_axis.y(), v_axis.x(), v_axis.y(), 0.97 * normal.x(), 0.97 * normal.y()
            )
            painter.setTransform(face_transform * origin)
            brightness = 1.1 * normal.z() - 0.55 * normal.y() - 0.2 * normal.x()
            shade = round(min(max(1 - brightness, 0), 1) * _SHADE_LEVELS) / _SHADE_LEVELS
            pixmap = _get_face_pixmap(
                pixel_size, 7 - side_face if is_back_facing else side_face, color, shade
            )
            painter.drawPixmap(_FACE_RECT, pixmap, QRectF(0, 0, pixel_size, pixel_size))
    painter.setTransform(saved_transform)


def draw_face_sprite(painter: QPainter, size: float, face: int, die: Die, color: str) -> None:
    """Draw face number `face` of `die`, which may be a coin or have custom faces."""
    if die.is_standard or face == BLANK_FACE:
        draw_die_sprite(painter, size, face, die.side_count, color)
    else:
        color = _COIN_COLOR if die.is_coin and color == DEFAULT_DIE_COLOR else color
        draw_die_sprite(painter, size, BLANK_FACE, die.side_count, color, format_face(die, face))


def draw_die_sprite(
    painter: QPainter, size: float, face: int, side_count: int, color: str, label: str = "?"
) -> None:
    """Draw a die at the painter's origin, from a cached pixmap. `BLANK_FACE` shows `label`."""
    pixel_size = 8 * (int(size * painter.device().devicePixelRatioF() * _SPRITE_SCALE) // 8 + 1)
    sprite, extent = _get_sprite(pixel_size, face, side_count, color, label), size * _SPRITE_SCALE / 2
    painter.drawPixmap(QRectF(-extent, -extent, 2 * extent, 2 * extent), sprite, QRectF(sprite.rect()))


def draw_tray_background(painter: QPainter, rect: QRect | QRectF) -> None:
    """Fill `rect` with the rounded tray. This leaves `painter` antialiased and without a pen."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colors.tray))
    painter.drawRoundedRect(rect, 10, 10)


def draw_highlight_ring(painter: QPainter, size: float, tilt_degrees: float = 0) -> None:
    """Draw the ring around a die that determines the outcome, at the painter's origin."""
    painter.save()
    painter.rotate(tilt_degrees)
    painter.setPen(QPen(QColor(_HIGHLIGHT_COLOR), max(size * 0.06, 1.5)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(
        QRectF(-size * 0.66, -size * 0.66, size * 1.32, size * 1.32), size * 0.3, size * 0.3
    )
    painter.restore()


@lru_cache(maxsize=1280)
def _get_sprite(pixel_size: int, face: int, side_count: int, color: str, label: str) -> QPixmap:
    sprite = _create_transparent_pixmap(pixel_size)
    size = pixel_size / _SPRITE_SCALE
    with QPainter(sprite) as painter:
        painter.setRenderHints(SMOOTH_RENDER_HINTS)
        painter.translate(pixel_size / 2, pixel_size / 2)
        if side_count == 6:
            draw_cube(painter, size, face, color, QQuaternion())
        else:
            _draw_polygon(painter, size, side_count, color)
        if side_count != 6 or face == BLANK_FACE:
            _draw_numeral(painter, size, str(face or label), side_count, color)
    return sprite


def _draw_polygon(painter: QPainter, size: float, side_count: int, color: str) -> None:
    """Draw a polygon in `color` inside a shaded border."""
    vertex_count = _VERTEX_COUNTS.get(side_count, 5 if side_count < 12 else 8)
    angles = [2 * pi * (corner + (vertex_count == 8) / 2) / vertex_count for corner in range(vertex_count)]
    extent = {3: 1.1, 4: 1.05}.get(vertex_count, 0.98)
    painter.save()
    painter.scale(size / 2, size / 2)
    for brush, radius, y_offset in (_get_body_brush(color), extent, 0), (QBrush(color), 0.82 * extent, -0.04):
        painter.setPen(QPen(brush, 0.3, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(brush)
        painter.drawPolygon(
            [QPointF(radius * sin(angle), y_offset - radius * cos(angle)) for angle in angles]
        )
    painter.restore()


def _draw_numeral(painter: QPainter, size: float, text: str, side_count: int, color: str) -> None:
    font = theme.create_font(bold=True)
    max_width = 0.8 if _VERTEX_COUNTS.get(side_count) == 3 else 1.26
    font.setPixelSize(max(round(size * min(max_width / len(text), 0.54)), 1))
    font.setUnderline(side_count > 8 and text in ("6", "9"))
    painter.setFont(font)
    painter.setPen(_get_pip_color(color))
    painter.drawText(QRectF(-size, -size * 1.02, 2 * size, 2 * size), Qt.AlignmentFlag.AlignCenter, text)


def _create_silhouette(axes: list[QVector3D]) -> QPainterPath:
    """Return the hexagonal projection of a smaller cube along `axes`, dilated by `_CORNER_RADIUS`."""
    projected_edges = (complex(axis.x(), axis.y()) * 2 * (1 - _CORNER_RADIUS) for axis in axes)
    edges = sorted((edge if 0 <= phase(edge) < pi else -edge for edge in projected_edges), key=phase)
    headings = [degrees(phase(edge)) + offset for offset in (0, 180) for edge in edges]
    corner, previous_heading = -sum(edges) / 2 - _CORNER_RADIUS * (1 + 1j), headings[-1] - 360
    path, diameter = QPainterPath(), 2 * _CORNER_RADIUS
    path.arcMoveTo(corner.real, corner.imag, diameter, diameter, 90 - previous_heading)
    for edge, heading in zip([*edges, *(-edge for edge in edges)], headings, strict=True):
        path.arcTo(
            corner.real, corner.imag, diameter, diameter, 90 - previous_heading, previous_heading - heading
        )
        corner, previous_heading = corner + edge, heading
    return path


def _apply_shade(color: str, shade: float) -> QColor:
    """Darken `color`, blue more than red, so that ivory does not become gray."""
    red, green, blue = QColor(color).redF(), QColor(color).greenF(), QColor(color).blueF()
    return QColor.fromRgbF(red * (1 - 0.24 * shade), green * (1 - 0.27 * shade), blue * (1 - 0.34 * shade))


@cache
def _get_body_brush(color: str) -> QBrush:
    """Return the gradient for the rounded edges, lit from the upper left."""
    gradient = QLinearGradient(-0.5, -1.1, 0.4, 1.15)
    gradient.setStops(
        [(0, _apply_shade(color, 0.08)), (0.7, _apply_shade(color, 0.35)), (1, _apply_shade(color, 0.95))]
    )
    return QBrush(gradient)


@lru_cache(maxsize=512)
def _get_face_pixmap(pixel_size: int, face: int, color: str, shade: float) -> QPixmap:
    """Render one face of a cube. Transforming a pixmap is several times faster than filling paths."""
    pixmap = _create_transparent_pixmap(pixel_size)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixel_size / _FACE_RECT.width(), pixel_size / _FACE_RECT.height())
        painter.translate(-_FACE_RECT.topLeft())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_apply_shade(color, shade))
        painter.drawRoundedRect(_FACE_RECT.adjusted(0.05, 0.05, -0.05, -0.05), 0.34, 0.34)
        painter.setBrush(_get_pip_color(color))
        for x, y in _PIP_POSITIONS.get(face, ()):
            painter.drawEllipse(QPointF(0.47 * x, 0.47 * y), 0.17, 0.17)
    return pixmap


def _create_transparent_pixmap(pixel_size: int) -> QPixmap:
    pixmap = QPixmap(pixel_size, pixel_size)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@cache
def _get_pip_color(color: str) -> QColor:
    body_color = QColor(color)
    return QColor(
        "#161d27"
        if 0.3 * body_color.red() + 0.6 * body_color.green() + 0.1 * body_color.blue() > 140
        else "#ffffff"
    )
