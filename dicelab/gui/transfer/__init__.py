"""Import, export and the clipboard."""
