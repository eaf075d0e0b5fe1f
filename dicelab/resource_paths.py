"""The location of the manual, icons and style sheet."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent

# A wheel or bundle holds `resources` inside the package; a source checkout holds it beside the package.
RESOURCE_DIRECTORY = (
    _PACKAGE_DIRECTORY / "resources"
    if (_PACKAGE_DIRECTORY / "resources").is_dir()
    else _PACKAGE_DIRECTORY.parent / "resources"
)
