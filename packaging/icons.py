"""Renders the SVG icon in each system's format."""

import struct
from pathlib import Path

from build_paths import ICON_PATH
from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)
_ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}
_ICNS_MARGIN_FRACTION = 0.07  # the transparent margin on each side of a Dock icon


def write_icons(output_directory: Path) -> None:
    """Write the Windows icon, the macOS icon and the Windows installer's sidebar image."""
    (output_directory / "icon.ico").write_bytes(_render_ico())
    (output_directory / "icon.icns").write_bytes(_render_icns())
    sidebar = _render_image(b"bmp", QSize(328, 628), QRectF(44, 60, 240, 240), "#e3f0ea")  # at 2× scale
    (output_directory / "sidebar.bmp").write_bytes(sidebar)


def render_png(size: int, margin_fraction: float = 0) -> bytes:
    """Return the icon as a square PNG image of `size` pixels."""
    margin, width = size * margin_fraction, size * (1 - 2 * margin_fraction)
    return _render_image(b"png", QSize(size, size), QRectF(margin, margin, width, width), "transparent")


def _render_image(image_format: bytes, size: QSize, icon_bounds: QRectF, background_color: str) -> bytes:
    image = QImage(size, QImage.Format.Format_ARGB32)
    image.fill(QColor(background_color))
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON_PATH)).render(painter, icon_bounds)
    buffer = QBuffer()
    QImageWriter(buffer, image_format).write(image)
    return bytes(buffer.data().data())


def _render_ico() -> bytes:
    """Return an ICO file: a 6-byte header, a 16-byte directory entry for each size, then the images."""
    directory, images = struct.pack("<3H", 0, 1, len(ICON_SIZES)), b""
    for size in ICON_SIZES:
        image, offset = render_png(size), 6 + 16 * len(ICON_SIZES) + len(images)
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        images += image
    return directory + images


def _render_icns() -> bytes:
    def pack_chunk(chunk_type: bytes, payload: bytes) -> bytes:
        return chunk_type + struct.pack(">I", 8 + len(payload)) + payload

    chunks = (
        pack_chunk(chunk_type, render_png(size, _ICNS_MARGIN_FRACTION))
        for chunk_type, size in _ICNS_SIZES.items()
    )
    return pack_chunk(b"icns", b"".join(chunks))
