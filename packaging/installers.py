"""Packages the bundle in each system's installer formats."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from build_paths import (
    APP_NAME,
    BUILD_DIRECTORY,
    BUNDLE_DIRECTORY,
    ICON_PATH,
    MAC_APP_DIRECTORY,
    NOTICES_PATH,
    OUTPUT_DIRECTORY,
    PACKAGING_DIRECTORY,
)
from freeze import SYSTEM_LIBRARIES
from icons import ICON_SIZES, render_png

from dicelab import __version__
from dicelab.gui.shell.preflight import QT_LIBRARIES, WAYLAND_LIBRARIES, X11_LIBRARIES

_LINUX_DIRECTORY = PACKAGING_DIRECTORY / "linux"


def build_installers() -> list[Path]:
    """Build this system's installers, and return their paths."""
    builders = {
        "linux": [_build_deb, _build_portable_archive],
        "win32": [_build_windows_installer],
        "darwin": [_build_disk_image],
    }
    return [build() for build in builders[sys.platform]]


def _build_deb() -> Path:
    os.umask(0o022)
    staging_directory = BUILD_DIRECTORY / "deb"
    shutil.copytree(BUNDLE_DIRECTORY, staging_directory / "usr/lib/dicelab", symlinks=True)
    for relative_path, content in _get_desktop_files().items():
        _write_file(staging_directory / "usr/share" / relative_path, content)
    (staging_directory / "usr/bin").mkdir()
    (staging_directory / "usr/bin/dicelab").symlink_to("../lib/dicelab/dicelab")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _format_control_file(staging_directory, architecture)
    _write_file(staging_directory / "DEBIAN/control", control.encode())
    _run_command("chmod", "-R", "u=rwX,go=rX", staging_directory)
    output_path = OUTPUT_DIRECTORY / f"dicelab_{__version__}_{architecture}.deb"
    _run_command("dpkg-deb", "--root-owner-group", "-Zxz", "--build", staging_directory, output_path)
    return output_path


def _get_desktop_files() -> dict[str, bytes]:
    """Return the content of each file under /usr/share, by relative path."""
    return {
        "applications/dicelab.desktop": (_LINUX_DIRECTORY / "dicelab.desktop").read_bytes(),
        "mime/packages/dicelab.xml": (_LINUX_DIRECTORY / "dicelab.xml").read_bytes(),
        "doc/dicelab/copyright": NOTICES_PATH.read_bytes(),
        "icons/hicolor/scalable/apps/dicelab.svg": ICON_PATH.read_bytes(),
        **{f"icons/hicolor/{size}x{size}/apps/dicelab.png": render_png(size) for size in ICON_SIZES},
    }


def _format_control_file(staging_directory: Path, architecture: str) -> str:
    required = QT_LIBRARIES | X11_LIBRARIES | WAYLAND_LIBRARIES
    return Template((_LINUX_DIRECTORY / "control").read_text("utf-8")).substitute(
        version=__version__,
        architecture=architecture,
        kilobytes=sum(path.lstat().st_size for path in staging_directory.rglob("*")) // 1024,
        glibc=platform.libc_ver()[1],
        libraries=", ".join(package for name, package in required.items() if name not in SYSTEM_LIBRARIES),
    )


def _build_portable_archive() -> Path:
    output_path = OUTPUT_DIRECTORY / f"dicelab-{__version__}-linux-{platform.machine()}.tar.xz"
    options = ["--use-compress-program=xz -T0", "--owner=0", "--group=0", "--mode=u=rwX,go=rX"]
    _run_command(
        "tar", "--create", *options, "--file", output_path, "-C", BUILD_DIRECTORY, BUNDLE_DIRECTORY.name
    )
    return output_path


def _build_windows_installer() -> Path:
    makensis = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if not makensis:
        sys.exit("makensis was not found. Install NSIS: winget install NSIS.NSIS")
    _run_command(makensis, "-V2", f"-DVERSION={__version__}", PACKAGING_DIRECTORY / "windows/installer.nsi")
    return OUTPUT_DIRECTORY / f"DiceLab-{__version__}-setup.exe"


def _build_disk_image() -> Path:
    staging_directory = BUILD_DIRECTORY / "image"
    # ditto preserves symbolic links and the signature.
    _run_command("ditto", MAC_APP_DIRECTORY, staging_directory / MAC_APP_DIRECTORY.name)
    (staging_directory / "Applications").symlink_to("/Applications")
    shutil.copy(NOTICES_PATH, staging_directory)
    output_path = OUTPUT_DIRECTORY / f"DiceLab-{__version__}-{platform.machine()}.dmg"
    options = ["-ov", "-format", "ULMO", "-volname", APP_NAME]
    _run_command("hdiutil", "create", *options, "-srcfolder", staging_directory, output_path)
    return output_path


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _run_command(*command: str | Path) -> None:
    subprocess.run(command, check=True)
