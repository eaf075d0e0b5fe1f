"""Colors, font sizes and the style sheet. `theme` is the active instance."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from dicelab.resource_paths import RESOURCE_DIRECTORY

TEXT_SCALES = (0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
BASE_FONT_SIZE = 14  # pixels, at scale 1


@dataclass(frozen=True)
class ThemeColors:
    """The palette. Observed values are always blue bars, and exact values are always orange points."""

    window: str
    card: str
    alternate_row: str  # the background of alternate rows
    line: str  # separators and grid lines
    border: str
    text: str
    muted: str
    accent: str  # observed values, links, selected bars
    on_accent: str
    selection: str  # the background of a selected row
    bar: str
    exact: str
    band: str  # the fill of a 95% range
    loaded: str
    success: str
    error: str
    tray: str = "#1f5c4a"  # the background of the dice tray


LIGHT_COLORS = ThemeColors(
    window="#f1f3f5", card="#ffffff", alternate_row="#f4f6f8", line="#dde1e6", border="#8d96a3",
    text="#161d27", muted="#505b6b", accent="#0b65b1", on_accent="#ffffff", selection="#dcebf8",
    bar="#5aa2da", exact="#b84a08", band="#fbe5d3", loaded="#7a3fb0", success="#17703f", error="#b81f2d",
)  # fmt: skip
DARK_COLORS = ThemeColors(
    window="#11151b", card="#1c222b", alternate_row="#232a35", line="#333c49", border="#6b7686",
    text="#eef1f5", muted="#aab4c2", accent="#7cbcf5", on_accent="#0c1622", selection="#26405a",
    bar="#3579b5", exact="#ffa05c", band="#45342a", loaded="#cfa3fa", success="#6fd69a", error="#ff9097",
    tray="#17493b",
)  # fmt: skip


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colors = LIGHT_COLORS
        self.scale = 1.0

    def scale_pixels(self, size: float) -> int:
        """Return `size` multiplied by the text scale."""
        return round(size * self.scale)

    def create_font(self, size: float = BASE_FONT_SIZE, *, bold: bool = False) -> QFont:
        font = QFont(QApplication.font())
        font.setPixelSize(max(self.scale_pixels(size), 1))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def create_pen(self, color: str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        return QPen(
            QColor(color), width * self.scale, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin
        )

    def apply_style(self, window: QWidget, colors: ThemeColors, scale: float) -> None:
        """Set the palette, and the style sheet of `window`, which its dialogs inherit.

        Setting the style sheet on the application takes six times as long.
        """
        if window.styleSheet() and (colors, scale) == (self.colors, self.scale):
            return
        _configure_application_style()
        self.colors, self.scale = colors, scale
        QApplication.setPalette(_create_palette(colors))
        sizes = {f"px{size}": f"{self.scale_pixels(size)}px" for size in range(1, 33)}
        template = Template((RESOURCE_DIRECTORY / "style.qss").read_text("utf-8"))
        window.setStyleSheet(
            template.substitute(asdict(colors), resources=RESOURCE_DIRECTORY.as_posix(), **sizes)
        )
        self.changed.emit()


def create_tint(color: str, opacity: float) -> QColor:
    tint = QColor(color)
    tint.setAlphaF(opacity)
    return tint


@cache
def _configure_application_style() -> None:
    QApplication.setStyle("Fusion")
    font = QApplication.font()
    if QFontDatabase.hasFamily("Inter"):
        font.setFamily("Inter")
    font.setFeature(QFont.Tag("tnum"), 1)  # tabular digits, so that changing numbers keep their width
    QApplication.setFont(font)


def _create_palette(colors: ThemeColors) -> QPalette:
    palette = QPalette(QColor(colors.card), QColor(colors.window))
    role = QPalette.ColorRole
    roles_by_color = {
        colors.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        colors.card: (role.Base, role.ToolTipBase),
        colors.alternate_row: (role.AlternateBase,),
        colors.muted: (role.PlaceholderText,),
        colors.accent: (role.Highlight, role.Link, role.LinkVisited, role.Accent),
    }
    for color, roles in roles_by_color.items():
        for color_role in roles:
            palette.setColor(color_role, QColor(color))
    palette.setColor(role.HighlightedText, QColor(colors.on_accent))
    for color_role in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, color_role, QColor(colors.border))
    return palette


theme = Theme()
