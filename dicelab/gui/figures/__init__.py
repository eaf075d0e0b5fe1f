"""Figures that follow the state and that several features show."""
