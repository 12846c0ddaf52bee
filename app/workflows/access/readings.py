"""Auditing reads of content, and exports. The entry is committed before the caller sees anything."""

from collections.abc import Collection

from app.domain.access.audit import audit, audit_unless_recent
from app.domain.access.rights import Caller
from app.foundation.database import db


def note_content_opened(caller: Caller, target_ids: Collection[str | None]) -> None:
    """A list that shows the content of several things gets one entry, which names none of them."""
    audit_unless_recent(caller, "content.opened", next(iter(target_ids)) if len(target_ids) == 1 else None)
    db.session.commit()


def note_export(what: str, target_id: str | None = None) -> None:
    audit(f"{what}.exported", target_id)
    db.session.commit()
