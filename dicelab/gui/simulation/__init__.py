"""Controls of the simulation, and its tray."""
