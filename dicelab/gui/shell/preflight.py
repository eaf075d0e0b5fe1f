"""Detects a missing display or system library, on which Qt would abort.

The bootstrap script imports this module before any dependency is installed.
"""

import ctypes
import os
import sys
from collections.abc import Mapping

from dicelab.i18n import gettext

# The system libraries that Qt needs on Linux, each with its package on Debian and Ubuntu.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}


def get_startup_error() -> str | None:
    """Return the reason why no window can be opened, or None."""
    if sys.platform != "linux":
        return None
    reason = None
    for platform in _get_platforms():
        reason = _check_platform(platform)
        if reason is None:
            return None
    return reason


def find_missing_libraries(libraries: Mapping[str, str]) -> dict[str, str]:
    return {name: package for name, package in libraries.items() if not _can_load_library(name)}


def _get_platforms() -> list[str]:
    """Return Qt's platform plug-ins, in the order in which it tries them."""
    default_platforms = "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return [
        entry.partition(":")[0]
        for entry in (os.environ.get("QT_QPA_PLATFORM") or default_platforms).split(";")
    ]


def _check_platform(platform: str) -> str | None:
    if platform == "xcb":
        if not os.environ.get("DISPLAY"):
            return gettext(
                "Dice Lab cannot open its window because there is no display; start it from a desktop, "
                "or see “dicelab --help” for its commands."
            )
        return _check_libraries(QT_LIBRARIES | X11_LIBRARIES) or _check_x11_connection()
    if platform.startswith("wayland"):
        return _check_libraries(QT_LIBRARIES | WAYLAND_LIBRARIES) or _check_wayland_connection()
    return _check_libraries(QT_LIBRARIES)


def _check_libraries(libraries: Mapping[str, str]) -> str | None:
    missing = find_missing_libraries(libraries)
    if not missing:
        return None
    return gettext(
        "Dice Lab cannot open its window because this system lacks {libraries} "
        "(on Debian or Ubuntu: sudo apt install {packages})."
    ).format(libraries=", ".join(missing), packages=" ".join(missing.values()))


def _can_load_library(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _check_x11_connection() -> str | None:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server restarts when its only client leaves, and would then refuse Qt's connection.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        return gettext(
            "Dice Lab cannot open its window because the display “{display}” cannot be reached."
        ).format(display=os.environ["DISPLAY"])
    return None


def _check_wayland_connection() -> str | None:
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(wayland.wl_display_connect(None))
    if not connection:
        return gettext("Dice Lab cannot open its window because the Wayland display cannot be reached.")
    wayland.wl_display_disconnect(connection)
    return None
