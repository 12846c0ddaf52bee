"""Changing a chat's URL and options. Its token is a secret, and never follows the URL to another origin."""

import hashlib
from typing import Any

from app.domain.access.rights import Actor
from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import BadValue, Invalid
from app.foundation.phrases import Phrase
from app.wire.outbound.urls import origin_of
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.chat import Chat
from app.wire.protocols.chat_text import check_against_envelope


def _chat_after(old: Snapshot, sent: dict[str, Any]) -> Chat | None:
    protocol = PROTOCOLS.get(sent.get("protocol", old.protocol))
    return protocol if isinstance(protocol, Chat) else None


def move_token_to_options(old: Snapshot, sent: dict[str, Any]) -> dict[str, Any]:
    """Return `sent` as if the user had given the options that its URL holds as options."""
    chat, url = _chat_after(old, sent), sent.get("webhook_url")
    if chat is None or not url:
        return sent
    url, in_url = chat.split_url(url)
    options = dict(sent.get("protocol_options", {}))
    for name, value in in_url.items():
        if name in chat.key_names and options.get(name) not in (None, "", MASK, value):
            raise Invalid(Phrase("chat_token_given_twice", name=name), f"protocol_options.{name}")
        options[name] = value
    return sent | {"webhook_url": url} | ({"protocol_options": options} if options else {})


def prepare_chat(old: Snapshot, sent: dict[str, Any], actor: Actor) -> dict[str, Any]:
    """Return `sent` with the token moved out of its URL. Raises Invalid if a stored key would go somewhere new."""
    chat = _chat_after(old, sent)
    if chat is None:
        return sent
    if old.protocol != chat.name and "webhook_url" not in sent and chat.split_url(old.webhook_url)[1]:
        if not old.is_exempt:  # Sending the URL would make the partner's choice count as the operator's.
            raise Invalid(Phrase("chat_token_needed_again"), "webhook_url")
        sent = sent | {"webhook_url": old.webhook_url}
    sent = move_token_to_options(old, sent)
    if old.protocol != chat.name or not old.webhook_url:
        return sent
    url, options = sent.get("webhook_url") or old.webhook_url, sent.get("protocol_options", {})
    kept = [name for name in old.key_names if options.get(name, MASK) == MASK]
    is_other_origin = origin_of(url) != origin_of(old.webhook_url)
    # The token may be the operator's, so a partner may not use it for another chat of the same service either.
    is_other_chat = actor == Actor.PORTAL and (url != old.webhook_url or bool(options))
    if "token" in kept and (is_other_origin or is_other_chat):
        raise Invalid(Phrase("chat_token_needed_again"), "webhook_url")
    if kept and is_other_origin:
        if actor != Actor.PORTAL:
            phrase = Phrase("stored_for_other_origin", origin=origin_of(old.webhook_url))
            raise Invalid(phrase, f"protocol_options.{kept[0]}")
        return sent | {"protocol_options": options | dict.fromkeys(kept)}  # A partner has no way to give them again.
    return sent


def check_chat(snapshot: Snapshot, keys: dict[str, str]) -> None:
    chat, options = _chat_after(snapshot, {}), snapshot.protocol_options | keys
    if chat is None:
        return
    if missing := chat.find_missing(snapshot.webhook_url, options):
        raise Invalid(Phrase("chat_option_missing", service=chat.service, name=missing), f"protocol_options.{missing}")
    try:
        if snapshot.transform is None:
            check_against_envelope(options["text"])
    except BadValue as error:
        raise Invalid(error.phrase, "protocol_options.text") from None


def chat_digest(snapshot: Snapshot, keys: dict[str, str]) -> str:
    """Tell apart the chats that share one URL. A token is random, so its hash gives nothing away."""
    if not snapshot.is_chat:
        return ""
    return hashlib.sha256(f"{keys.get('token')} {snapshot.protocol_options.get('chat_id')}".encode()).hexdigest()[:32]
