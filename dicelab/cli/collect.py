"""The `--collect` option, which opens the window and collects rolls from phones."""

import os
from pathlib import Path

from dicelab.errors import InputError
from dicelab.gui.shell.startup import run_application
from dicelab.i18n import gettext
from dicelab.server.addresses import Address, parse_address


def run_collect(arguments: list[str], language_tag: str | None) -> int:
    paths, address = parse_collect_arguments(arguments)
    return run_application(paths, language_tag=language_tag, collect_address=address)


def parse_collect_arguments(arguments: list[str]) -> tuple[list[Path], Address]:
    """Parse `[FILE ...] --collect [HOST:PORT]`. A file may also follow the option."""
    paths, address, follows_option = [], Address(), False
    for argument in arguments:
        name, _, value = argument.partition("=")
        if name == "--collect":
            address = parse_address(value)
        elif os.path.exists(argument):  # noqa: PTH110 (never raises)
            paths.append(Path(argument))
        elif follows_option:
            address = parse_address(argument)
        else:
            raise InputError(gettext("There is no file “{path}”.").format(path=argument))
        follows_option = argument == "--collect"
    return paths, address
