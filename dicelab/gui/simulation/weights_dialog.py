"""The dialog for the face weights of loaded dice."""

from fractions import Fraction

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QProgressBar,
    QSpinBox,
    QWidget,
)

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.gui.widgets.controls import (
    ALIGN_RIGHT,
    create_column,
    create_label,
    create_row,
    create_scroll_area,
)
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext, pgettext
from dicelab.presentation.dice_text import format_face, get_weight_presets
from dicelab.presentation.formatting import format_exact_probability
from dicelab.probability.dice_bias import Weights, get_fair_weights, parse_weights
from dicelab.probability.die import Die

_MAX_VISIBLE_FACES = 10  # more need scrolling
_BAR_STEP_COUNT = 1_000


def edit_weights(parent: QWidget, experiment: Experiment, weights: Weights) -> Weights | None:
    """Show the dialog. Return the new weights in lowest terms, or None if the user cancels."""
    dialog = WeightsDialog(parent, experiment.dice[0], weights or get_fair_weights(experiment.side_count))
    accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.weights if accepted else None


class _FaceRow:
    def __init__(self, die: Die, face_number: int, grid: QGridLayout) -> None:
        face = format_face(die, face_number)
        self.weight_field = QSpinBox(maximum=limits.MAX_WEIGHT_TOTAL)
        self.weight_field.setAccessibleName(gettext("Weight of face {face}").format(face=face))
        self.weight_field.setAlignment(ALIGN_RIGHT)
        self.bar = QProgressBar(maximum=_BAR_STEP_COUNT, textVisible=False)
        self.bar.setAccessibleName(gettext("Chance of face {face}").format(face=face))
        self.probability_label = create_label()
        self.probability_label.setAlignment(ALIGN_RIGHT)
        for column, widget in enumerate(
            (create_label(face, "strong"), self.weight_field, self.bar, self.probability_label)
        ):
            grid.addWidget(widget, face_number, column)


class WeightsDialog(QDialog):
    """The presets, the row for each face and the typed list all show the same `weights`."""

    def __init__(self, parent: QWidget, die: Die, weights: Weights) -> None:
        super().__init__(parent)
        side_count = die.side_count
        self.setWindowTitle(gettext("Loaded Dice"))
        self.weights: Weights | None = weights
        self._presets = [
            (pgettext("dice", "Fair"), get_fair_weights(side_count)),
            *get_weight_presets(die).items(),
        ]
        self.preset_control = SegmentedControl(gettext("Presets"), self._apply_preset)
        self.preset_control.set_options(self._presets, weights)
        for widget in self.preset_control.buttons:
            widget.setAutoDefault(False)
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(0, 0, 6, 0)
        for column, heading in (0, gettext("Face")), (1, gettext("Weight")), (2, gettext("Chance")):
            grid.addWidget(create_label(heading, "small"), 0, column)
        grid.setColumnStretch(2, 1)
        grid.setColumnMinimumWidth(3, theme.scale_pixels(130))
        grid.setRowStretch(side_count + 1, 1)
        self.face_rows = [_FaceRow(die, face, grid) for face in range(1, side_count + 1)]
        self.weights_field = QLineEdit()
        self.weights_field.setAccessibleName(gettext("All weights"))
        self.error_label = create_label("", "error", wrap=True)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self._build_layout(grid)
        for row in self.face_rows:
            row.weight_field.valueChanged.connect(self._apply_face_rows)
        self.weights_field.textEdited.connect(self._apply_typed_weights)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._apply_preset(weights)

    def _build_layout(self, grid: QGridLayout) -> None:
        intro = create_label(
            gettext(
                "A face with weight 3 comes up three times as often as one with weight 1. Only the "
                "simulation’s dice change, and it restarts."
            ),
            "muted",
            wrap=True,
        )
        scroll_area = create_scroll_area(grid)
        self.setLayout(
            create_column(
                intro,
                self.preset_control,
                create_row(create_label(gettext("All weights")), self.weights_field),
                (scroll_area, 1),
                self.error_label,
                self.buttons,
                spacing=10,
                margins=(16, 14, 16, 14),
            )
        )
        rows_height = (self.face_rows[0].weight_field.sizeHint().height() + 4) * min(
            len(self.face_rows), _MAX_VISIBLE_FACES
        )
        height = theme.scale_pixels(250) + rows_height
        self.resize(theme.scale_pixels(500), min(height, self.screen().availableSize().height() - 60))

    def _apply_preset(self, weights: Weights) -> None:
        self.weights_field.setText(", ".join(map(str, weights)))
        self.weights_field.setCursorPosition(0)
        self._apply_typed_weights(self.weights_field.text())

    def _apply_face_rows(self) -> None:
        self.weights_field.setText(", ".join(str(row.weight_field.value()) for row in self.face_rows))
        self.weights_field.setCursorPosition(0)
        self._parse_weights(self.weights_field.text())

    def _apply_typed_weights(self, text: str) -> None:
        self._parse_weights(text)
        for row, weight in zip(self.face_rows, self.weights or (), strict=False):
            with QSignalBlocker(row.weight_field):
                row.weight_field.setValue(weight)

    def _parse_weights(self, text: str) -> None:
        try:
            self.weights = parse_weights(text, len(self.face_rows))
            self.error_label.setText("")
        except InputError as error:
            self.weights = None
            self.error_label.setText(str(error))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(self.weights is not None)
        self.preset_control.set_options(self._presets, self.weights)
        weights = self.weights or (0,) * len(self.face_rows)
        total, max_weight = sum(weights), max(weights)
        for row, weight in zip(self.face_rows, weights, strict=True):
            row.bar.setValue(_BAR_STEP_COUNT * weight // max_weight if total else 0)
            row.probability_label.setText(format_exact_probability(Fraction(weight, total)) if total else "–")
