"""The fixed files of the page. No part of a request is ever used as a file path."""

import html
import json
from functools import cache
from string import Template

from dicelab.limits import MAX_NAME_LENGTH
from dicelab.resource_paths import RESOURCE_DIRECTORY
from dicelab.server.limits import MAX_ENTRY_LENGTH, MAX_OPERATIONS
from dicelab.server.page_text import get_page_messages

# The content type and resource of each URL path.
ASSETS = frozendict(
    {
        "/icon.svg": ("image/svg+xml", "icon.svg"),
        "/page.css": ("text/css", "phone/page.css"),
        **{
            f"/{name}.js": ("text/javascript", f"phone/{name}.js")
            for name in ("page", "session", "entry", "results", "self_check", "dom")
        },
    }
)


@cache
def read_asset(resource_name: str) -> str:
    return (RESOURCE_DIRECTORY / resource_name).read_text("utf-8")


def render_page() -> str:
    """Return the HTML page in the active language."""
    messages = get_page_messages()
    fields = messages | {
        "messages": json.dumps(messages, ensure_ascii=False),
        "max_name_length": str(MAX_NAME_LENGTH),
        "max_entry_length": str(MAX_ENTRY_LENGTH),
        "max_operations": str(MAX_OPERATIONS),
    }
    return Template(read_asset("phone/index.html")).substitute(
        {key: html.escape(text) for key, text in fields.items()}
    )
