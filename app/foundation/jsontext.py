"""JSON that keeps every number's exact value, within a limit on nesting."""

import json
from decimal import Decimal
from typing import Any, NoReturn

import msgspec

MAX_DEPTH = 64


class TooComplex(ValueError):
    """The text may be JSON, but is past a limit."""


def _refuse_constant(name: str) -> NoReturn:
    raise json.JSONDecodeError(f"{name} is not a JSON number", name, 0)


_decode = msgspec.json.Decoder(float_hook=Decimal).decode
_decode_roughly = msgspec.json.Decoder().decode
# The standard decoder is slower, but it alone accepts half of a surrogate pair, which JavaScript producers emit.
_decode_leniently = json.JSONDecoder(parse_float=Decimal, parse_constant=_refuse_constant).decode
_decode_roughly_and_leniently = json.JSONDecoder(parse_constant=_refuse_constant).decode
dumps = msgspec.json.Encoder(decimal_format="number").encode


def loads(data: bytes, max_depth: int = MAX_DEPTH, *, exact: bool = True) -> Any:
    """Parse UTF-8 JSON. Raises `TooComplex` past a limit, and another ValueError if it is not JSON."""
    try:
        value = _decode(data) if exact else _decode_roughly(data)
    except (ValueError, ArithmeticError, RecursionError):
        value = _load_leniently(data.decode(), exact)
    if data.count(b"{") + data.count(b"[") > max_depth:
        _check_depth(value, max_depth)
    return value


def _load_leniently(text: str, exact: bool) -> Any:
    try:
        return _decode_leniently(text) if exact else _decode_roughly_and_leniently(text)
    except RecursionError:
        raise TooComplex(f"it is nested more than {MAX_DEPTH} deep") from None
    except json.JSONDecodeError:
        raise
    except (ValueError, ArithmeticError):
        raise TooComplex("it holds a number of more than 4,300 digits") from None


def _check_depth(value: Any, max_depth: int) -> None:
    level = [value]
    for _ in range(max_depth + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise TooComplex(f"it is nested more than {MAX_DEPTH} deep")
