"""Parsing an expression into a tree whose numbers are exact, and wording its syntax errors."""

import json
import re
from functools import lru_cache
from typing import Any

import jmespath
from jmespath import exceptions

from app.foundation import jsontext
from app.foundation.expressions.errors import ExpressionError
from app.foundation.expressions.library import Node, arity_of, children_of, parse_tree
from app.foundation.fields import storable
from app.foundation.phrases import Phrase

MAX_LENGTH = 2000
_MAX_NESTING = 100
_MAX_QUOTED_CHARACTERS = 20
_QUOTED = re.compile(r"""(['"`])(?:\\.|(?!\1)[^\\])*\1""", re.DOTALL)
"""Matches a text in single quotes, a field's name in double quotes, or a JSON literal in backticks."""
_HINTS = (
    (re.compile(r"[\u2018\u2019\u201c\u201d]"), Phrase("hint_straight_quotes")),
    (re.compile(r"""['"`]"""), Phrase("hint_close_quote")),
    (re.compile(r"="), Phrase("hint_double_equals")),
    (re.compile(r"(?i)(and|or)\b"), Phrase("hint_join_conditions")),
    (re.compile(r"[+-]?\d"), Phrase("hint_backticks")),
    (re.compile(r"-"), Phrase("hint_dash")),
)
"""Advice for a syntax error, chosen by the text at which parsing stopped."""


def _describe_syntax_error(expression: str, error: exceptions.ParseError) -> Phrase:
    rest = expression[error.lex_position :]
    if not rest.strip():
        return Phrase("expression_ends_early")
    hint = next((hint for pattern, hint in _HINTS if pattern.match(rest)), None)
    return Phrase(
        "expression_unreadable_with_hint" if hint else "expression_unreadable",
        position=error.lex_position + 1,
        rest=storable(rest[:_MAX_QUOTED_CHARACTERS]),
        hint=hint,
    )


def _parse_with_exact_numbers(expression: str) -> Node:
    """The package reads a JSON literal's numbers as floats, so it is given an index in place of each literal."""
    literals: list[Any] = []

    def replace_with_index(quoted: re.Match[str]) -> str:
        if quoted[1] != "`" or isinstance(jmespath.search(quoted[0], None), str):
            return quoted[0]
        literals.append(jsontext.loads(quoted[0][1:-1].replace("\\`", "`").encode()))
        return f"`{len(literals) - 1}`"

    def restore_literals(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        if node["type"] == "literal" and isinstance(node["value"], int):
            return node | {"value": literals[node["value"]]}
        return node | {"children": [restore_literals(child) for child in node["children"]]}

    tree: Node = restore_literals(parse_tree(_QUOTED.sub(replace_with_index, expression)))
    return tree


def _check_call(name: str, argument_count: int) -> None:
    arity = arity_of(name)
    if arity is None:
        raise ExpressionError(Phrase("unknown_function", name=name))
    if argument_count < arity.count or (argument_count > arity.count and not arity.accepts_more):
        raise ExpressionError(
            Phrase("wrong_argument_count", name=name, count=arity.count, argument_count=argument_count)
        )


def _check_tree(node: Node, depth: int) -> None:
    """Find the mistakes that the package would report only when the expression runs."""
    if depth > _MAX_NESTING:
        raise ExpressionError(Phrase("nested_too_deep", limit=_MAX_NESTING))
    if node["type"] == "function_expression":
        _check_call(node["value"], len(node["children"]))
    for child in children_of(node):
        _check_tree(child, depth + 1)


@lru_cache(maxsize=2048)
def parse(expression: str) -> Node:
    """Raise ExpressionError unless the expression is JMESPath within the limits."""
    if len(expression) > MAX_LENGTH:
        raise ExpressionError(Phrase("expression_too_long", limit=MAX_LENGTH))
    try:
        _check_tree(parse_tree(expression), 0)
        return _parse_with_exact_numbers(expression)
    except ExpressionError:
        raise
    except RecursionError:
        raise ExpressionError(Phrase("nested_too_deep", limit=_MAX_NESTING)) from None
    except exceptions.EmptyExpressionError:
        raise ExpressionError(Phrase("expression_empty")) from None
    except exceptions.ParseError as error:
        raise ExpressionError(_describe_syntax_error(expression, error)) from None
    except (ValueError, TypeError):
        raise ExpressionError(Phrase("bad_literal")) from None


def double_quoted_names(expression: str) -> set[str]:
    """Return the names of the fields that a valid expression writes in double quotes."""
    return {json.loads(quoted[0]) for quoted in _QUOTED.finditer(expression) if quoted[1] == '"'}
