"""Collects rolls from phones: runs the server for the open lab, and shows how to join."""
