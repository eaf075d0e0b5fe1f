"""The team list and team comparisons."""
