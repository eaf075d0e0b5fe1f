"""Real rolls, teams, data sets and the undoable lab state."""
