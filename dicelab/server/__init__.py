"""The HTTP server that collects rolls from phones. It does not import Qt."""
