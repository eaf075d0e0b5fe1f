"""The input and output paths of the build."""

import sys
from pathlib import Path

APP_NAME = "Dice Lab"
PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent
PACKAGING_DIRECTORY = PROJECT_DIRECTORY / "packaging"
ICON_PATH = PROJECT_DIRECTORY / "resources" / "icon.svg"

BUILD_DIRECTORY = PROJECT_DIRECTORY / "build" / "bundle"
BUNDLE_DIRECTORY = BUILD_DIRECTORY / "dicelab"
NOTICES_PATH = BUNDLE_DIRECTORY / "NOTICES.txt"
MAC_APP_DIRECTORY = BUILD_DIRECTORY / f"{APP_NAME}.app"
EXECUTABLE_DIRECTORY = MAC_APP_DIRECTORY / "Contents/MacOS" if sys.platform == "darwin" else BUNDLE_DIRECTORY

OUTPUT_DIRECTORY = PROJECT_DIRECTORY / "dist"
