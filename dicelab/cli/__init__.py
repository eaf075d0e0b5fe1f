"""The command line. Each command is the `run_command` of the module with its name, imported on demand."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from dicelab import process_tuning
from dicelab.cli.commands import COMMANDS
from dicelab.cli.language import apply_language_option
from dicelab.errors import InputError
lazy from dicelab.cli.argparse_messages import install_argparse_translations
lazy from dicelab.cli.arguments import parse_arguments
lazy from dicelab.cli.collect import run_collect

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    process_tuning.limit_blas_threads()
    process_tuning.raise_integer_digit_limit()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    argument_list = list(sys.argv[1:] if arguments is None else arguments)
    try:
        language_tag = apply_language_option(argument_list)
        if any(argument.partition("=")[0] == "--collect" for argument in argument_list):
            return run_collect(argument_list, language_tag)
    except InputError as error:
        return _report_input_error(error)
    if all(argument not in COMMANDS and os.path.exists(argument) for argument in argument_list):  # noqa: PTH110 (never raises)
        from dicelab.gui.shell.startup import run_application

        return run_application([Path(argument) for argument in argument_list], language_tag=language_tag)
    process_tuning.reduce_garbage_collections()
    try:
        with process_tuning.defer_imports():
            return _dispatch_command(argument_list)
    except BrokenPipeError:  # the reader, such as `head`, has closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _report_input_error(error: InputError) -> int:
    print(f"dicelab: {error}", file=sys.stderr)
    return EXIT_BAD_INPUT


def _dispatch_command(argument_list: list[str]) -> int:
    try:
        install_argparse_translations()
        options = parse_arguments(argument_list)
        import_module(f"{__name__}.{options.command}").run_command(options)
    except InputError as error:
        return _report_input_error(error)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    finally:
        print(end="", flush=True)  # so that a closed pipe raises here, and not while Python exits
    return 0
