"""Every string of the page. The HTML template and the scripts refer to them by key."""

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import get_language, gettext, pgettext


def get_page_messages() -> dict[str, str]:
    return {
        "language": get_language().tag,
        "needs_script": gettext("This page needs JavaScript."),
        "join_title": gettext("Join the class"),
        "join_advice": gettext("Use one phone for each team."),
        "join_code": gettext("Join code"),
        "team_name": gettext("Team name"),
        "join": gettext("Join"),
        "unreachable": gettext("The teacher’s computer does not answer. Check the Wi-Fi, and try again."),
        "saved": gettext("Saved"),
        "saving": gettext("Saving…"),
        "offline": gettext("Offline"),
        "pending": gettext("not saved yet"),
        "offline_advice": gettext(
            "The teacher’s computer does not answer: collecting may have stopped, or the Wi-Fi may be down. "
            "Unsent rolls are kept on this phone, and sent if the connection returns."
        ),
        "no_storage": gettext("This browser does not allow storage. Keep this page open."),
        "unsent": gettext("Not sent: {rolls}"),
        "join_again": gettext("Join as a new team"),
        "progress": gettext("{count} of {goal}"),
        "progress_name": gettext("Progress to the goal"),
        # Translators: The team has the requested number of rolls.
        "goal_reached": gettext("Goal reached"),
        "entry_mode": gettext("What to enter"),
        "outcome_mode": gettext("Result"),
        "face_mode": gettext("Each die"),
        "outcome_field": gettext("Type a result"),
        "face_field": gettext("Type each die"),
        # Translators: The keypad of the phone page.
        "keypad": gettext("Keys"),
        "enter": pgettext("key", "Enter"),
        "backspace": pgettext("key", "Backspace"),
        "minus": pgettext("key", "Minus"),
        "undo": gettext("Undo"),
        "delete": gettext("Delete"),
        "cancel": gettext("Cancel"),
        "dismiss": gettext("Dismiss"),
        "labeled_value": gettext("{name}: {value}"),
        "rejected": gettext("{text} was not recorded. {reason}"),
        "histogram": gettext("Histogram"),
        "statistics": gettext("Statistics"),
        "deviations": gettext("Deviations"),
        "correction_advice": gettext("Select a result to correct it."),
        "self_check": gettext("Try first, then check"),
        "check": pgettext("verb", "Check"),
        "report": gettext("Notebook page (PDF)"),
        "report_busy": gettext("Making the report…"),
    }


def get_trial_messages(experiment: Experiment) -> dict[str, str]:
    """Return the strings that call a trial a roll or a game."""
    return experiment.select_by_unit(
        roll={
            "prompt": gettext("Enter your first roll"),
            "latest": gettext("Latest rolls"),
            "trial": gettext("Roll {number}: {outcome}"),
            "correcting": gettext("Correct roll {number}, which was {outcome}"),
            "deleted": gettext("Took back roll {number}, which was {outcome}."),
        },
        game={
            "prompt": gettext("How many rolls did it take?"),
            "latest": gettext("Latest games"),
            "trial": gettext("Game {number}: {outcome}"),
            "correcting": gettext("Correct game {number}, which was {outcome}"),
            "deleted": gettext("Took back game {number}, which was {outcome}."),
        },
    )
