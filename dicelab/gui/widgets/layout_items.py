"""Lists the contents of a layout without `QLayout.itemAt`.

PySide keeps the wrapper that `itemAt` returns after Qt has deleted the item, as Qt does when its widget moves
to another layout. Destroying a later object at the same address then crashes the process.
"""

from PySide6.QtWidgets import QLayout, QWidget


def list_layout_members(layout: QLayout) -> list[QWidget | QLayout]:
    """Return the widgets and nested layouts of `layout`, in order."""
    parent = layout.parentWidget()
    children = [*(parent.children() if parent else ()), *layout.children()]
    members = {layout.indexOf(child): child for child in children if isinstance(child, QWidget | QLayout)}
    return [members[index] for index in sorted(members) if index >= 0]
