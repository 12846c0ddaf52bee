"""The method `sendMessage` of Telegram's Bot API."""

import re
from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

from pydantic import BeforeValidator, Field

from app.foundation.fields import BlankIsNone, pattern_of
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Refusal
from app.wire.protocols.chat import Chat, ChatOptions, read_object, take_from_query, with_path
from app.wire.protocols.chat_text import Piece, join

_MAX_CHARACTERS = 4096
_MAX_WAIT_SECONDS = 3600
_ACTIVE_TEXT = re.compile(r"@|(?<![\w/])[/#$]\w")
"""Telegram finds mentions, commands and tags even in plain text, except within a `code` entity."""

_Token = Annotated[
    str,
    BeforeValidator(lambda given: given.strip().removeprefix("bot") if isinstance(given, str) else given),
    Field(max_length=200, pattern=pattern_of(r"^[0-9]+:[A-Za-z0-9_-]+$", Phrase("bad_bot_token"))),
]
_ChatId = Annotated[
    str,
    Field(
        coerce_numbers_to_str=True, pattern=pattern_of(r"^(-?[0-9]{1,20}|@[A-Za-z0-9_]{1,64})$", Phrase("bad_chat_id"))
    ),
]


class TelegramOptions(ChatOptions):
    token: Annotated[_Token | None, BlankIsNone] = None
    chat_id: Annotated[_ChatId | None, BlankIsNone] = Field(
        default=None, description=translatable("A number, such as -1001234567890, or a channel's @name.")
    )


def _length(text: str) -> int:
    """Telegram counts in UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2


class Telegram(Chat):
    name, service = "telegram", "Telegram"
    options = TelegramOptions

    def rate_limit(self, options: Mapping[str, Any]) -> float:
        """A person's chat, whose id is positive, takes one message a second. A group takes 20 a minute."""
        return 1 if str(options.get("chat_id")).isdecimal() else 20 / 60

    def split_url(self, url: str) -> tuple[str, dict[str, str]]:
        url, options = take_from_query(url, "chat_id", "text", "parse_mode")
        options = {"chat_id": options["chat_id"]} if "chat_id" in options else {}
        parts = urlsplit(url)
        found = re.fullmatch(r"(.*?)(?:/bot([0-9]+(?::|%3A)[^/]+)(?:/\w+)?|/sendMessage)/?", parts.path, re.IGNORECASE)
        if found is None:
            return url, options
        return parts._replace(path=found[1] or "/").geturl(), options | (
            {"token": unquote(found[2])} if found[2] else {}
        )

    def find_missing(self, url: str, options: Mapping[str, Any]) -> str | None:
        return next((name for name in ("token", "chat_id") if not options[name]), None)

    def add_credentials(self, url: str, options: Mapping[str, Any], timestamp: int) -> str:
        return with_path(url, f"/bot{options['token']}/sendMessage")

    def compose(self, pieces: list[Piece], options: Mapping[str, Any]) -> dict[str, Any]:
        entities, offset = [], 0
        for text, is_from_event in pieces:
            if is_from_event and _ACTIVE_TEXT.search(text):
                entities.append({"type": "code", "offset": offset, "length": _length(text)})
            offset += _length(text)
        fields = {"chat_id": options["chat_id"], "text": join(pieces), "link_preview_options": {"is_disabled": True}}
        return fields | ({"entities": entities} if entities else {})

    def check_length(self, fields: dict[str, Any]) -> None:
        self.refuse_over(_MAX_CHARACTERS, _length(fields["text"]))

    def read_refusal(self, status: int, body: bytes) -> Refusal | None:
        reply = read_object(body)
        if status == 200 and reply.get("ok") is True:
            return None
        description, parameters = str(reply.get("description", "")), reply.get("parameters")
        parameters = parameters if isinstance(parameters, dict) else {}
        about: dict[str, Any] = {
            "service": self.service,
            "status": status,
            "quote": description or body.decode(errors="replace"),
        }
        if isinstance(seconds := parameters.get("retry_after"), int):
            return Refusal(Phrase("chat_too_fast", **about), max(0, min(seconds, _MAX_WAIT_SECONDS)))
        if isinstance(chat_id := parameters.get("migrate_to_chat_id"), int):
            return Refusal(Phrase("chat_has_new_id", chat_id=str(chat_id)))
        if description and status in (401, 404):
            return Refusal(Phrase("chat_token_refused", **about))
        is_closed = (description and status == 403) or "chat not found" in description
        return Refusal(Phrase("chat_not_open" if is_closed else "chat_refused", **about))


PROTOCOL = Telegram()
