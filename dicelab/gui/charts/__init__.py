"""The chart renderer and its export."""
