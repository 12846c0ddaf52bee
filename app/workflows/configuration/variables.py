"""`${NAME}` in a field that may hold a secret. `$${NAME}` stands for that text itself."""

import os
import re
from typing import Any

from app.errors import Invalid
from app.foundation.phrases import Phrase

_REFERENCE = re.compile(r"\$(\$?)\{([^{}]{0,200})\}")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def _read_variable(reference: re.Match[str], field: str) -> str:
    is_escaped, name = reference[1], reference[2].strip()
    if is_escaped:
        return reference[0][1:]
    if not _NAME.fullmatch(name):
        raise Invalid(Phrase("bad_variable"), field)
    value = os.environ.get(name, "")
    if not value.strip():  # An empty value would count as no secret, and one would be generated.
        raise Invalid(Phrase("variable_not_set", name=name), field)
    return value


def expand(value: Any, field: str) -> Any:
    if isinstance(value, dict):
        return {name: expand(member, f"{field}.{name}") for name, member in value.items()}
    return _REFERENCE.sub(lambda found: _read_variable(found, field), value) if isinstance(value, str) else value


def escape(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: escape(member) for name, member in value.items()}
    return re.sub(r"\$(?=\{[^{}]{0,200}\})", "$$", value) if isinstance(value, str) else value
