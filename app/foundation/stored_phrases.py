"""A phrase as two columns: JSON that anyone may read, and the quote. To erase the quote is to clear its column."""

from datetime import datetime
from typing import Any

from app.foundation import jsontext
from app.foundation.content import PrivateUrl
from app.foundation.fields import storable
from app.foundation.phrases import Phrase, in_utc

PhraseJson = dict[str, Any]
"""`{"code": "http_status", "params": {"status": 503}}`. A phrase among the parameters has the same form."""


def _write(value: Any) -> Any:
    match value:
        case Phrase():
            return json_of(value)
        case list():
            return [_write(item) for item in value]
        case datetime():
            return in_utc(value)
        case PrivateUrl():
            return value.without_path()
        case str():
            return storable(value)
    return value


def json_of(phrase: Phrase) -> PhraseJson:
    """Return the phrase's code and parameters, without its quote."""
    if not phrase.params:
        return {"code": phrase.code}
    return {"code": phrase.code, "params": {name: _write(value) for name, value in phrase.params.items()}}


def quote_of(phrase: Phrase) -> str | None:
    """Return the phrase's one quote, however deeply it is nested."""
    return next((storable(part.quote) for part in phrase.parts() if part.quote is not None), None)


def as_columns(name: str, phrase: Phrase | None) -> dict[str, Any]:
    """Return the values of the columns `name` and `name_quote`."""
    return {name: phrase and json_of(phrase), f"{name}_quote": phrase and quote_of(phrase)}


def as_parameter(phrase: Phrase) -> str:
    """Return the phrase, without its quote, for a statement's parameter of the type jsonb."""
    return jsontext.dumps(json_of(phrase)).decode()


def _read(value: Any) -> Any:
    if isinstance(value, list):
        return [_read(item) for item in value]
    return read_phrase(value) if isinstance(value, dict) else value


def read_phrase(stored: PhraseJson, quote: str | None = None) -> Phrase:
    return Phrase(stored["code"], quote, **{name: _read(value) for name, value in stored.get("params", {}).items()})


def read_if_set(stored: PhraseJson | None, quote: str | None = None) -> Phrase | None:
    return None if stored is None else read_phrase(stored, quote)


def as_fields(name: str, phrase: Phrase | None) -> dict[str, Any]:
    """Return the values of a view's fields `name`, `name_code` and `name_params`."""
    params = phrase and json_of(phrase).get("params", {})
    return {name: phrase, f"{name}_code": phrase and phrase.code, f"{name}_params": params}
