"""Translates argparse's own texts, for which Python ships no catalogs."""

import argparse

from dicelab.i18n import N_, gettext, ngettext

# The texts that this command line can produce. They must equal the strings in argparse.
ARGPARSE_MESSAGES = (
    # Translators: Keep the final space here, and each % field in the following messages.
    N_("usage: "),
    N_("%(heading)s:"),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("show program's version number and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("ignored explicit argument %r"),
    N_("not allowed with argument %s"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid choice: %(value)r, maybe you meant %(closest)r? (choose from %(choices)s)"),
)


def install_argparse_translations() -> None:
    """Replace the module's translation functions. It has no public hook, and reads only the environment."""
    vars(argparse).update(_=gettext, ngettext=ngettext)
