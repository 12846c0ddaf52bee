"""What a revision would change in a subscription. Nothing is written, so a dry run can ask too."""

from typing import Any, NamedTuple

from app.domain.subscriptions.credentials import MASK, new_secret
from app.domain.subscriptions.decryption import OpenVersion, Unreadable, lost_fields, open_secrets
from app.domain.subscriptions.inputs import SubscriptionChange
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import show_settings
from app.domain.subscriptions.revision import Revision
from app.domain.subscriptions.snapshot import Snapshot
from app.errors import Invalid, phrase_of
from app.foundation.phrases import Phrase
from app.wire.protocols import PROTOCOLS
from app.wire.protocols.base import Secret
from app.workflows.management.versions import salvage


class Difference(NamedTuple):
    changed: list[str]
    secrets: list[Secret]
    """The signing secrets after the change."""
    is_repair: bool


def check_secret(snapshot: Snapshot, secret: Secret) -> None:
    try:
        PROTOCOLS[snapshot.protocol].check_secret(secret.shared)
    except ValueError as error:
        raise Invalid(Phrase("bad_secret", cause=phrase_of(error)), "secret") from None


def readable_secrets(row: Subscription) -> list[Secret]:
    try:
        return open_secrets(row.secret_encrypted)
    except Unreadable:
        return []


def _has_damaged_version(row: Subscription, sent: dict[str, Any]) -> bool:
    """Whether the current version is damaged. Raises Invalid if `sent` does not replace every lost field."""
    try:
        OpenVersion.of(row.version)
    except Unreadable:
        for name in lost_fields(row.version):
            if name in SubscriptionChange.model_fields and name not in sent:
                raise Invalid(Phrase("stored_value_damaged"), name) from None
        return True
    return False


def changed_fields(old: Revision, new: Revision) -> list[str]:
    before, after = show_settings(old.snapshot), show_settings(new.snapshot)
    for settings, credentials in ((before, old.credentials), (after, new.credentials)):
        settings |= {"headers": credentials.headers, "auth": credentials.auth, "tls": credentials.tls}
        settings["destination"] = settings["destination"], credentials.destination
        settings["protocol_options"] |= credentials.keys
    return [name for name in after if after[name] != before[name]]


def find_difference(row: Subscription, new: Revision, sent: dict[str, Any]) -> Difference:
    """`new` is the result of applying `sent` to `row`."""
    is_repair, changed = _has_damaged_version(row, sent), changed_fields(salvage(row), new)
    secrets, given = readable_secrets(row), sent.get("secret")
    if given and given not in (MASK, secrets and secrets[0].shared):
        secrets = [Secret(given, secrets[0].seed) if secrets else new_secret(given)]
        changed.append("secret")
    return Difference(changed, secrets, is_repair)
