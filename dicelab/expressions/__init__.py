"""Dice expressions: parsing, simulation and exact distributions. `expression.Expression` is the interface."""
