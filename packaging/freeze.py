"""Freezes the application, with an interpreter and its libraries, into the bundle directory."""

import os
import plistlib
import subprocess
import sys
import sysconfig
from importlib.metadata import files
from pathlib import Path

from build_paths import (
    APP_NAME,
    BUILD_DIRECTORY,
    BUNDLE_DIRECTORY,
    MAC_APP_DIRECTORY,
    PACKAGING_DIRECTORY,
    PROJECT_DIRECTORY,
)

from dicelab import __version__
from dicelab.i18n.language import get_language_codes

# Bundled whole, with their data files: they import modules by name or from compiled code.
INCLUDED_PACKAGES = ["dicelab", "aiohttp", "babel", "chardet", "lark", "msgspec", "pyqtgraph", "segno"]
INCLUDED_MODULES = [
    *("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"),  # pyqtgraph imports these by name
    # `encodings` is frozen into the executable, so cx_Freeze does not follow its imports.
    *(f"_codecs_{name}" for name in ("cn", "hk", "iso2022", "jp", "kr", "tw")),
    *("_multibytecodec", "stringprep"),
]
EXCLUDED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("DBus", "Test", "UiTools")),
    *(f"pyqtgraph.{name}" for name in ("examples", "jupyter", "opengl")),
    *(
        f"scipy.{name}"
        for name in ("cluster", "datasets", "fft", "fftpack", "integrate", "interpolate", "io")
    ),
    *(f"scipy.{name}" for name in ("ndimage", "odr", "optimize", "signal", "sparse", "spatial", "stats")),
    # Optional parts of the standard library that link to further native libraries.
    *(
        "_bz2",
        "_hashlib",
        "_lzma",
        "_uuid",
        "_zstd",
        "curses",
        "dbm",
        "readline",
        "sqlite3",
        "ssl",
        "tkinter",
    ),
    *("_remote_debugging", "profiling.sampling", "pydoc_data", "test"),
    # Optional imports of the libraries, which the other commands of bootstrap.py may have installed.
    *("hypothesis", "matplotlib", "mypy", "openpyxl", "PIL", "pytest", "rich", "setuptools"),
]

# Glob patterns, matched against the end of each source path. Inclusion overrides exclusion.
_EXCLUDED_FILES = [
    *(f"plugins/{name}/*" for name in ("egldevice*", "generic", "imageformats", "networkinformation", "tls")),
    *(f"plugins/{name}/*" for name in ("wayland-graphics*", "xcbglintegrations")),
    *(f"platforms/*q{name}*" for name in ("direct2d", "eglfs", "linuxfb", "minimal", "vkkhr", "vnc")),
    *("*qtvirtualkeyboard*", "opengl32sw.dll", "Qt6Pdf*.dll"),
    *("translations/*.qm", "locale-data/*.dat", "README.md"),
]
_INCLUDED_FILES = ["imageformats/*qsvg*", "locale-data/root.dat"]

# Qt needs these, and many Linux desktops lack them. Fonts, graphics and themes come from the user's system.
SYSTEM_LIBRARIES = [
    "libxcb-cursor.so.0",
    "libxcb-icccm.so.4",
    "libxcb-image.so.0",
    "libxcb-keysyms.so.1",
    "libxcb-render-util.so.0",
    "libxcb-util.so.1",
]


def freeze_application() -> None:
    """Create the bundle directory. The icons must be in the build directory already."""
    from cx_Freeze import Executable, Freezer
    from setuptools import Distribution

    # patchelf is installed in the environment, which need not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    launcher = PACKAGING_DIRECTORY / "launcher.py"
    if sys.platform == "win32":
        # A Windows executable either opens a console or cannot print, so there is one of each.
        executables = [
            Executable(launcher, base=base, target_name=name, icon=BUILD_DIRECTORY / "icon.ico")
            for name, base in ((APP_NAME, "gui"), ("dicelab", "console"))
        ]
    else:
        executables = [Executable(launcher, target_name="dicelab")]
    Freezer(
        executables,
        target_dir=BUNDLE_DIRECTORY,
        packages=INCLUDED_PACKAGES,
        includes=[*INCLUDED_MODULES, *find_mypyc_modules("chardet")],
        excludes=EXCLUDED_MODULES,
        include_files=[(PROJECT_DIRECTORY / "resources", "lib/dicelab/resources")],
        bin_includes=[*_INCLUDED_FILES, *get_locale_file_patterns(PROJECT_DIRECTORY / "resources")],
        bin_excludes=_EXCLUDED_FILES,
        replace_paths=[("*", "")],  # tracebacks omit the build machine's directories
        compress=False,  # the installers compress better
        zip_filename="library",
        include_msvcr=True,
        # Windows displays the description in “Open with” and in the Task Manager.
        metadata=Distribution({"name": APP_NAME, "description": APP_NAME, "version": __version__}).metadata,
        silent=1,
    ).freeze()
    if sys.platform == "linux":
        _copy_system_libraries()


def find_mypyc_modules(distribution_name: str) -> list[str]:
    """Return the top-level modules, named by a hash, that hold a distribution's mypyc-compiled code."""
    paths = files(distribution_name) or []
    return [path.name.partition(".")[0] for path in paths if len(path.parts) == 1 and "__mypyc." in path.name]


def get_locale_file_patterns(resource_directory: Path) -> list[str]:
    """Return patterns for Babel's and Qt's data in English and in each `locale/LANGUAGE` directory."""
    languages = {path.name.partition("_")[0] for path in resource_directory.glob("locale/*/")} | {"en"}
    return [
        f"{prefix}{language}{region}{suffix}"
        for language in sorted(languages)
        for prefix, suffix in (("locale-data/", ".dat"), ("translations/qtbase_", ".qm"))
        for region in ("", "_*")
    ]


def get_system_library_path(name: str) -> Path:
    """Return the path of the library `name` on Debian or Ubuntu."""
    return Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), name)


def _copy_system_libraries() -> None:
    """Copy `SYSTEM_LIBRARIES` beside Qt's libraries, where Qt and the start-up check both find them."""
    qt_directory = BUNDLE_DIRECTORY / "lib/PySide6/Qt/lib"
    for name in SYSTEM_LIBRARIES:
        get_system_library_path(name).copy(qt_directory / name)
        subprocess.run(["patchelf", "--set-rpath", "$ORIGIN", qt_directory / name], check=True)
    # The start-up check loads libraries through ctypes, so this module's search path applies to it.
    (ctypes_path,) = BUNDLE_DIRECTORY.glob("lib/_ctypes.*.so")
    subprocess.run(["patchelf", "--add-rpath", "$ORIGIN/PySide6/Qt/lib", ctypes_path], check=True)


def create_mac_app() -> None:
    """Copy the bundle into a macOS application directory, and sign it ad hoc."""
    contents = MAC_APP_DIRECTORY / "Contents"
    (contents / "MacOS").mkdir(parents=True)
    # codesign allows only code in MacOS, and the executable looks for `lib` beside itself.
    resources = BUNDLE_DIRECTORY.copy(contents / "Resources", follow_symlinks=False, preserve_metadata=True)
    (resources / "dicelab").move_into(contents / "MacOS")
    (contents / "MacOS/lib").symlink_to("../Resources/lib")
    (BUILD_DIRECTORY / "icon.icns").copy_into(resources)
    (contents / "Info.plist").write_bytes(plistlib.dumps(_create_info_plist()))
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", MAC_APP_DIRECTORY], check=True)


def _create_info_plist() -> dict[str, object]:
    identifier = "org.dicelab.DiceLab"
    lab_type = {
        "UTTypeIdentifier": f"{identifier}.lab",
        "UTTypeDescription": "Dice Lab file",
        "UTTypeConformsTo": ["public.json"],
        "UTTypeTagSpecification": {"public.filename-extension": ["dicelab"]},
    }
    document_type = {
        "CFBundleTypeName": lab_type["UTTypeDescription"],
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
        "LSItemContentTypes": [lab_type["UTTypeIdentifier"]],
    }
    return {
        "CFBundleName": APP_NAME,
        "CFBundleIdentifier": identifier,
        "CFBundleLocalizations": get_language_codes(),  # native dialogs use only these languages
        "CFBundleExecutable": "dicelab",
        "CFBundleIconFile": "icon.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleVersion": __version__,
        "CFBundleShortVersionString": __version__,
        "CFBundleDocumentTypes": [document_type],
        "UTExportedTypeDeclarations": [lab_type],
        "LSApplicationCategoryType": "public.app-category.education",
        "LSMinimumSystemVersion": "14.0",
        "NSLocalNetworkUsageDescription": "Dice Lab receives rolls from phones in the room.",
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
    }
