"""The content of printed documents, as markup that `dicelab.gui.report` paginates."""
