from app.errors import BadValue


class ExpressionError(BadValue):
    """An expression is refused, or fails on a document. The message never quotes the document."""
