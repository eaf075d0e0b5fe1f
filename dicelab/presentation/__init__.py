"""Formatting, messages, table specs and chart specs that all interfaces share."""
