"""Applying an expression to a document."""

from typing import Any

from jmespath.exceptions import JMESPathTypeError

from app.foundation import jsontext
from app.foundation.expressions.errors import ExpressionError
from app.foundation.expressions.library import QuotedNumbers, check_size, interpret
from app.foundation.expressions.syntax import parse
from app.foundation.phrases import Phrase


def evaluate(expression: str, document: Any, quoted: QuotedNumbers | None = None) -> Any:
    tree = parse(expression)
    try:
        return interpret(tree, document, quoted)
    except JMESPathTypeError as error:
        # The library's own message quotes the value, which the transform may be there to hide.
        expected = " or ".join(error.expected_types)
        raise ExpressionError(
            Phrase(
                "wrong_argument_type",
                function_name=error.function_name,
                expected=expected,
                actual_type=error.actual_type,
            )
        ) from None
    except ExpressionError:
        raise
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        raise ExpressionError(Phrase("expression_not_applicable")) from None


def is_true(value: Any) -> bool:
    """In JMESPath zero is true, and empty values are false."""
    return not (value is None or value is False or value in ("", [], {}))


def holds(expression: str, document: Any) -> bool:
    return is_true(evaluate(expression, document))


def lets_through(expression: str, document: Any) -> bool:
    """Like `holds`, but raise ExpressionError if the result is false only because a number is in quotes."""
    quoted = QuotedNumbers()
    if is_true(evaluate(expression, document, quoted)):
        return True
    if quoted.were_compared and is_true(evaluate(expression, document, QuotedNumbers(count_as_numbers=True))):
        raise ExpressionError(Phrase("quoted_number_compared"))
    return False


def render(expression: str, document: Any) -> bytes:
    """Return the expression's result as JSON."""
    result = evaluate(expression, document)
    try:
        output = jsontext.dumps(result)
    except (ValueError, TypeError, RecursionError):
        raise ExpressionError(Phrase("result_not_json")) from None
    check_size(len(output))
    return output
