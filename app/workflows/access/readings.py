"""Writing down that someone has read what the audit must know of. The entry is committed before they see it."""

from app.domain.access.audit import audit, audit_unless_recent
from app.domain.access.hiding import sees_content
from app.foundation.database import db


def note_content_opened(target_id: str | None) -> None:
    if sees_content():
        audit_unless_recent("content.opened", target_id)
        db.session.commit()


def note_export(what: str, target_id: str | None = None) -> None:
    audit(f"{what}.exported", target_id)
    db.session.commit()
