"""A stale wrapper of a layout item crashes the process later; see `gui/widgets/layout_items.py`."""

import shiboken6
from PySide6.QtWidgets import QWidgetItem


def test_tab_and_reflow_leave_no_wrapper_of_an_item_that_qt_owns(app):
    app.press_keys("Tab", *["Ctrl++"] * 5)
    for key in "Ctrl+T", "Alt+3", "Alt+5", "Ctrl+4", "Alt+6", "F5", "F5":
        app.press_keys(key, "Tab")
        app.wait_until_idle()
    wrappers = [wrapper for wrapper in shiboken6.getAllValidWrappers() if isinstance(wrapper, QWidgetItem)]
    assert sum(not shiboken6.ownedByPython(wrapper) for wrapper in wrappers) == 0
