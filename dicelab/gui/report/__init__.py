"""Prints documents, and saves them as PDF."""
