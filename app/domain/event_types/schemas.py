"""JSON Schema, enforced at a bounded cost. No `$ref` is ever fetched.

The validator is large, so it is imported when a schema is first used.
"""

from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from app.errors import BadValue
from app.foundation import jsontext
from app.foundation.fields import storable
from app.foundation.phrases import Phrase

if TYPE_CHECKING:
    from jsonschema_rs import ValidationError, Validator

    from app.domain.event_types.schema_cost import SchemaCost

MAX_SCHEMA_BYTES = 65_536
MAX_DIGITS = 400
MAX_STEPS = 50_000_000

_MAX_ERROR_COPIES = 100_000
_CHARACTERS_PER_STEP = 32
_STEPS_PER_FRACTION = 4
_SMALL_INTEGER = 2**63
_MAX_MESSAGE_LENGTH = 300
_MAX_CHEAP_PATTERN_BYTES = 32_768


class CompiledSchema(NamedTuple):
    validator: "Validator"
    cost: "SchemaCost"


def _weigh_number(number: int | Decimal) -> int:
    """The validator's arithmetic is exact, so 7e999999 would cost it a million digits."""
    if isinstance(number, int) and abs(number) < _SMALL_INTEGER:
        return 1
    digits = max(len(str(number)), abs(Decimal(number).adjusted()))
    if digits > MAX_DIGITS:
        raise BadValue(Phrase("schema_number_too_long", limit=MAX_DIGITS))
    return _STEPS_PER_FRACTION + digits // _CHARACTERS_PER_STEP


def _weigh_levels(document: Any) -> list[int]:
    """Count the values at each depth. A long string, a long number or a fraction counts as several values."""
    weights = []
    level = [document]
    name_characters = 0
    while level:
        weight = name_characters // _CHARACTERS_PER_STEP
        name_characters = 0
        members: list[Any] = []
        for value in level:
            if isinstance(value, str):
                weight += 1 + len(value) // _CHARACTERS_PER_STEP
            elif isinstance(value, int | Decimal):
                weight += _weigh_number(value)
            elif isinstance(value, dict):
                weight += 1
                members.extend(value.values())
                name_characters += sum(map(len, value))
            else:
                weight += 1
                members.extend(value if isinstance(value, list) else ())
        weights.append(weight)
        level = members
    return weights


def _total(weights: list[int], by_depth: list[int]) -> int:
    if len(weights) > len(by_depth):
        raise BadValue(Phrase("nested_too_deep", limit=jsontext.MAX_DEPTH))
    return sum(weight * each for weight, each in zip(weights, by_depth, strict=False))


def _brief(text: str) -> str:
    return storable(text[:_MAX_MESSAGE_LENGTH])


def _locate(error: "ValidationError") -> str:
    return _brief(f"at /{'/'.join(map(str, error.instance_path))}: {error.message}")


@lru_cache(maxsize=512)
def _compile(schema: str) -> CompiledSchema | str:
    """Return the compiled schema, or why it cannot be used. A failure is returned so that it is cached too."""
    import jsonschema_rs

    from app.domain.event_types.schema_cost import SchemaCost
    from app.domain.event_types.schema_graph import SchemaGraph

    try:
        document = jsontext.loads(schema.encode())
        _weigh_levels(document)
        cost = SchemaCost(SchemaGraph(document))  # This comes first, as compiling can be unbounded too.
        validator = jsonschema_rs.validator_for(
            document,
            offline=True,
            validate_formats=True,
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000),
        )
    except jsonschema_rs.ValidationError as error:
        return _locate(error)
    except (jsonschema_rs.ReferencingError, ValueError, RecursionError) as error:
        return _brief(str(error))
    return CompiledSchema(validator, cost)


def compile_schema(schema: str) -> CompiledSchema:
    """Raise BadValue, with the cause, unless Hooklane can enforce the schema."""
    compiled = _compile(schema)
    if isinstance(compiled, str):
        raise BadValue(Phrase("bad_schema", cause=compiled))
    return compiled


def has_costly_pattern(schema: str) -> bool:
    """Return whether a usable schema has a pattern that backtracks, or that compiles to a large automaton.

    The steps do not bound such a pattern's cost, and one long string can take it minutes.
    """
    import jsonschema_rs

    without_backtracking = jsonschema_rs.RegexOptions(size_limit=_MAX_CHEAP_PATTERN_BYTES)
    try:
        jsonschema_rs.validator_for(jsontext.loads(schema.encode()), offline=True, pattern_options=without_backtracking)
    except jsonschema_rs.ValidationError:
        return True
    return False


class Mismatch(NamedTuple):
    text: str
    """The text may quote the value."""
    rule: str | None = None
    """The place in the schema that refused the value, by which alerts tell one error from another."""


def find_mismatch(schema: str, value: Any) -> Mismatch | None:
    """Return why the value is refused, or None if it fits. This never raises, even for an unusable stored schema."""
    compiled = _compile(schema)
    if isinstance(compiled, str):
        return Mismatch(f"which cannot be used and must be replaced: {compiled}")
    try:
        weights = _weigh_levels(value)
        if _total(weights, compiled.cost.to_decide) > MAX_STEPS:
            advice = "simplify the schema, or send less"
            return Mismatch(f"since checking it could take more than {MAX_STEPS} steps: {advice}")
        if compiled.validator.is_valid(value):
            return None
        return _explain(compiled, value, weights)
    except ValueError as error:
        return Mismatch(_brief(f"it holds a value that cannot be checked: {error}"))


def _name_rule(error: "ValidationError") -> str:
    """The name holds only text from the schema, and none from the value."""
    from jsonschema_rs import ValidationErrorKind

    required = [error.kind.property] if isinstance(error.kind, ValidationErrorKind.Required) else []
    return _brief("/".join(map(str, [*error.schema_path, *required])))


def _explain(compiled: CompiledSchema, value: Any, weights: list[int]) -> Mismatch:
    from jsonschema_rs import ValidationError

    steps = _total(weights, compiled.cost.to_explain)
    copies = _total(weights, compiled.cost.error_copies)
    if steps <= MAX_STEPS and copies <= _MAX_ERROR_COPIES:
        try:
            compiled.validator.validate(value)
        except ValidationError as error:
            return Mismatch(_locate(error), _name_rule(error))
    return Mismatch("and is too large or too deep for us to say where")
