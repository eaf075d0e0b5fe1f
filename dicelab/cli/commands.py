"""The command names, which can be imported without loading NumPy."""

COMMANDS = ("exact", "simulate", "analyze", "compare", "sample", "power", "worksheet")
