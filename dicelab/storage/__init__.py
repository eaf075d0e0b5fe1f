"""Lab files, exports and the hand-in line."""
