"""Controls, layouts and dialogs that do not depend on the state of the lab."""
