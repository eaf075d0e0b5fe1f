"""Typed entry of real rolls."""
