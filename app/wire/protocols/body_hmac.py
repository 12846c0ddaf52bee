"""A plain HMAC-SHA256 of the body, for receivers that already check one."""

import base64
import hmac
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from app.foundation.fields import AnyCase, pattern_of
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Message, Options, Protocol, Request, common_headers
from app.wire.protocols.headers import check_name


class HmacOptions(Options):
    header: Annotated[str, AfterValidator(lambda name: check_name(name, also=("webhook-signature",)))] = (
        "X-Webhook-Signature"
    )
    prefix: Annotated[str, StringConstraints(strip_whitespace=False)] = Field(
        default="sha256=",
        pattern=pattern_of(r"^([!-~][ -~]{0,63})?$", Phrase("bad_signature_prefix")),
    )
    encoding: Annotated[Literal["hex", "base64"], AnyCase] = "hex"


def sign(secret: str, body: bytes, options: Mapping[str, Any]) -> str:
    digest = hmac.digest(secret.encode(), body, "sha256")
    encoded = base64.b64encode(digest).decode() if options["encoding"] == "base64" else digest.hex()
    return f"{options['prefix']}{encoded}"


class BodyHmac(Protocol):
    name = "hmac"
    options = HmacOptions

    def build(self, message: Message, timestamp: int) -> Request:
        body = self.body_as_sent(message, "")
        headers = common_headers(message)
        for name, secret in zip(self.own_headers(message.options), message.secrets, strict=False):
            headers[name] = sign(secret.shared, body, message.options)
        return Request(body, headers)

    def own_headers(self, options: Mapping[str, Any]) -> tuple[str, ...]:
        return options["header"], f"{options['header']}-Previous"


PROTOCOL = BodyHmac()
