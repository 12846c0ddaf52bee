"""JSON Schema, enforced. No `$ref` is ever fetched."""

from functools import lru_cache
from typing import Any

import jsonschema_rs

from app import jsontext
from app.fields import storable

MAX_SCHEMA_BYTES = 65_536


def _brief(error: jsonschema_rs.ValidationError) -> str:
    return storable(f"at /{'/'.join(map(str, error.instance_path))}: {error.message}"[:300])


@lru_cache(maxsize=512)
def compile_schema(schema: str) -> jsonschema_rs.Validator:
    """Raises ValueError, with the cause, unless `schema` is one that we can enforce."""
    try:
        return jsonschema_rs.validator_for(
            jsontext.loads(schema.encode()),
            offline=True,
            validate_formats=True,
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000),
        )
    except jsonschema_rs.ValidationError as error:
        raise ValueError(f"is not a usable JSON Schema ({_brief(error)})") from None
    except (jsonschema_rs.ReferencingError, ValueError) as error:
        raise ValueError(f"is not a usable JSON Schema ({storable(str(error)[:300])})") from None


def find_mismatch(schema: str, value: Any) -> str | None:
    validator = compile_schema(schema)
    try:
        validator.validate(value)
    except jsonschema_rs.ValidationError as error:
        return _brief(error)
    except ValueError as error:
        return storable(f"it holds a value that cannot be checked: {error}"[:300])
    return None
