"""The custom robots of DingTalk's groups. DingTalk answers a failure with HTTP 200 too."""

import base64
import hmac
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from pydantic import Field

from app.foundation import jsontext
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.outbound.urls import with_query
from app.wire.protocols.base import Refusal
from app.wire.protocols.chat import Chat, ChatOptions, OptionalKey, read_object, take_from_query
from app.wire.protocols.chat_text import Piece, join

_MAX_BODY_BYTES = 20_000
_BAN_SECONDS = 600
"""A robot that sends more than 20 messages in a minute is refused for this long."""
_CAUSES = {
    **dict.fromkeys(("130101", "410100"), "chat_too_fast"),
    **dict.fromkeys(("300001", "300005", "400101"), "chat_token_refused"),
    **dict.fromkeys(("400013", "400102", "400106"), "chat_not_open"),
    "310000": "chat_security_refused",
}


class DingTalkOptions(ChatOptions):
    sign_secret: OptionalKey = Field(
        default=None, description=translatable("Only if the robot's security settings ask for a signature.")
    )


class DingTalk(Chat):
    name, service = "dingtalk", "DingTalk"
    options = DingTalkOptions
    key_names = ("token", "sign_secret")

    def rate_limit(self, options: Mapping[str, Any]) -> float:
        return 20 / 60

    def split_url(self, url: str) -> tuple[str, dict[str, str]]:
        """A pasted signature is dropped, because it is good for only an hour."""
        url, found = take_from_query(url, "access_token", "timestamp", "sign")
        return url, {"token": found["access_token"]} if "access_token" in found else {}

    def find_missing(self, url: str, options: Mapping[str, Any]) -> str | None:
        return None if options["token"] else "token"

    def add_credentials(self, url: str, options: Mapping[str, Any], timestamp: int) -> str:
        query = {"access_token": options["token"]}
        if secret := options["sign_secret"]:
            milliseconds = timestamp * 1000
            digest = hmac.digest(secret.encode(), f"{milliseconds}\n{secret}".encode(), "sha256")
            query |= {"timestamp": milliseconds, "sign": base64.b64encode(digest).decode()}
        return with_query(url, urlencode(query))

    def compose(self, pieces: list[Piece], options: Mapping[str, Any]) -> dict[str, Any]:
        """A message of the type `text` has no markup, and mentions only those whom `at` lists."""
        return {"msgtype": "text", "text": {"content": join(pieces)}, "at": {"isAtAll": False}}

    def check_length(self, fields: dict[str, Any]) -> None:
        self.refuse_over(_MAX_BODY_BYTES, len(jsontext.dumps(fields)), "chat_body_too_large")

    def read_refusal(self, status: int, body: bytes) -> Refusal | None:
        reply = read_object(body)
        errcode = str(reply.get("errcode"))
        if status == 200 and errcode == "0":
            return None
        cause = _CAUSES.get(errcode, "chat_refused")
        quote = f"{errcode} {reply.get('errmsg', '')}" if "errcode" in reply else body.decode(errors="replace")
        phrase = Phrase(cause, service=self.service, status=status, quote=quote)
        return Refusal(phrase, _BAN_SECONDS if cause == "chat_too_fast" else 0)


PROTOCOL = DingTalk()
