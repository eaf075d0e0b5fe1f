"""The Hatch hook that compiles the message catalogs into the wheel."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CatalogBuildHook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        script = "from dicelab.i18n.catalog import compile_catalogs; compile_catalogs()"
        subprocess.run([sys.executable, "-c", script], cwd=self.root, check=True)
        build_data["artifacts"].append("/resources/locale/*/dicelab.mo")  # overrides .gitignore
