"""The Samples panel."""
