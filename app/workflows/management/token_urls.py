"""Checking a partner's token URL against the address guard when it is saved."""

from app.domain.subscriptions.auth_inputs import BasicAuth, OAuth2Auth
from app.domain.subscriptions.queries import get_subscription
from app.domain.subscriptions.revision import check_address
from app.foundation.database import db


def check_token_url(auth: BasicAuth | OAuth2Auth | None, subscription_id: int | None = None) -> None:
    """This resolves a host name, so it must run before any lock is taken. A URL that is already stored passes."""
    if not isinstance(auth, OAuth2Auth):
        return
    if subscription_id is not None:
        stored = get_subscription(subscription_id).snapshot.auth or {}
        db.session.commit()
        if stored.get("token_url") == auth.token_url:
            return
    check_address(auth.token_url, "auth.token_url", exempt=False)
