"""The user's display preferences, stored between runs."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from dicelab.gui.widgets.theme import DARK_COLORS, LIGHT_COLORS, TEXT_SCALES, theme

_MIN_WINDOW_WIDTH = 660  # pixels that the reflowed two columns need at text scale 1
_MAX_PRESENTER_TEXT_SCALE = 1.3  # its zoom already fits the two columns to the screen


class Preferences:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._settings = QSettings()
        self._zoom = 1.0
        self._max_text_scale = TEXT_SCALES[-1]

    @property
    def is_dark_theme(self) -> bool:
        return bool(self._settings.value("dark", False, bool))

    @property
    def animation_enabled(self) -> bool:
        return bool(self._settings.value("animate", True, bool))

    @property
    def text_scale(self) -> float:
        """The stored scale, limited to the largest that fits the window."""
        scale = self._settings.value("text_scale", 1.0, float)
        return min(scale if isinstance(scale, float) and scale in TEXT_SCALES else 1.0, self._max_text_scale)

    def toggle_dark_theme(self) -> None:
        self._settings.setValue("dark", not self.is_dark_theme)
        self._apply_theme()

    def toggle_animation(self) -> None:
        self._settings.setValue("animate", not self.animation_enabled)

    def step_text_scale(self, step: int) -> bool:
        """Move `step` positions in `TEXT_SCALES`. Return False if that scale does not exist or fit."""
        scales = [scale for scale in TEXT_SCALES if scale <= self._max_text_scale]
        index = scales.index(self.text_scale) + step
        if not 0 <= index < len(scales):
            return False
        self._settings.setValue("text_scale", scales[index])
        self._apply_theme()
        return True

    def fit_to_width(self, width: int, zoom: float = 1.0) -> None:
        """Limit the text scale to what fits `width`. Presenter mode's `zoom` multiplies that scale."""
        self._zoom = zoom
        limit = max(width / _MIN_WINDOW_WIDTH, 1) if zoom == 1 else _MAX_PRESENTER_TEXT_SCALE
        self._max_text_scale = max(scale for scale in TEXT_SCALES if scale <= limit)
        self._apply_theme()

    def _apply_theme(self) -> None:
        colors = DARK_COLORS if self.is_dark_theme else LIGHT_COLORS
        theme.apply_style(self._window, colors, self.text_scale * self._zoom)
