"""Command-line options and their parsing."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import Any, NoReturn

from dicelab import __version__, limits
from dicelab.cli.commands import COMMANDS
from dicelab.errors import InputError
from dicelab.experiments import EXPERIMENT_TYPES, create_experiment
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.simulation import SimulationConfig
from dicelab.i18n import gettext
from dicelab.i18n.language import get_language_codes
from dicelab.number_parsing import parse_fraction, parse_integer
from dicelab.probability.dice_bias import NO_BIAS, DiceBias, parse_weights
from dicelab.statistics.event import parse_event
from dicelab.statistics.power import DEFAULT_TARGET_POWER
from dicelab.statistics.sampling import CONFIDENCE_PERCENT_RANGE, DEFAULT_SAMPLE_SIZE, SAMPLE_SIZE_RANGE

_LAYOUTS = ("results", "dice", "teams", "tally")
_THREAD_COUNT_RANGE = range(1, 65)


class _RaisingParser(ArgumentParser):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._negative_number_matcher = re.compile(r"-[^-]")  # `-d6` is a value; `-h` is matched earlier

    def error(self, message: str) -> NoReturn:
        raise InputError(gettext("{error}\nSee “{program} --help”.").format(error=message, program=self.prog))


def parse_arguments(arguments: list[str]) -> Namespace:
    if arguments[0] not in COMMANDS and not any(argument.startswith("-") for argument in arguments):
        missing_path = next(filterfalse(os.path.exists, arguments), arguments[0])
        message = gettext("There is no file “{path}”. The commands are {commands}.")
        raise InputError(message.format(path=missing_path, commands=", ".join(COMMANDS)))
    return _build_parser().parse_args(arguments)


def parse_experiment(
    text: str, dice_count: int | None = None, side_count: int | None = None, strategy: str | None = None
) -> Experiment:
    """Return the experiment that `text` names or, as a dice expression, defines."""
    if re.fullmatch(r"(?i)(?!(coins?|[dw]f.*)(-.*)?$)[a-z_][a-z_-]*", text):
        return create_experiment(text, dice_count, 6 if side_count is None else side_count, strategy or "")
    experiment = ExpressionExperiment.from_text(text)
    if (dice_count, side_count, strategy) != (None, None, None):
        raise InputError(
            gettext("An expression names its own dice: leave out --dice, --sides and --strategy.")
        )
    return experiment


def get_event(options: Namespace, experiment: Experiment) -> frozenset[int]:
    """Return the outcomes of `--event`, or none if it is absent."""
    if options.event is None:
        return frozenset()
    if not (event := parse_event(options.event, experiment.support)):
        raise InputError(gettext("--event is empty. Give results such as 7, 5-9 or even."))
    return event


def get_experiment_and_bias(options: Namespace) -> tuple[Experiment, DiceBias]:
    """Return the experiment and dice that `options` describe."""
    experiment = parse_experiment(options.experiment, options.dice, options.sides, options.strategy)
    bias = NO_BIAS
    if options.weights is not None:
        if len(experiment.die_kinds) > 1:
            raise InputError(gettext("Only dice that are all alike can be loaded."))
        bias = DiceBias(parse_weights(options.weights, experiment.side_count))
    SimulationConfig(experiment, 0, bias)  # validates the bias for this experiment
    return experiment, bias


def _build_parser() -> ArgumentParser:
    usage_indent = " " * len(gettext("usage: "))
    parser = _RaisingParser(
        "dicelab",
        usage=f"dicelab [FILE ...] [--collect [HOST:PORT]]\n{usage_indent}dicelab COMMAND ...",
        description=gettext(
            "Learn probability with dice.\n"
            "Without a command, opens the window, with any lab files or roll files that are named."
        ),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Dice Lab {__version__}")
    parser.add_argument(  # only for the help: `main` handles it
        "--collect",
        nargs="?",
        metavar="HOST:PORT",
        help=gettext("collect rolls from phones, and print the join URL"),
    )
    parser.add_argument(  # only for the help, as above
        "--language",
        choices=get_language_codes(),
        help=gettext("the language of the window or of any command (default: the system’s)"),
    )
    commands = parser.add_subparsers(
        title=gettext("commands"), dest="command", metavar="COMMAND", required=True, prog="dicelab"
    )

    def add_command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    _add_experiment_arguments(
        add_command("exact", gettext("Print the exact chance of every result.")), "experiment"
    )
    _add_simulate_arguments(
        add_command("simulate", gettext("Roll simulated dice and print their statistics."))
    )
    _add_analyze_arguments(
        add_command("analyze", gettext("Print the statistics of the real rolls in files."))
    )
    _add_compare_arguments(add_command("compare", gettext("Print how often one experiment beats another.")))
    _add_sample_arguments(add_command("sample", gettext("Draw many samples and print how they vary.")))
    _add_power_arguments(add_command("power", gettext("Print how many rolls would catch loaded dice.")))
    _add_worksheet_arguments(
        add_command("worksheet", gettext("Write a worksheet or its answer key as a PDF."))
    )
    return parser


def _add_setup_arguments(parser: ArgumentParser, name: str, *, requires_weights: bool = False) -> None:
    experiment_types = EXPERIMENT_TYPES.values()
    defaults = ", ".join(
        f"{experiment_type.key} {experiment_type.default_dice_count}" for experiment_type in experiment_types
    )
    strategies = "; ".join(
        f"{experiment_type.key}: {', '.join(experiment_type.strategies)}"
        for experiment_type in experiment_types
        if experiment_type.strategies
    )
    add = parser.add_argument
    add(name, metavar="EXPERIMENT", help=_format_experiment_help())
    add(
        "--dice",
        type=_parse_integer_argument,
        metavar="N",
        help=_format_limits(limits.DICE_COUNT_RANGE, defaults),
    )
    add(
        "--sides",
        type=_parse_integer_argument,
        metavar="S",
        help=_format_limits(limits.SIDE_COUNT_RANGE, "6"),
    )
    add(
        "--weights",
        metavar="W,W,...",
        required=requires_weights,
        # Translators: Keep the example and “tenzi-game” unchanged.
        help=gettext("loaded dice, such as 1,1,1,1,1,3; not for tenzi-game or unlike dice"),
    )
    add("--strategy", help=gettext("for {choices} (default: the first)").format(choices=strategies))


def _add_experiment_arguments(parser: ArgumentParser, name: str, *, is_for_power: bool = False) -> None:
    _add_setup_arguments(parser, name, requires_weights=is_for_power)
    if not is_for_power:
        parser.add_argument(
            "--event", help=gettext("also count these results, such as 7, 5-9, 2,12, 10+, -2..2 or even")
        )
    _add_json_argument(parser)


def _add_compare_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help=_format_experiment_help())
    parser.add_argument("second", metavar="B", help=gettext("a second experiment, rolled independently"))
    _add_json_argument(parser)


def _add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=gettext("print JSON instead of a table"))


def _format_experiment_help() -> str:
    return gettext('{names}, or a dice expression such as "abs(d6 - d6)"').format(
        names=", ".join(EXPERIMENT_TYPES)
    )


def _add_simulate_arguments(parser: ArgumentParser) -> None:
    _add_experiment_arguments(parser, "experiment")
    add = parser.add_argument
    add(
        "--trials",
        type=_parse_integer_argument,
        required=True,
        metavar="N",
        help=gettext("how many, such as 36, 1,000,000 or 1e9"),
    )
    _add_seed_argument(parser)
    add(
        "--threads",
        type=partial(_parse_bounded_integer, _THREAD_COUNT_RANGE),
        metavar="N",
        help=gettext("changes only the speed (default: one for each core)"),
    )


def _add_seed_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=_parse_integer_argument,
        metavar="S",
        help=gettext("the same seed gives the same trials (default: a fresh one)"),
    )


def _add_sample_arguments(parser: ArgumentParser) -> None:
    _add_experiment_arguments(parser, "experiment")
    add = partial(parser.add_argument, type=_parse_integer_argument)
    add(
        "--size",
        default=DEFAULT_SAMPLE_SIZE,
        metavar="N",
        help=_format_limits(SAMPLE_SIZE_RANGE, str(DEFAULT_SAMPLE_SIZE)),
    )
    add("--samples", required=True, metavar="M", help=gettext("how many, such as 36, 1,000,000 or 1e9"))
    add(
        "--confidence",
        type=partial(_parse_bounded_integer, CONFIDENCE_PERCENT_RANGE),
        metavar="PERCENT",
        help=gettext("use Student’s t intervals at this level, from 80 to 99"),
    )
    _add_seed_argument(parser)


def _add_power_arguments(parser: ArgumentParser) -> None:
    _add_experiment_arguments(parser, "experiment", is_for_power=True)
    parser.add_argument(
        "--power",
        type=_parse_probability,
        default=DEFAULT_TARGET_POWER,
        metavar="P",
        help=gettext("the chance of catching the dice (default: {default})").format(
            default=DEFAULT_TARGET_POWER
        ),
    )
    parser.add_argument(
        "--teams",
        type=partial(_parse_bounded_integer, range(1, limits.MAX_TEAMS + 1)),
        default=1,
        metavar="T",
        help=gettext("the number of teams that the verdict allows for (default: 1)"),
    )


def _add_worksheet_arguments(parser: ArgumentParser) -> None:
    _add_setup_arguments(parser, "experiment")
    add = parser.add_argument
    add("--output", type=Path, required=True, metavar="OUT.pdf", help=gettext("the file to write"))
    add("--answers", action="store_true", help=gettext("write the answer key instead"))
    add(
        "--trials",
        type=partial(_parse_bounded_integer, limits.WORKSHEET_TRIAL_COUNT_RANGE),
        default=DEFAULT_SAMPLE_SIZE,
        metavar="N",
        help=_format_limits(limits.WORKSHEET_TRIAL_COUNT_RANGE, str(DEFAULT_SAMPLE_SIZE)),
    )


def _add_analyze_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help=gettext("lab files or roll files"))
    _add_experiment_arguments(parser, "--experiment")
    add("--layout", choices=_LAYOUTS, help=gettext("how to read a file that could be read in several ways"))
    add(
        "--columns",
        type=lambda text: [selector.strip() for selector in text.split(",")],
        metavar="C,C...",
        help=gettext("the columns that hold rolls or counts, by heading or by number from 1"),
    )
    add("--report", type=Path, metavar="OUT.pdf", help=gettext("also write a report"))


def _format_limits(valid_range: range, default: str) -> str:
    message = gettext("from {first} to {last} (default: {default})")
    return message.format(first=valid_range[0], last=valid_range[-1], default=default)


def _parse_integer_argument(text: str) -> int:
    try:
        return parse_integer(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None


def _parse_bounded_integer(valid_range: range, text: str) -> int:
    number = _parse_integer_argument(text)
    if number not in valid_range:
        message = gettext("it must be from {first} to {last}, not {count}.")
        raise ArgumentTypeError(message.format(first=valid_range[0], last=valid_range[-1], count=number))
    return number


def _parse_probability(text: str) -> float:
    probability = parse_fraction(text)
    if probability is None or not 0 < probability < 1:
        # Translators: Follows “argument --power:”. Keep the decimal point.
        message = gettext("it must be between 0 and 1, such as 0.8, not {text}.")
        raise ArgumentTypeError(message.format(text=text[:30]))
    return float(probability)
