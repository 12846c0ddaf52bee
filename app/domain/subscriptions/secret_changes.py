"""When a subscription's secrets last changed. A form cannot tell that from their values, which it never shows."""

from sqlalchemy import func, select

from app.domain.subscriptions.models import SubscriptionVersion
from app.domain.subscriptions.snapshot import FIELDS
from app.foundation.database import db


def find_secret_versions(subscription_id: int) -> dict[str, int]:
    """For each field that holds a secret, return the id of the last version that changed it, or 0."""
    table, names = SubscriptionVersion, [name for name, setting in FIELDS.items() if setting.is_secret]
    latest = [func.coalesce(func.max(table.id).filter(table.changed.has_key(name)), 0) for name in names]
    ids = db.session.execute(select(*latest).where(table.subscription_id == subscription_id)).one()
    return dict(zip(names, ids, strict=True))
