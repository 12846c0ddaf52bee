"""What `apply` leaves as it is, whatever the file says. An old file must not undo a rotation or a disabling."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from app.domain.subscriptions.credentials import MASK
from app.domain.subscriptions.retired import (
    Retirement,
    digest_of,
    digests_by_field,
    find_who_left_urls,
    list_retirements,
    urls_by_field,
)
from app.domain.subscriptions.revision import Revision
from app.domain.subscriptions.snapshot import Snapshot
from app.wire.outbound.urls import locate
from app.wire.protocols.base import Secret

APPLY_COMMAND = "hooklane apply"
"""The name under which the history records the changes that `apply` makes."""
_WITH_SEPARATE_MEMBERS = ("headers", "protocol_options")
"""In any other field, a secret belongs with the members beside it, such as a user name."""


def keep_disabled(sent: dict[str, Any], stored: Snapshot) -> list[str]:
    """Remove `is_active` from `sent` if Hooklane disabled the subscription, and return the warnings."""
    if not (stored.disabled_reason and sent.get("is_active")):
        return []
    del sent["is_active"]
    return ["Hooklane disabled it, so it stays off. When its receiver works, resume it in the console or by the API."]


def _is_rotation(retirement: Retirement) -> bool:
    """A file may revert its own removal of a credential, and its own change to a header, which is often no secret."""
    if retirement.actor_name != APPLY_COMMAND:
        return True
    return retirement.is_replaced and not retirement.field.startswith("headers.")


def _describe_left(field: str) -> str:
    name, _, member = field.partition(".")
    rest = f" The rest of {name} is left as it is too." if member and name not in _WITH_SEPARATE_MEMBERS else ""
    return f"This {field} was rotated away, so it is not set again. Update the file or its variable.{rest}"


def _remove(sent: dict[str, Any], field: str) -> None:
    name, _, member = field.partition(".")
    if name in _WITH_SEPARATE_MEMBERS:
        sent[name] = {other: value for other, value in sent[name].items() if other.lower() != member}
        if sent[name]:
            return
    sent.pop(name, None)  # Two members of `auth` may be retired.


def _may_differ_by_token(wanted: str, current: str) -> bool:
    """A move to another origin does not count, because the file's credentials would be set for that origin."""
    with suppress(ValueError):  # The current URL may be missing or damaged.
        origin, target = locate(wanted)
        return wanted != current and target != "/" and origin == locate(current)[0]
    return False


def _find_retired_urls(old: Snapshot, new: Snapshot, subscription_ids: Collection[int]) -> list[str]:
    """Return the fields that would go back to a URL which somebody other than `apply` replaced."""
    current, wanted = urls_by_field(old), urls_by_field(new)
    differing = [(field, url) for field, url in wanted.items() if _may_differ_by_token(url, current.get(field, ""))]
    left_by = find_who_left_urls(subscription_ids) if differing else {}
    return [field for field, url in differing if left_by.get((field, url), APPLY_COMMAND) != APPLY_COMMAND]


def _find_retired_secrets(
    sent: dict[str, Any], old: Revision, new: Revision, signing: list[Secret], subscription_ids: Collection[int]
) -> list[str]:
    current, wanted = digests_by_field(old.credentials), digests_by_field(new.credentials)
    if signing:
        current["secret"] = digest_of(signing[0].shared)
    if sent.get("secret") not in (None, MASK):
        wanted["secret"] = digest_of(sent["secret"])
    differing = {field: digest for field, digest in wanted.items() if current.get(field) != digest}
    if not differing or not subscription_ids:
        return []
    retired = {(each.field, each.digest) for each in list_retirements(subscription_ids) if _is_rotation(each)}
    retired |= {("secret", digest_of(previous.shared)) for previous in signing[1:]}
    return [field for field, digest in differing.items() if (field, digest) in retired]


def keep_retired(
    sent: dict[str, Any], old: Revision, new: Revision, signing: list[Secret], subscription_ids: Collection[int]
) -> list[str]:
    """Remove from `sent` each secret or URL that was rotated away, and return the warnings.

    `new` is what `sent` would make of `old`. `signing` holds the current signing secret, and then any previous one.
    """
    left = _find_retired_secrets(sent, old, new, signing, subscription_ids)
    left += _find_retired_urls(old.snapshot, new.snapshot, subscription_ids)
    for field in left:
        _remove(sent, field)
    return [_describe_left(field) for field in left]
