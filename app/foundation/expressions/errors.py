class ExpressionError(ValueError):
    """An expression is refused, or fails on a document. The message never quotes the document."""
