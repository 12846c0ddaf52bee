"""JSON Schema, enforced. No `$ref` is ever fetched."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import jsonschema_rs

from app.foundation import jsontext
from app.foundation.fields import storable

MAX_SCHEMA_BYTES = 65_536
MAX_EXPANDED_VALUES = 100_000
MAX_DIGITS = 400


def _check_numbers(document: Any) -> None:
    """The validator's arithmetic is exact, so 7e999999 would cost it a million digits."""
    waiting = [document]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, int | Decimal) and max(len(str(value)), abs(Decimal(value).adjusted())) > MAX_DIGITS:
            raise ValueError(f"a number has more than {MAX_DIGITS} digits when written out")


def _follow(root: Any, reference: str) -> Any:
    with suppress(LookupError, TypeError, ValueError):
        for step in unquote(reference).split("/")[1:]:
            root = root[int(step) if isinstance(root, list) else step.replace("~1", "/").replace("~0", "~")]
        return root


def _expanded_size(node: Any, root: Any, sizes: dict[int, int]) -> int:
    """Forty definitions that each use the next twice are short to write, and would take days to check."""
    if not isinstance(node, dict | list):
        return 1
    if id(node) not in sizes:
        sizes[id(node)] = 1  # What a recursive reference counts for.
        children = node
        if isinstance(node, dict):
            children = [child for name, child in node.items() if name not in ("$defs", "definitions")]
            if isinstance(reference := node.get("$ref"), str) and reference.startswith("#/"):
                children.append(_follow(root, reference))
        sizes[id(node)] += sum(_expanded_size(child, root, sizes) for child in children)
    return sizes[id(node)]


def _brief(error: jsonschema_rs.ValidationError) -> str:
    return storable(f"at /{'/'.join(map(str, error.instance_path))}: {error.message}"[:300])


@lru_cache(maxsize=512)
def compile_schema(schema: str) -> jsonschema_rs.Validator:
    """Raises ValueError, with the cause, unless `schema` is one that we can enforce."""
    try:
        document = jsontext.loads(schema.encode())
        _check_numbers(document)
        if _expanded_size(document, document, {}) > MAX_EXPANDED_VALUES:
            raise ValueError(f"its references expand to more than {MAX_EXPANDED_VALUES} values")
        return jsonschema_rs.validator_for(
            document,
            offline=True,
            validate_formats=True,
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000),
        )
    except jsonschema_rs.ValidationError as error:
        raise ValueError(f"is not a usable JSON Schema ({_brief(error)})") from None
    except (jsonschema_rs.ReferencingError, ValueError, RecursionError) as error:
        raise ValueError(f"is not a usable JSON Schema ({storable(str(error)[:300])})") from None


def find_mismatch(schema: str, value: Any) -> str | None:
    validator = compile_schema(schema)
    try:
        _check_numbers(value)
        validator.validate(value)
    except jsonschema_rs.ValidationError as error:
        return _brief(error)
    except ValueError as error:
        return storable(f"it holds a value that cannot be checked: {error}"[:300])
    return None
