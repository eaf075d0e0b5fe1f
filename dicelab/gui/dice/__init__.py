"""Die painting and the animated tray."""
