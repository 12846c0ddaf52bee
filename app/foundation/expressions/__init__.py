"""JMESPath for filters, transforms, Kafka sources and erasures.

checking    refuses an expression that cannot mean what its author meant, before it is saved or previewed
evaluation  applies an expression to a document
inspection  says what an expression reads, and which values it looks for
syntax      parses an expression, and words its syntax errors
library     adapts the jmespath package, and is the only module that uses the package's internals
"""

from app.foundation.expressions.checking import Document, check_filter, check_syntax, check_value
from app.foundation.expressions.errors import ExpressionError
from app.foundation.expressions.evaluation import evaluate, holds, lets_through, render
from app.foundation.expressions.inspection import finds_its_values, implies, member_names, reads_only
from app.foundation.expressions.syntax import MAX_LENGTH

__all__ = [
    "MAX_LENGTH",
    "Document",
    "ExpressionError",
    "check_filter",
    "check_syntax",
    "check_value",
    "evaluate",
    "finds_its_values",
    "holds",
    "implies",
    "lets_through",
    "member_names",
    "reads_only",
    "render",
]
