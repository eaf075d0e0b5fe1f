"""Dice Lab: learn probability with dice."""

__version__ = "2.0.0"
