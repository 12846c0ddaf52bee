"""Short-lived, encrypted storage for submitted forms and their responses."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

import msgspec
from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert

from app.domain.access.models import Submission
from app.errors import SetupError
from app.foundation import vault
from app.foundation.database import db


def _put(key: bytes, sealed: str | None, lasts: timedelta, *, only_if_free: bool) -> bool:
    values = {"sealed": sealed, "expires_at": func.now() + lasts}
    is_free = Submission.expires_at < func.now() if only_if_free else None
    statement = insert(Submission).values(key=key, **values)
    statement = statement.on_conflict_do_update(index_elements=["key"], set_=values, where=is_free)
    db.session.rollback()  # The view's uncommitted changes must not be committed with this row.
    is_put = db.session.scalar(statement.returning(Submission.key)) is not None
    db.session.commit()
    return is_put


def claim(key: bytes, lasts: timedelta) -> bool:
    """Reserve `key`, and return whether this request was the first to do so."""
    return _put(key, None, lasts, only_if_free=True)


def keep(key: bytes, value: object, lasts: timedelta) -> None:
    _put(key, vault.seal(msgspec.json.encode(value)), lasts, only_if_free=False)


def read(key: bytes) -> Any:
    sealed = db.session.scalar(select(Submission.sealed).filter_by(key=key).where(Submission.expires_at > func.now()))
    db.session.commit()
    with suppress(SetupError):  # The encryption key may have been retired since.
        return msgspec.json.decode(vault.unseal(sealed)) if sealed else None
    return None


def forget(key: bytes) -> None:
    db.session.rollback()
    db.session.execute(delete(Submission).filter_by(key=key))
    db.session.commit()


def forget_expired() -> int:
    db.session.execute(delete(Submission).where(Submission.expires_at < func.now()))
    return 0
