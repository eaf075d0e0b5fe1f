"""New, Open, Save, autosave and recovery."""
