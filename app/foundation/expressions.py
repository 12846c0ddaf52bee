"""JMESPath for filters and transforms: exact numbers, and a limit on the work that one may cause."""

import math
import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any

import jmespath
from jmespath import ast, functions, parser, visitor

from app.foundation import jsontext
from app.foundation.fields import storable
from app.foundation.settings import get_settings

MAX_LENGTH = 2000
MAX_STEPS = 200_000
_MAX_NESTING = 100
_DIGITS = 200
_BUILDERS = frozenset(("multi_select_list", "multi_select_dict", "function_expression", "projection"))
_CHAINS = frozenset(
    ("subexpression", "index_expression", "pipe", "projection", "value_projection", "filter_projection")
)
"""Nodes whose later children work on what the first one gave."""
_JSON_LITERAL = re.compile(r"`((?:\\.|[^`\\])*)`", re.DOTALL)


class ExpressionError(ValueError):
    pass


class _Functions(functions.Functions):
    """The built-in functions, taught that a Decimal is a number."""

    def _get_allowed_pytypes(self, types: Any) -> Any:
        allowed, subtypes = super()._get_allowed_pytypes(types)  # type: ignore[misc]
        return _with_decimal(allowed), [_with_decimal(names) for names in subtypes]

    def _convert_to_jmespath_type(self, name: str) -> Any:
        return "number" if name == "Decimal" else functions.TYPES_MAP.get(name, "unknown")

    @functions.signature({"types": []})
    def _func_type(self, value: Any) -> Any:
        return self._convert_to_jmespath_type(type(value).__name__)

    @functions.signature({"types": []})
    def _func_to_string(self, value: Any) -> str:
        return value if isinstance(value, str) else jsontext.dumps(value).decode()

    @functions.signature({"types": []})
    def _func_to_number(self, value: Any) -> Any:
        if isinstance(value, str):
            try:
                value = jsontext.loads(value.encode()) if not value.isdecimal() else int(value)
            except ValueError:
                return None
        return value if type(value) in (int, Decimal) else None

    @functions.signature({"types": ["array-number"]})
    def _func_avg(self, values: list[Any]) -> Decimal | None:
        with localcontext(prec=34):
            return Decimal(sum(values)) / len(values) if values else None

    @functions.signature({"types": ["number"]})
    def _func_ceil(self, value: Any) -> int:
        return int(math.ceil(_roundable(value)))  # noqa: RUF046

    @functions.signature({"types": ["number"]})
    def _func_floor(self, value: Any) -> int:
        return int(math.floor(_roundable(value)))  # noqa: RUF046

    @functions.signature({"types": ["array", "string"]}, {"types": []})
    def _func_contains(self, subject: Any, wanted: Any) -> bool:
        if isinstance(subject, str):
            return isinstance(wanted, str) and wanted in subject
        # To Python, true is 1.
        return any(item == wanted and isinstance(item, bool) == isinstance(wanted, bool) for item in subject)

    @functions.signature({"types": ["string"]}, {"types": ["array-string"]})
    def _func_join(self, separator: str, parts: list[str]) -> str:
        _check_size(len(separator) * len(parts))
        return separator.join(parts)


def _with_decimal(names: list[str]) -> list[str]:
    return [*names, "Decimal"] if "float" in names else names


def _can_be_ordered(left: Any, right: Any) -> bool:
    types = {type(left), type(right)}
    return types == {str} or types <= {int, Decimal, float}


def _roundable(value: Any) -> Any:
    if isinstance(value, Decimal) and abs(value.adjusted()) > _DIGITS:
        raise ExpressionError(f"cannot round a number of more than {_DIGITS} digits")
    return value


def _check_size(size: int) -> None:
    # Twice the event limit: room for any event, its envelope, and what a transform adds.
    limit = 2 * get_settings().webhook_max_event_bytes + 4096
    if size > limit:
        raise ExpressionError(f"its result is larger than {limit} bytes")


class _Interpreter(visitor.TreeInterpreter):
    def __init__(self) -> None:
        super().__init__(_OPTIONS)
        self._steps = 0
        self._sizes: dict[int, tuple[Any, int]] = {}

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise ExpressionError(f"it takes more than {MAX_STEPS} steps")
        result = super().visit(node, *args, **kwargs)
        if node["type"] in _BUILDERS:
            _check_size(self._size(result))
        if isinstance(result, list | str):
            # Whatever is done with it next takes time in proportion.
            self._steps += len(result) // (10 if isinstance(result, list) else 100)
        elif isinstance(result, dict):
            self._steps += self._size(result) // 1000 if node["type"] in _BUILDERS else len(result) // 10
        return result

    def visit_comparator(self, node: Any, value: Any) -> Any:
        left, right = (self.visit(child, value) for child in node["children"])
        if node["value"] not in ("eq", "ne") and not _can_be_ordered(left, right):
            return None
        return self.COMPARATOR_FUNC[node["value"]](left, right)

    def _size(self, value: Any) -> int:
        """Roughly the length as JSON. Remembered by identity, as `[@, @]` doubles a value for free."""
        if not isinstance(value, dict | list):
            return len(value) if isinstance(value, str) else 1
        if id(value) not in self._sizes:
            children = [*value, *value.values()] if isinstance(value, dict) else value
            self._sizes[id(value)] = (value, 1 + sum(map(self._size, children)))
        return self._sizes[id(value)][1]


_FUNCTIONS = _Functions()
_OPTIONS = visitor.Options(custom_functions=_FUNCTIONS)


class _Parser(parser.Parser):
    """Reads each JSON literal again from its text, as the library has made floats of its numbers."""

    def read(self, expression: str) -> Any:
        self._text = expression
        return self._do_parse(expression).parsed  # type: ignore[attr-defined]  # Not `parse`, whose cache is shared.

    def _token_nud_literal(self, token: Any) -> Any:
        literal = _JSON_LITERAL.match(self._text, token["start"])
        if literal is None or isinstance(token["value"], str):
            return ast.literal(token["value"])
        return ast.literal(jsontext.loads(literal[1].replace("\\`", "`").encode()))


def _check_tree(node: Any, depth: int) -> None:
    """Find now the mistakes that the library reports only when it runs."""
    if depth > _MAX_NESTING:
        raise ExpressionError(f"it is nested more than {_MAX_NESTING} deep")
    if node["type"] == "function_expression":
        known = _FUNCTIONS.FUNCTION_TABLE.get(node["value"])
        if known is None:
            raise ExpressionError(f"there is no function {node['value']}()")
        wanted, given = len(known["signature"]), len(node["children"])
        if given < wanted or (given > wanted and not known["signature"][-1].get("variadic")):
            raise ExpressionError(f"{node['value']}() takes {wanted} arguments, not {given}")
    for child in node["children"]:
        if isinstance(child, dict):
            _check_tree(child, depth + 1)


@lru_cache(maxsize=2048)
def _compile(expression: str) -> Any:
    if len(expression) > MAX_LENGTH:
        raise ExpressionError(f"it is longer than {MAX_LENGTH} characters")
    try:
        tree = _Parser().read(expression)
        _check_tree(tree, 0)
    except RecursionError:
        raise ExpressionError(f"it is nested more than {_MAX_NESTING} deep") from None
    except (ValueError, TypeError) as error:
        raise ExpressionError(storable(str(error).partition("\n")[0].rstrip(": "))) from None
    return tree


def check(expression: str) -> str:
    """`expression`, if it is JMESPath within the limits."""
    _compile(expression)
    return expression


def _names_read(node: Any) -> list[str]:
    if node["type"] == "field":
        return [node["value"]]
    children = [child for child in node["children"] if isinstance(child, dict)]
    if node["type"] == "expref":
        return []  # It is applied to the items of another argument.
    return [name for child in (children[:1] if node["type"] in _CHAINS else children) for name in _names_read(child)]


def top_level_names(expression: str) -> list[str]:
    """The members that it looks for in the document itself."""
    return _names_read(_compile(expression))


def _literals(node: Any) -> list[str]:
    if node["type"] == "literal":
        return [str(node["value"])] if isinstance(node["value"], str | int) else []
    return [text for child in node["children"] if isinstance(child, dict) for text in _literals(child)]


def _may_hold(node: Any, is_present: Callable[[str], bool]) -> bool:
    if node["type"] in ("and_expression", "or_expression"):
        sides = [_may_hold(child, is_present) for child in node["children"]]
        return all(sides) if node["type"] == "and_expression" else any(sides)
    is_negative = node["type"] == "not_expression" or node.get("value") == "ne"
    return not is_negative and any(map(is_present, _literals(node)))


def may_hold(expression: str, is_present: Callable[[str], bool]) -> bool:
    """For what cannot be parsed: whether the values that the expression asks for are present in it."""
    return _may_hold(_compile(expression), is_present)


def evaluate(expression: str, document: Any) -> Any:
    tree = _compile(expression)
    try:
        with localcontext(prec=_DIGITS):
            return _Interpreter().visit(tree, document)
    except jmespath.exceptions.JMESPathTypeError as error:
        # The library's own message quotes the value, which the transform may be there to hide.
        expected = " or ".join(error.expected_types)
        raise ExpressionError(f"{error.function_name}() needs {expected}, not {error.actual_type}") from None
    except ExpressionError:
        raise
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise ExpressionError(f"it cannot be applied to these values ({type(error).__name__})") from None


def holds(expression: str, document: Any) -> bool:
    """JMESPath's own truth: zero is true, and empty values are false."""
    result = evaluate(expression, document)
    return not (result is None or result is False or result in ("", [], {}))


def render(expression: str, document: Any) -> bytes:
    result = evaluate(expression, document)
    try:
        output = jsontext.dumps(result)
    except (ValueError, TypeError, RecursionError):
        raise ExpressionError("its result cannot be written as JSON") from None
    _check_size(len(output))
    return output
