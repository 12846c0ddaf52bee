"""A whole receiver in each language, written for one subscription's protocol and options."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from flask import current_app
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from app.domain.subscriptions.models import Subscription
from app.wire.protocols.body_hmac import DEFAULTS, PLACEHOLDER, USUAL_NAMES


class Language(NamedTuple):
    name: str
    file_name: str
    command: str


LANGUAGES = {
    "python": Language("Python", "receiver.py", "python3 receiver.py"),
    "javascript": Language("JavaScript", "receiver.mjs", "node receiver.mjs"),
    "go": Language("Go", "receiver.go", "go run receiver.go"),
    "java": Language("Java", "Receiver.java", "java Receiver.java"),
}
_VARIABLES = {
    "standard": ("WEBHOOK_SECRET",),
    "ed25519": (),
    "hmac": ("WEBHOOK_SECRET",),
    "mdp": ("WEBHOOK_TOKEN",),
    "mdp_encrypted": ("WEBHOOK_TOKEN", "WEBHOOK_ENCODING_AES_KEY"),
}
"""The environment variables from which each scheme's receiver reads its secrets."""


class Sample(NamedTuple):
    code: Markup
    file_name: str
    command: str


def _literal(text: str | None) -> str:
    """A JSON string is also a string in each of the four languages."""
    return json.dumps(text, ensure_ascii=False)


def _terms(template: str) -> list[str]:
    """Turn `t={timestamp}` into the expressions `"t="` and `timestamp`."""
    pieces = PLACEHOLDER.split(template)
    return [piece if place % 2 else _literal(piece) for place, piece in enumerate(pieces) if piece]


def _describe_hmac(options: Mapping[str, Any]) -> dict[str, Any]:
    options = {**DEFAULTS, **options}
    signed, header = _terms(options["signed"]), options["header"].lower()
    value = _terms(options["value"]) if options["value"] else [_literal(options["prefix"]), "signature"]
    header_names = USUAL_NAMES | options["header_names"]
    used = [name for name in ("id", "timestamp") if name in signed + value]
    return {
        "algorithm": options["algorithm"],
        "is_base64": options["encoding"] == "base64",
        "variables": {name: _literal(header_names[name].lower()) for name in used},
        "signed": signed,
        "value": " + ".join(value),
        "headers": f"{_literal(header)}, {_literal(f'{header}-previous')}",
    }


def _scheme_of(subscription: Subscription) -> str:
    snapshot = subscription.snapshot
    if snapshot.protocol == "mdp" and snapshot.protocol_options["encryption"]:
        return "mdp_encrypted"
    return "ed25519" if subscription.public_key else snapshot.protocol


def has_sample(subscription: Subscription) -> bool:
    """A chat service checks its own requests, and only a webhook has a receiver."""
    return subscription.snapshot.destination["type"] == "webhook" and _scheme_of(subscription) in _VARIABLES


def write_sample(subscription: Subscription, language: str) -> Sample:
    snapshot, scheme = subscription.snapshot, _scheme_of(subscription)
    hmac = _describe_hmac(snapshot.protocol_options) if scheme == "hmac" else None
    code = current_app.jinja_env.get_template(f"portal/verify/{language}.txt").render(
        scheme=scheme,
        hmac=hmac,
        checks_time="timestamp" in hmac["signed"] if hmac else scheme in ("standard", "ed25519"),
        is_batched=snapshot.batch is not None,
        public_key=_literal(subscription.public_key),
        app_key=_literal(snapshot.protocol_options.get("app_key")),
    )
    settings = [f"{name}='…'" for name in _VARIABLES[scheme]]
    coloured = Markup(highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    return Sample(coloured, LANGUAGES[language].file_name, " ".join([*settings, LANGUAGES[language].command]))
