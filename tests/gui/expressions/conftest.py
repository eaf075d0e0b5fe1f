import pytest

from tests.gui.expressions.expression_page import ExpressionPage


@pytest.fixture
def tab(app):
    """The page object of the Any dice tab, which is open."""
    return ExpressionPage(app)
