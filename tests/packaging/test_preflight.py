import socket
import subprocess
import sys

import pytest

from dicelab.gui.shell import preflight

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display or a library")

MISSING_LIBRARY = {"libno-such-thing.so.7": "libno-such-thing7"}


@pytest.fixture(autouse=True)
def clear_display_environment(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


def test_missing_display_is_reported():
    assert "there is no display" in preflight.get_startup_error()


def test_unreachable_display_is_reported(monkeypatch):
    monkeypatch.setenv("DISPLAY", "nonsense")
    assert "“nonsense” cannot be reached" in preflight.get_startup_error()


@pytest.mark.parametrize("platform", ["offscreen", "offscreen:configfile=x", "xcb;offscreen"])
def test_offscreen_platform_requires_no_display(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    assert preflight.get_startup_error() is None


def test_missing_library_is_reported_with_its_package(monkeypatch):
    monkeypatch.setenv("DISPLAY", "nonsense")
    monkeypatch.setattr(preflight, "X11_LIBRARIES", preflight.X11_LIBRARIES | MISSING_LIBRARY)
    assert preflight.get_startup_error() == (
        "Dice Lab cannot open its window because this system lacks libno-such-thing.so.7 "
        "(on Debian or Ubuntu: sudo apt install libno-such-thing7)."
    )


@pytest.mark.skipif(
    bool(preflight.find_missing_libraries(preflight.WAYLAND_LIBRARIES)), reason="Wayland is not installed"
)
def test_wayland_requires_a_compositor_but_no_x11(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    monkeypatch.setattr(preflight, "X11_LIBRARIES", MISSING_LIBRARY)
    assert preflight.get_startup_error() is not None
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(str(tmp_path / "w"))
        compositor.listen()
        assert preflight.get_startup_error() is None


def test_application_prints_one_error_line_instead_of_aborting():
    process = subprocess.run([sys.executable, "-m", "dicelab"], capture_output=True, text=True, timeout=60)
    assert process.returncode > 0
    assert process.stderr.splitlines() == [preflight.get_startup_error()]
