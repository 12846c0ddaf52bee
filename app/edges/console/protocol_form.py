"""The form's fields for the protocols' options. They are read from each protocol's model, so a new one gets its own."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.snapshot import BLANK, Snapshot
from app.edges.pages.forms import Form
from app.wire.protocols import PROTOCOLS

_REMOVABLE_KEYS = ("sign_secret",)
"""Such a key is shown masked, and emptying its field removes it. Any other key's field is empty, and then keeps it."""


class Option(NamedTuple):
    """Protocols that have an option of the same name share its field."""

    name: str
    protocols: list[str]
    default: object
    choices: list[str] | None
    help: str | None
    is_key: bool
    is_multiline: bool

    @property
    def field(self) -> str:
        return f"protocol_options.{self.name}"


def protocol_names() -> list[str]:
    return sorted(PROTOCOLS, key=lambda name: (name != BLANK.protocol, PROTOCOLS[name].key_names != (), name))


@cache
def protocol_options() -> list[Option]:
    options: dict[str, Option] = {}
    for protocol in map(PROTOCOLS.__getitem__, protocol_names()):
        for name, schema in protocol.options.model_json_schema()["properties"].items():
            kinds = name in protocol.key_names, name in protocol.multiline_names
            new = Option(name, [], schema.get("default"), schema.get("enum"), schema.get("description"), *kinds)
            options.setdefault(name, new).protocols.append(protocol.name)
    return list(options.values())


def _as_typed(option: Option, snapshot: Snapshot) -> object:
    if option.name in _REMOVABLE_KEYS and option.name in snapshot.key_names:
        return MASK
    value = snapshot.protocol_options.get(option.name, option.default)
    return [f"{name}: {member}" for name, member in value.items()] if isinstance(value, dict) else value


def option_values(snapshot: Snapshot) -> dict[str, object]:
    return {option.field: _as_typed(option, snapshot) for option in protocol_options()}


def read_options(form: Form, texts: Mapping[str, str]) -> dict[str, Any]:
    """Return the chosen protocol's options among `texts`, or all of them if the protocol itself is among those."""
    texts = form.values if "protocol" in texts else texts
    typed = (option for option in protocol_options() if form["protocol"] in option.protocols and option.field in texts)
    options: dict[str, Any] = {}
    for option in typed:
        if texts[option.field].strip() or not option.is_key:
            options[option.name] = texts[option.field]
        elif option.name in _REMOVABLE_KEYS:
            options[option.name] = None
    return options
