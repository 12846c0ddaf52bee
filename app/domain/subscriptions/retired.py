"""The secrets that a subscription once had, as its versions record them."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import select

from app.domain.subscriptions.credentials import Credentials
from app.domain.subscriptions.decryption import Unreadable, open_credentials
from app.domain.subscriptions.destinations import list_private_urls
from app.domain.subscriptions.models import SubscriptionVersion
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.database import db


class Retirement(NamedTuple):
    field: str
    digest: str
    is_replaced: bool
    """False if the secret was removed and no other took its place."""
    actor_name: str | None


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def digests_by_field(credentials: Credentials) -> dict[str, str]:
    """Return a digest of each secret, under a field such as `auth.password`."""
    secrets = {f"protocol_options.{name}": key for name, key in credentials.keys.items()}
    secrets |= {f"headers.{name.lower()}": header.value for name, header in credentials.headers.items()}
    if credentials.auth:
        values = credentials.auth.values
        # With an empty password, the user name is the secret.
        name = next(name for name in ("client_secret", "password", "username") if values.get(name))
        secrets[f"auth.{name}"] = values[name]
    if credentials.tls and credentials.tls.values["client_key"]:
        secrets["tls.client_key"] = credentials.tls.values["client_key"]
    if credentials.destination:
        secrets |= {f"destination.{name}": str(value) for name, value in credentials.destination.values.items()}
    return {field: digest_of(secret) for field, secret in secrets.items()}


def _readable_versions(subscription_ids: Collection[int]) -> Iterator[tuple[str | None, Credentials]]:
    table = SubscriptionVersion
    versions = select(table.actor_name, table.credentials_encrypted).where(table.subscription_id.in_(subscription_ids))
    for actor_name, sealed in db.session.execute(versions.order_by(table.id)):
        with suppress(Unreadable):
            yield actor_name, open_credentials(sealed)


def list_retirements(subscription_ids: Collection[int]) -> Iterator[Retirement]:
    """Yield each secret that a change took out of use. The subscriptions are read as one history."""
    for (_, before), (actor_name, after) in pairwise(_readable_versions(subscription_ids)):
        if after.retired_secret_digest:
            yield Retirement("secret", after.retired_secret_digest, True, actor_name)
        later = digests_by_field(after)
        for field, digest in digests_by_field(before).items():
            if later.get(field) != digest:
                yield Retirement(field, digest, field in later, actor_name)


def urls_by_field(snapshot: Snapshot) -> dict[str, str]:
    urls = {"webhook_url": snapshot.webhook_url, "auth.token_url": (snapshot.auth or {}).get("token_url")}
    urls |= {f"destination.{name}": url for name, url in list_private_urls(snapshot).items()}
    return {field: url for field, url in urls.items() if url}


def find_who_left_urls(subscription_ids: Collection[int]) -> dict[tuple[str, str], str | None]:
    """Return who last moved away from each URL, by its field and the URL."""
    table = SubscriptionVersion
    versions = db.session.scalars(select(table).where(table.subscription_id.in_(subscription_ids)).order_by(table.id))
    return {
        field_and_url: after.actor_name
        for before, after in pairwise(versions)
        for field_and_url in urls_by_field(before.snapshot).items() - urls_by_field(after.snapshot).items()
    }
