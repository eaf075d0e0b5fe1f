"""The text of "Try first, then check". No diagnosis contains the team's value."""

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import N_, gettext
from dicelab.lab.self_check import Diagnosis, Quantities, Quantity
from dicelab.presentation.formatting import format_number
from dicelab.presentation.table_spec import TableSpec

HIDDEN_VALUE_TEXT = "?"

_QUANTITY_NAMES = frozendict(
    {
        Quantity.MEAN: N_("Mean"),
        Quantity.DEVIATION_SUM: N_("Sum of deviations"),
        Quantity.VARIANCE: N_("Variance (N − 1)"),
    }
)
_GIVE_UP_LABELS = frozendict(
    {
        Quantity.MEAN: N_("Give up: show the mean"),
        Quantity.DEVIATION_SUM: N_("Give up: show the sum of deviations"),
        Quantity.VARIANCE: N_("Give up: show the variance"),
    }
)
_DIAGNOSES = frozendict(
    {
        Diagnosis.CORRECT: N_("Correct."),
        Diagnosis.ROUNDING_REMAINDER: N_("Correct for a rounded mean. Without rounding, the sum is 0."),
        Diagnosis.DIVIDED_BY_N: N_("You divided by N. Divide the sum of squares by N − 1."),
        Diagnosis.DIVIDED_BY_N_MINUS_ONE: N_("You divided by N − 1. For the mean, divide by N."),
        Diagnosis.NOT_DIVIDED: N_("That is the sum. You still need to divide it."),
        Diagnosis.STANDARD_DEVIATION: N_("That is the standard deviation. The variance is its square."),
        Diagnosis.DEVIATIONS_FROM_EXACT_MEAN: N_(
            "You took the deviations from {exact_mean}. Take them from your own mean."
        ),
        Diagnosis.SIGNS_DROPPED: N_("Keep the signs: a result below the mean has a negative deviation."),
        Diagnosis.SQUARED_DEVIATIONS: N_("That is the sum of squares. Add the deviations themselves."),
        Diagnosis.EXACT_VALUE: N_("That is the value for ideal dice. Calculate it from your own results."),
        Diagnosis.TOO_FEW_DIGITS: N_("Close. Give more decimal places."),
        Diagnosis.INCORRECT: N_("Not yet. Check your calculation and try again."),
    }
)


def get_quantity_name(quantity: Quantity) -> str:
    return gettext(_QUANTITY_NAMES[quantity])


def get_give_up_label(quantity: Quantity) -> str:
    return gettext(_GIVE_UP_LABELS[quantity])


def describe_diagnosis(diagnosis: Diagnosis, experiment: Experiment) -> str:
    return gettext(_DIAGNOSES[diagnosis]).format(exact_mean=format_number(experiment.get_distribution().mean))


def mask_value[T](value: T, quantity: Quantity, hidden: Quantities) -> T | str:
    """Return `value`, or `HIDDEN_VALUE_TEXT` if it would reveal a `quantity` that is in `hidden`."""
    return HIDDEN_VALUE_TEXT if quantity in hidden else value


def mask_deviation_table(table: TableSpec, hidden: Quantities) -> TableSpec:
    """Mask the deviations until the mean and their sum are revealed, and the squares until all is."""
    is_masked = {"deviation": hidden - {Quantity.VARIANCE}, "squared": hidden}
    return table.mask_columns([key for key in is_masked if is_masked[key]], HIDDEN_VALUE_TEXT)
