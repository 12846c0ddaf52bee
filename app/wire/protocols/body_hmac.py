"""An HMAC in a header, shaped by options to suit a receiver that already checks one."""

import base64
import hmac
import re
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    StringConstraints,
    model_serializer,
    model_validator,
)

from app.errors import BadValue
from app.foundation.fields import AnyCase, BlankIsNone, pattern_of
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Message, Options, Protocol, Request, common_headers
from app.wire.protocols.headers import check_name, check_value

USUAL_NAMES = {
    "id": "webhook-id",
    "type": "webhook-event-type",
    "attempt": "webhook-attempt",
    "timestamp": "webhook-timestamp",
}
DEFAULTS: dict[str, Any] = {"algorithm": "sha256", "signed": "{body}", "value": None, "header_names": {}}
"""These options are stored and shown only where they differ from their defaults."""
PLACEHOLDER = re.compile(r"\{\s*(\w+)\s*\}")


def _check_template(template: str, *, required: str) -> str:
    """Return the template with each placeholder in lower case and without spaces."""
    names, allowed = [name.lower() for name in PLACEHOLDER.findall(template)], (required, "timestamp", "id")
    if unknown := [name for name in names if name not in allowed]:
        choices = ", ".join(f"{{{name}}}" for name in allowed)
        raise BadValue(Phrase("unknown_placeholder", name=f"{{{unknown[0]}}}", choices=choices))
    if names.count(required) != 1:
        raise BadValue(Phrase("placeholder_needed_once", name=f"{{{required}}}"))
    return PLACEHOLDER.sub(lambda found: f"{{{found[1].lower()}}}", template)


def _read_pairs(given: Any) -> Any:
    """A form gives the names as text, such as `id: X-Delivery, type: X-Event`, or as JSON."""
    if not isinstance(given, str):
        return given
    entries = re.split("[,\n]", re.sub("[{}\"']", "", given))
    pairs = [re.split("[:=]", entry, maxsplit=1) for entry in entries if entry.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise BadValue(Phrase("bad_header_names"))
    return dict(pairs)


def _check_header_names(given: dict[str, str]) -> dict[str, str]:
    names = {role.lower(): name for role, name in given.items()}
    if names.keys() - USUAL_NAMES.keys():
        raise BadValue(Phrase("bad_header_names"))
    return {role: check_name(name, also=(USUAL_NAMES[role],)) for role, name in names.items()}


_Template = Annotated[str, Field(max_length=200, pattern=pattern_of(r"^[^\x00]*$", Phrase("character_not_allowed")))]
_Signed = Annotated[_Template, AfterValidator(partial(_check_template, required="body"))]
_Value = Annotated[
    _Template, AfterValidator(check_value), AfterValidator(partial(_check_template, required="signature"))
]


class HmacOptions(Options):
    header: Annotated[str, AfterValidator(lambda name: check_name(name, also=("webhook-signature",)))] = (
        "X-Webhook-Signature"
    )
    prefix: Annotated[str, StringConstraints(strip_whitespace=False)] = Field(
        default="sha256=",
        pattern=pattern_of(r"^([!-~][ -~]{0,63})?$", Phrase("bad_signature_prefix")),
    )
    encoding: Annotated[Literal["hex", "base64"], AnyCase] = "hex"
    algorithm: Annotated[Literal["sha256", "sha1", "sha512"], AnyCase] = DEFAULTS["algorithm"]
    signed: _Signed = Field(
        default=DEFAULTS["signed"], description=translatable("What is signed, from {body}, {timestamp} and {id}.")
    )
    value: Annotated[_Value | None, BlankIsNone] = Field(
        default=DEFAULTS["value"],
        description=translatable("Such as t={timestamp},v1={signature}. Empty means the prefix, then the signature."),
    )
    header_names: Annotated[dict[str, str], BeforeValidator(_read_pairs), AfterValidator(_check_header_names)] = Field(
        default=DEFAULTS["header_names"],
        description=translatable("Other names for the id, type, attempt and timestamp headers, as id: X-Delivery."),
    )

    @model_validator(mode="after")
    def _refuse_a_name_used_twice(self) -> Self:
        names = [name.lower() for name in PROTOCOL.own_headers(dict(self))]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise BadValue(Phrase("header_named_twice", name=repeated[0]))
        return self

    @model_serializer(mode="wrap")
    def _leave_out_defaults(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in serialize(self).items() if (name, value) not in DEFAULTS.items()}


def _fill(template: str, values: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: values[found[1]], template)


def sign(secret: str, body: bytes, options: Mapping[str, Any], webhook_id: str = "", timestamp: str = "") -> str:
    """Return the value of the signature's header."""
    options, values = {**DEFAULTS, **options}, {"id": webhook_id, "timestamp": timestamp}
    before, after = (_fill(part, values).encode() for part in options["signed"].split("{body}"))
    digest = hmac.digest(secret.encode(), before + body + after, options["algorithm"])
    signature = base64.b64encode(digest).decode() if options["encoding"] == "base64" else digest.hex()
    if options["value"] is None:
        return f"{options['prefix']}{signature}"
    return _fill(options["value"], values | {"signature": signature})


class BodyHmac(Protocol):
    name = "hmac"
    options = HmacOptions
    multiline_names = ("signed",)

    def build(self, message: Message, timestamp: int) -> Request:
        body, options = self.body_as_sent(message, ""), message.options
        headers, other_names = common_headers(message), options.get("header_names", {})
        if "timestamp" in other_names or "{timestamp}" in options.get("signed", "") + options.get("value", ""):
            headers[USUAL_NAMES["timestamp"]] = str(timestamp)
        for role, name in other_names.items():
            if USUAL_NAMES[role] in headers:
                headers[name] = headers.pop(USUAL_NAMES[role])
        for name, secret in zip(self.own_headers(options)[:2], message.secrets, strict=False):
            headers[name] = sign(secret.shared, body, options, message.webhook_id, str(timestamp))
        return Request(body, headers)

    def attempt_header(self, options: Mapping[str, Any]) -> str:
        return str(options.get("header_names", {}).get("attempt", USUAL_NAMES["attempt"]))

    def own_headers(self, options: Mapping[str, Any]) -> tuple[str, ...]:
        return options["header"], f"{options['header']}-Previous", *options.get("header_names", {}).values()


PROTOCOL: Protocol = BodyHmac()
