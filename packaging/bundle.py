"""Builds the application for this system, smoke-tests it, and writes its installers to dist/."""

import argparse
import shutil
import sys

from build_paths import BUILD_DIRECTORY, EXECUTABLE_DIRECTORY, OUTPUT_DIRECTORY, PROJECT_DIRECTORY
from freeze import create_mac_app, freeze_application
from icons import write_icons
from installers import build_installers
from notices import format_qt_source_directions, write_notices
from smoke_test import run_smoke_test

from dicelab.i18n.catalog import compile_catalogs

MAX_INSTALLER_MEGABYTES = 80


def build_bundle() -> None:
    """Recreate the build directory, with the frozen application and its license notices."""
    shutil.rmtree(BUILD_DIRECTORY, ignore_errors=True)
    BUILD_DIRECTORY.mkdir(parents=True)
    write_icons(BUILD_DIRECTORY)
    compile_catalogs()
    freeze_application()
    write_notices()
    if sys.platform == "darwin":
        create_mac_app()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-installers", action="store_true", help="stop after the smoke test")
    options = parser.parse_args()
    build_bundle()
    run_smoke_test(EXECUTABLE_DIRECTORY)
    if options.no_installers:
        return
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    (OUTPUT_DIRECTORY / "QT-SOURCE.txt").write_text(format_qt_source_directions(), "utf-8")
    for installer in build_installers():
        megabytes = installer.stat().st_size / 1e6
        print(f"Built {installer.relative_to(PROJECT_DIRECTORY)} ({megabytes:.1f} MB)")
        if megabytes > MAX_INSTALLER_MEGABYTES:
            sys.exit(f"{installer.name} exceeds the limit of {MAX_INSTALLER_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
