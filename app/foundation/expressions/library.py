"""Every use of the jmespath package's internals.

The package has no public way to do these three things:

- To inspect an expression. We read its syntax tree, `ParsedResult.parsed`, and the table of functions.
- To limit the work that one expression causes. We subclass `TreeInterpreter`.
- To accept a Decimal as a number, so that amounts stay exact. We override two private methods of `Functions`.

So `setup.cfg` caps the package's version, and `tests/foundation/test_expression_checks.py` fails when these change.
"""

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Any

import jmespath
from jmespath import functions, visitor

from app.foundation import jsontext
from app.foundation.expressions.errors import ExpressionError
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings

MAX_STEPS = 200_000
MAX_DIGITS = 200
_BUILDERS = frozenset(("multi_select_list", "multi_select_dict", "function_expression", "projection"))

Node = dict[str, Any]
"""A node of the syntax tree. It has a `type`, a list of `children`, and for some types a `value`."""


@dataclass(frozen=True)
class Arity:
    count: int
    accepts_more: bool


@dataclass(slots=True)
class QuotedNumbers:
    """How one evaluation compares a number with a text that spells a number, and whether it has done so."""

    count_as_numbers: bool = False
    were_compared: bool = False


def parse_tree(expression: str) -> Node:
    """The package caches the tree, so the caller must not change it."""
    tree: Any = jmespath.compile(expression).parsed
    return dict(tree)


def children_of(node: Node) -> list[Node]:
    """A slice also lists its bounds as children, and these are left out."""
    return [child for child in node["children"] if isinstance(child, dict)]


def arity_of(function_name: str) -> Arity | None:
    """Return None if there is no such function."""
    function = _FUNCTIONS.FUNCTION_TABLE.get(function_name)
    if function is None:
        return None
    signature = function["signature"]
    return Arity(len(signature), bool(signature[-1].get("variadic")))


def interpret(tree: Node, document: Any, quoted: QuotedNumbers | None = None) -> Any:
    with localcontext(prec=MAX_DIGITS):
        return _Interpreter(quoted).visit(tree, document)


class _Functions(functions.Functions):
    """The built-in functions, with Decimal as a number. `_func_` is the package's documented prefix for a function."""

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
        return _to_number(value)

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
        # Python takes true to equal 1, and JSON does not.
        return any(item == wanted and isinstance(item, bool) == isinstance(wanted, bool) for item in subject)

    @functions.signature({"types": ["string"]}, {"types": ["array-string"]})
    def _func_join(self, separator: str, parts: list[str]) -> str:
        check_size(len(separator) * len(parts))
        return separator.join(parts)


def _with_decimal(names: list[str]) -> list[str]:
    return [*names, "Decimal"] if "float" in names else names


def _to_number(value: Any) -> Any:
    if isinstance(value, str):
        try:
            value = jsontext.loads(value.encode()) if not value.isdecimal() else int(value)
        except ValueError:
            return None
    return value if type(value) in (int, Decimal) else None


def _unquote(left: Any, right: Any) -> tuple[Any, Any] | None:
    """Return both values as numbers, if one is a number and the other is a text that spells a number."""
    if {type(left), type(right)} not in ({str, int}, {str, Decimal}):
        return None
    numbers = _to_number(left), _to_number(right)
    return None if None in numbers else numbers


def _can_be_ordered(left: Any, right: Any) -> bool:
    types = {type(left), type(right)}
    return types == {str} or types <= {int, Decimal, float}


def _roundable(value: Any) -> Any:
    if isinstance(value, Decimal) and abs(value.adjusted()) > MAX_DIGITS:
        raise ExpressionError(Phrase("number_too_long_to_round", limit=MAX_DIGITS))
    return value


def check_size(size: int) -> None:
    # Twice the event limit leaves room for any event, its envelope, and what a transform adds.
    limit = 2 * get_settings().webhook_max_event_bytes + 4096
    if size > limit:
        raise ExpressionError(Phrase("result_too_large", limit=limit))


class _Interpreter(visitor.TreeInterpreter):
    """Counts its steps, and limits the size of what an expression builds."""

    def __init__(self, quoted: QuotedNumbers | None) -> None:
        super().__init__(_OPTIONS)
        self._quoted = quoted
        self._steps = 0
        self._sizes: dict[int, tuple[Any, int]] = {}

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise ExpressionError(Phrase("too_many_steps", limit=MAX_STEPS))
        result = super().visit(node, *args, **kwargs)
        if node["type"] in _BUILDERS:
            check_size(self._size(result))
        if isinstance(result, list | str):
            # The next operation on the result takes time in proportion to its length.
            self._steps += len(result) // (10 if isinstance(result, list) else 100)
        elif isinstance(result, dict):
            self._steps += self._size(result) // 1000 if node["type"] in _BUILDERS else len(result) // 10
        return result

    def visit_comparator(self, node: Any, value: Any) -> Any:
        left, right = (self.visit(child, value) for child in node["children"])
        if self._quoted and type(left) is not type(right) and (numbers := _unquote(left, right)):
            self._quoted.were_compared = True
            if self._quoted.count_as_numbers:
                left, right = numbers
        if node["value"] not in ("eq", "ne") and not _can_be_ordered(left, right):
            return None
        return self.COMPARATOR_FUNC[node["value"]](left, right)

    def _size(self, value: Any) -> int:
        """Estimate the value's length as JSON. Sizes are cached by identity, as `[@, @]` doubles a value for free."""
        if not isinstance(value, dict | list):
            return len(value) if isinstance(value, str) else 1
        if id(value) not in self._sizes:
            children = [*value, *value.values()] if isinstance(value, dict) else value
            self._sizes[id(value)] = (value, 1 + sum(map(self._size, children)))
        return self._sizes[id(value)][1]


_FUNCTIONS = _Functions()
_OPTIONS = visitor.Options(custom_functions=_FUNCTIONS)
