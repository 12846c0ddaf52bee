"""What an expression reads and which values it looks for, found without evaluating it."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from app.foundation.expressions.errors import ExpressionError
from app.foundation.expressions.library import Node, children_of
from app.foundation.expressions.syntax import parse

_CHAINS = frozenset(
    ("subexpression", "index_expression", "pipe", "projection", "value_projection", "filter_projection")
)
"""In these nodes, each later child is applied to the result of the child before it."""


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children_of(node):
        yield from walk(child)


def _steps(node: Node) -> list[Node]:
    """Flatten `a.b | c` into its three steps, and leave out each `@`."""
    if node["type"] in ("subexpression", "pipe"):
        return [step for child in children_of(node) for step in _steps(child)]
    return [] if node["type"] in ("current", "identity") else [node]


def last_step(node: Node) -> Node:
    """Return the step that gives the node's result, such as `c` in `a.b | c`."""
    return (_steps(node) or [node])[-1]


def root_paths(node: Node) -> Iterator[list[Node]]:
    """Yield the steps of each path that starts at the document itself. A path for `@` has no steps."""
    steps = _steps(node)
    if not steps or steps[0]["type"] == "field":
        yield steps
    elif steps[0]["type"] != "expref":  # An `&expression` is applied to the items of another argument.
        children = children_of(steps[0])
        for child in children[:1] if steps[0]["type"] in _CHAINS else children:
            yield from root_paths(child)


def _member_names(node: Node) -> list[str] | None:
    if node["type"] == "field":
        return [node["value"]]
    if node["type"] != "subexpression":
        return None
    parts = [_member_names(child) for child in children_of(node)]
    return None if None in parts else [name for part in parts for name in part or ()]


def member_names(expression: str) -> list[str] | None:
    """Return the names in an expression of the form `a.b.c`, and None for any other expression."""
    return _member_names(parse(expression))


def _reads_only(node: Node, fields: Collection[str]) -> bool:
    return all(steps and steps[0]["value"] in fields for steps in root_paths(node))


def reads_only(expression: str, fields: Collection[str]) -> bool:
    """Return whether the expression reads nothing of the document but these top-level fields."""
    return _reads_only(parse(expression), fields)


def _conditions(node: Node) -> list[str]:
    """Return the conditions that `&&` joins. Their text is compared, because to Python `true` equals `1`."""
    if node["type"] != "and_expression":
        return [repr(node)]
    return [condition for child in children_of(node) for condition in _conditions(child)]


def implies(stricter: str, other: str) -> bool:
    """Return whether the filter `stricter` is `other`, or joins `other` to further conditions with `&&`."""
    try:
        return stricter == other or set(_conditions(parse(other))) <= set(_conditions(parse(stricter)))
    except ExpressionError:
        return False


def _sought_values(condition: Node) -> list[str]:
    """A negation, or a comparison such as `!=` or `>`, seeks no value."""
    if condition["type"] == "not_expression" or (condition["type"] == "comparator" and condition["value"] != "eq"):
        return []
    literals = [node["value"] for node in walk(condition) if node["type"] == "literal"]
    values = [value for literal in literals for value in (literal if isinstance(literal, list) else [literal])]
    return [str(value) for value in values if type(value) in (str, int) and value != ""]


def _find_values(condition: Node, is_present: Callable[[str], bool], context: Collection[str]) -> bool | None:
    """Return None for a condition that gives no evidence either way."""
    if condition["type"] in ("and_expression", "or_expression"):
        sides = [_find_values(child, is_present, context) for child in children_of(condition)]
        precedence = (False, True, None) if condition["type"] == "and_expression" else (True, None, False)
        return min(sides, key=precedence.index)
    values = _sought_values(condition)
    if not values:
        return None
    if not any(map(is_present, values)):
        return False
    return None if _reads_only(condition, context) else True


def finds_its_values(expression: str, is_present: Callable[[str], bool], context: Collection[str]) -> bool:
    """Return whether the values that a filter looks for are present, wherever they stand.

    A value that is compared with one of the `context` fields must be present too, but is not enough by itself.
    """
    return _find_values(parse(expression), is_present, context) is True


def _combine_values(condition: Node, context: Collection[str], convert: Callable[[str], str]) -> dict[str, Any] | None:
    if condition["type"] in ("and_expression", "or_expression"):
        parts: list[Any] = [_combine_values(child, context, convert) for child in children_of(condition)]
    else:
        parts = [] if _reads_only(condition, context) else list(map(convert, _sought_values(condition)))
    parts = list(filter(None, parts))
    return {"all" if condition["type"] == "and_expression" else "any": parts} if parts else None


def list_its_values(expression: str, context: Collection[str], convert: Callable[[str], str]) -> dict[str, Any] | None:
    """Return the converted values that a filter looks for, in nested lists under the keys "all" and "any".

    Values that are compared with the `context` fields are left out. The result is None if no value remains.
    """
    return _combine_values(parse(expression), context, convert)
