"""Start-up and the main window, which composes the features."""
