"""Generates the license notices from the contents of the bundle."""

import json
import platform
import re
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, packages_distributions, version
from pathlib import Path
from typing import NamedTuple

from build_paths import APP_NAME, BUNDLE_DIRECTORY, NOTICES_PATH, PACKAGING_DIRECTORY
from freeze import SYSTEM_LIBRARIES, get_system_library_path
from PySide6.QtCore import qVersion

from dicelab import __version__

LICENSES_DIRECTORY = PACKAGING_DIRECTORY / "licenses"

_LICENSE_FILE_PATTERN = re.compile(r"\.dist-info/(licenses/|licen[cs]e|copying|notice)", re.IGNORECASE)
_QT_DISTRIBUTIONS = {"PySide6_Essentials", "shiboken6"}  # their wheels contain no license text
_QT_MODULES = ("qtbase", "qtsvg", "qttranslations", "qtwayland")
_QT_NOTICE = """\
Copyright (C) The Qt Company Ltd. and other contributors.

Qt, PySide6 and Shiboken are used under the GNU Lesser General Public License, version 3. Its text is below as
LGPL-3.0-only, and it incorporates GPL-3.0-only. They are shared libraries in this program's lib directory.
You may replace them with modified versions, and reverse engineer this program to debug such modifications."""


class Notice(NamedTuple):
    title: str
    text: str


def write_notices() -> None:
    """Write the notices into the bundle. Exits if a bundled distribution has no license file."""
    notices = [
        *_get_python_notices(),
        *_get_qt_notices(),
        *map(get_distribution_notice, find_bundled_distributions(BUNDLE_DIRECTORY / "lib")),
        *map(_get_system_library_notice, SYSTEM_LIBRARIES if sys.platform == "linux" else ()),
        *(
            Notice(f"License text: {path.stem}", path.read_text("utf-8"))
            for path in sorted(LICENSES_DIRECTORY.glob("texts/*.txt"))
        ),
    ]
    contents = "".join(f"  {notice.title}\n" for notice in notices)
    sections = (f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n" for title, text in notices)
    heading = f"{APP_NAME} {__version__} includes:\n\n{contents}"
    NOTICES_PATH.write_text("\n".join([heading, *sections]), "utf-8")


def format_qt_source_directions() -> str:
    """Return the directions to the corresponding source that GPL 3, section 6(d), requires."""
    qt_version, pyside_version = qVersion(), version("PySide6-Essentials")
    qt_url = f"https://download.qt.io/archive/qt/{qt_version.rpartition('.')[0]}/{qt_version}/submodules"
    pyside_url = f"https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{pyside_version}-src"
    return (
        f"{APP_NAME} {__version__} includes Qt {qt_version}, and PySide6 and Shiboken {pyside_version}, "
        "unmodified except for\ntheir library search paths. "
        "Their complete corresponding source code is available at no charge from:\n\n"
        + "".join(f"{qt_url}/{module}-everywhere-src-{qt_version}.tar.xz\n" for module in _QT_MODULES)
        + f"{pyside_url}/pyside-setup-everywhere-src-{pyside_version}.tar.xz\n"
    )


def find_bundled_distributions(library_directory: Path) -> list[Distribution]:
    """Return the distributions, other than Qt and this project, with a module in `library_directory`."""
    with zipfile.ZipFile(library_directory / "library.zip") as archive:
        paths = [*archive.namelist(), *(path.name for path in library_directory.iterdir())]
    distributions_by_module = packages_distributions()
    names = {"freeze-core"}  # provides the executable
    for path in paths:
        names.update(distributions_by_module.get(re.split(r"[./]", path)[0], ()))
    return [distribution(name) for name in sorted(names - _QT_DISTRIBUTIONS - {"dicelab"}, key=str.lower)]


def get_distribution_notice(package: Distribution) -> Notice:
    """Return the license files of `package`, followed by the Rust crates that are compiled into it."""
    files = package.files or []
    texts = [file.read_text("utf-8") for file in files if _LICENSE_FILE_PATTERN.search(str(file))]
    if not texts:
        sys.exit(f"Distribution {package.name} is in the bundle, but has no license file.")
    for file in files:
        if file.match("sboms/*.cyclonedx.json"):
            texts.extend(_describe_crates(file.read_text("utf-8")))
    return Notice(f"{package.name} {package.version}", "\n\n".join(texts))


def _describe_crates(sbom_json: str) -> Iterator[str]:
    for crate in json.loads(sbom_json)["components"]:
        licenses = " AND ".join(entry["expression"] for entry in crate["licenses"])
        authors = crate.get("author", f"the {crate['name']} authors")
        yield f"Includes {crate['name']} {crate['version']}, by {authors}\n  License: {licenses}"


def _get_python_notices() -> Iterator[Notice]:
    directories = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    license_path = next(path for directory in directories for path in directory.glob("LICENSE*.txt"))
    yield Notice(f"Python {platform.python_version()}", license_path.read_text("utf-8"))
    yield Notice(
        "Third-party code in Python", (LICENSES_DIRECTORY / "python-components.txt").read_text("utf-8")
    )


def _get_qt_notices() -> Iterator[Notice]:
    yield Notice("Qt, PySide6 and Shiboken", f"{_QT_NOTICE}\n\n{format_qt_source_directions()}")
    yield Notice("Third-party code in Qt", (LICENSES_DIRECTORY / "qt-components.txt").read_text("utf-8"))


def _get_system_library_notice(name: str) -> Notice:
    query = ["dpkg-query", "--search", f"*/{get_system_library_path(name).parent.name}/{name}"]
    debian_package = subprocess.check_output(query, text=True).partition(":")[0]
    return Notice(name, Path("/usr/share/doc", debian_package, "copyright").read_text("utf-8"))
