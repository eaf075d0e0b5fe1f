"""The names that the application gives to teams.

They are stored in English, so that files and hand-in lines are identical in every language, and are
translated for display only.
"""

import re

from dicelab.i18n import N_, gettext

# Translators: The default name of a team: “Team A”, “Team 3”.
TEAM_NAME_TEMPLATE = N_("Team {label}")
# Translators: The default name of a form response that has no name: “Student 3”.
STUDENT_NAME_TEMPLATE = N_("Student {label}")
UNNAMED_TEAM_NAME = N_("Team")
# Translators: The default name of a team whose rolls came from the clipboard.
PASTED_TEAM_NAME = N_("Pasted")
WOLF_TEAM_NAME = N_("Wolf’s dice")

_NAME_PATTERN = re.compile(r"(?P<stem>[^{]*?)(?: (?P<label>[A-Z]{1,2}|\d+))?(?P<suffix> \(\d+\))?")
_TEMPLATES = TEAM_NAME_TEMPLATE, STUDENT_NAME_TEMPLATE, UNNAMED_TEAM_NAME, PASTED_TEAM_NAME, WOLF_TEAM_NAME


def translate_team_name(name: str) -> str:
    """Return a default `name`, such as 'Team A' or 'Team A (2)', translated, and any other unchanged."""
    match = _NAME_PATTERN.fullmatch(name)
    if match and (template := match["stem"] + " {label}" * bool(match["label"])) in _TEMPLATES:
        return gettext(template).format(label=match["label"]) + (match["suffix"] or "")
    return name
