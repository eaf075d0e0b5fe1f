"""Dice, face sampling and exact distributions."""
