"""What the protocols of chat services share. Each sends an event as one message of plain text.

These services take their token in the URL. Hooklane stores and logs the URL without it, and adds it for each send.
"""

import json
from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import AfterValidator, Field

from app.foundation import jsontext
from app.foundation.fields import ONE_WORD, BlankIsNone
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase, PhrasedError
from app.wire.protocols.base import Message, Options, Protocol, Request, common_headers
from app.wire.protocols.chat_text import Piece, check_template, render

OptionalKey = Annotated[Annotated[str, Field(max_length=500, pattern=ONE_WORD)] | None, BlankIsNone]


class TooLong(PhrasedError):
    """The service would refuse this message, or cut it short, however often it was sent."""


class ChatOptions(Options):
    """What a service needs is optional here, since a pasted URL may give it. See `Chat.find_missing`."""

    text: Annotated[str, Field(min_length=1, max_length=4000), AfterValidator(check_template)] = Field(
        default="{type} {ordering_key}",
        description=translatable("The message, such as: Order {ordering_key} is paid: {data.total}"),
    )
    token: OptionalKey = None


def take_from_query(url: str, *names: str) -> tuple[str, dict[str, str]]:
    """Return the URL without these parameters, and the values that it had for them."""
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    if not any(name in names for name, _ in pairs):
        return url, {}
    rest = parts._replace(query=urlencode([pair for pair in pairs if pair[0] not in names]))
    return rest.geturl(), {name: value for name, value in pairs if name in names and value}


def with_path(url: str, more: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=parts.path.rstrip("/") + more).geturl()


def read_object(body: bytes) -> dict[str, Any]:
    """A reply that is not a JSON object, such as a proxy's error page, counts as an empty one."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return reply if isinstance(reply, dict) else {}


class Chat(Protocol):
    service: ClassVar[str]
    """The service's name in messages."""
    key_names: ClassVar[tuple[str, ...]] = ("token",)
    multiline_names = ("text",)
    timeout_ms = 10_000

    @abstractmethod
    def split_url(self, url: str) -> tuple[str, dict[str, str]]:
        """Return a pasted URL as it is stored, and the options that it held."""

    @abstractmethod
    def find_missing(self, url: str, options: Mapping[str, Any]) -> str | None:
        """Return the name of an option without which nothing can be sent."""

    @abstractmethod
    def compose(self, pieces: list[Piece], options: Mapping[str, Any]) -> dict[str, Any]:
        """Return the request's body."""

    @abstractmethod
    def check_length(self, fields: dict[str, Any]) -> None:
        """Raise TooLong if the service cannot take the whole of this body."""

    def refuse_over(self, limit: int, length: int, code: str = "chat_text_too_long") -> None:
        if length > limit:
            raise TooLong(Phrase(code, service=self.service, length=length, limit=limit))

    def build(self, message: Message, timestamp: int) -> Request:
        fields = self.compose(render(message), message.options)
        self.check_length(fields)
        return Request(jsontext.dumps(fields), common_headers(message))

    def body_as_sent(self, message: Message, query: str) -> bytes:
        return jsontext.dumps(self.compose(render(message), message.options))
