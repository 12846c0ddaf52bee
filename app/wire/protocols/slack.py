"""Slack's incoming webhooks."""

import html
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from app.foundation.phrases import Phrase
from app.wire.protocols.base import Refusal
from app.wire.protocols.chat import Chat, ChatOptions, with_path
from app.wire.protocols.chat_text import Piece

_MAX_CHARACTERS = 40_000
_BEFORE_TOKEN = r"/services/[^/]+/[^/]+"
_ACTIVE_SIGN = re.compile(r"(?<![A-Za-z0-9])@|@(?=everyone|here)|\](?=[(:])")
"""The sign of a mention, but not that of an email address, and the bracket that ends a Markdown link's label."""
_ZERO_WIDTH_SPACE = "\u200b"
_CAUSES = {
    **dict.fromkeys(("invalid_token", "no_service", "no_service_id", "no_team", "team_disabled"), "chat_token_refused"),
    **dict.fromkeys(("channel_not_found", "channel_is_archived", "action_prohibited"), "chat_not_open"),
}


def _defuse(piece: Piece) -> str:
    """Servers that imitate Slack, such as Mattermost, ignore its switches, and find mentions and links in any text."""
    return _ACTIVE_SIGN.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", piece.text) if piece.is_from_event else piece.text


class Slack(Chat):
    name, service = "slack", "Slack"
    options = ChatOptions

    def rate_limit(self, options: Mapping[str, Any]) -> float:
        return 1

    def split_url(self, url: str) -> tuple[str, dict[str, str]]:
        """Servers that imitate Slack, such as Mattermost, have their token after `/hooks`."""
        parts = urlsplit(url)
        found = re.fullmatch(rf"(.*{_BEFORE_TOKEN}|.*/hooks)/([^/]+)/?", parts.path)
        if found is None:
            return url, {}
        return parts._replace(path=found[1]).geturl(), {"token": unquote(found[2])}

    def find_missing(self, url: str, options: Mapping[str, Any]) -> str | None:
        needs_token = re.search(rf"{_BEFORE_TOKEN}/?$", urlsplit(url).path)
        return "token" if needs_token and not options["token"] else None

    def add_credentials(self, url: str, options: Mapping[str, Any], timestamp: int) -> str:
        return with_path(url, f"/{quote(options['token'], safe='')}") if options["token"] else url

    def compose(self, pieces: list[Piece], options: Mapping[str, Any]) -> dict[str, Any]:
        """A mention or a labelled link needs `<` and `>`, which are escaped. Slack's other markup is switched off."""
        plain = dict.fromkeys(("mrkdwn", "link_names", "unfurl_links", "unfurl_media"), False)
        return {"text": html.escape("".join(map(_defuse, pieces)), quote=False), **plain}

    def check_length(self, fields: dict[str, Any]) -> None:
        self.refuse_over(_MAX_CHARACTERS, len(fields["text"]))

    def read_refusal(self, status: int, body: bytes) -> Refusal | None:
        answer = body.decode(errors="replace").strip()
        if status == 200 and answer == "ok":
            return None
        code = "chat_too_fast" if status == 429 else _CAUSES.get(answer, "chat_refused")
        return Refusal(Phrase(code, service=self.service, status=status, quote=answer))


PROTOCOL = Slack()
