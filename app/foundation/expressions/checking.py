"""Refusing an expression that is valid JMESPath, but cannot mean what its author meant.

JMESPath reads `"paid"` as the name of a field, and a missing field as null. So `data.status == "paid"` is true of
exactly those events that have no status. These checks run when an expression is saved or previewed. They do not run
when it is evaluated, so a stored expression behaves as it always has.
"""

from dataclasses import dataclass

from app.foundation.expressions.errors import ExpressionError
from app.foundation.expressions.evaluation import is_true
from app.foundation.expressions.inspection import last_step, root_paths, walk
from app.foundation.expressions.library import Node, children_of
from app.foundation.expressions.syntax import double_quoted_names, parse
from app.foundation.fields import storable
from app.foundation.phrases import Phrase

_MAX_QUOTED_CHARACTERS = 60
_TEXT_FUNCTIONS = ("contains", "starts_with", "ends_with")
_ALWAYS_TRUE_FUNCTIONS = ("length", "sum", "map", "to_array", "to_string", "type")


@dataclass(frozen=True)
class Document:
    """The object that an expression is applied to."""

    name: str
    """How a message calls the document, such as "the envelope"."""
    plain_fields: tuple[str, ...]
    """The fields that hold text or a number, and so have no members."""
    nested_fields: tuple[str, ...]
    """The fields that may hold any JSON. A message suggests the last one as the place of an unknown field."""

    @property
    def fields(self) -> tuple[str, ...]:
        return self.plain_fields + self.nested_fields


def _shorten(name: str) -> str:
    return storable(name[:_MAX_QUOTED_CHARACTERS])


def _describe_unknown_field(name: str, document: Document) -> Phrase:
    shown = _shorten(name)
    if name.lower() in document.fields:
        return Phrase("field_in_other_case", document=document.name, name=shown, field=name.lower())
    member = shown if shown.isascii() and shown.isidentifier() else f'"{shown}"'
    return Phrase("unknown_field", document=document.name, name=shown, parent=document.nested_fields[-1], member=member)


def _check_root_fields(tree: Node, document: Document) -> None:
    for steps in filter(None, root_paths(tree)):
        name = steps[0]["value"]
        if name not in document.fields:
            raise ExpressionError(_describe_unknown_field(name, document))
        if name in document.plain_fields and len(steps) > 1 and steps[1]["type"] == "field":
            raise ExpressionError(Phrase("field_has_no_members", name=name, value=_shorten(steps[1]["value"])))


def _text_operands(node: Node) -> list[Node]:
    """Return the operands of this node that stand where an author would write a text."""
    if node["type"] == "function_expression" and node["value"] in _TEXT_FUNCTIONS:
        return children_of(node)[1:]
    if node["type"] != "comparator" or any(child["type"] == "literal" for child in children_of(node)):
        return []
    return children_of(node)


def _check_double_quotes(tree: Node, expression: str) -> None:
    """Inside the content any field may exist, so in `items[?sku == "a"]` only the quotes show the mistake."""
    quoted = double_quoted_names(expression)
    for node in walk(tree):
        for operand in _text_operands(node):
            if operand["type"] == "field" and operand["value"] in quoted:
                name = _shorten(operand["value"])
                raise ExpressionError(Phrase("text_in_double_quotes", name=name))


def _check_alternatives(condition: Node) -> None:
    """Refuse `status == 'paid' || 'ready'`, whose second alternative is always true."""
    if condition["type"] not in ("or_expression", "and_expression", "not_expression"):
        return
    for operand in children_of(condition):
        if condition["type"] == "or_expression" and operand["type"] == "literal" and is_true(operand["value"]):
            raise ExpressionError(Phrase("constant_alternative"))
        _check_alternatives(operand)


def _check_can_be_false(condition: Node) -> None:
    """Refuse `length(items[?sku == 'a'])` and `[status == 'paid']`, which are true whether or not anything matches."""
    result = last_step(condition)
    if result["type"] in ("or_expression", "and_expression", "not_expression"):
        for operand in children_of(result):
            _check_can_be_false(operand)
    elif result["type"] in ("multi_select_list", "multi_select_dict"):
        raise ExpressionError(Phrase("always_true_list"))
    elif result["type"] == "function_expression" and result["value"] in _ALWAYS_TRUE_FUNCTIONS:
        raise ExpressionError(Phrase("always_true_function", name=result["value"]))


def _check_condition(condition: Node, document: Document) -> None:
    if next(root_paths(condition), None) is None:
        example = f"{document.nested_fields[-1]}.status == 'paid'"
        raise ExpressionError(Phrase("constant_expression", example=example))
    _check_alternatives(condition)
    _check_can_be_false(condition)


def check_syntax(expression: str) -> str:
    """Return the expression if it is JMESPath within the limits, and otherwise raise ExpressionError."""
    parse(expression)
    return expression


def check_value(expression: str, document: Document) -> str:
    """Check a transform or a path, as `check_syntax` does, and also the fields that it names."""
    tree = parse(expression)
    _check_root_fields(tree, document)
    _check_double_quotes(tree, expression)
    return expression


def check_filter(expression: str, document: Document) -> str:
    """Check a condition, as `check_value` does, and also that its result depends on the document."""
    check_value(expression, document)
    tree = parse(expression)
    _check_condition(tree, document)
    for node in walk(tree):
        if node["type"] == "filter_projection":
            _check_condition(children_of(node)[2], document)
    return expression
