"""Who did what. An entry holds names and ids, and never a value."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from app.domain.access.authors import current_author
from app.domain.access.models import AuditEntry
from app.domain.access.rights import Actor, Caller
from app.foundation.fields import Name
from app.foundation.paging import Page, PageQuery, Period, read_page
from app.foundation.statements import Runner, read_statements, run_in_session

ACCESS_SQL = read_statements(Path(__file__).with_name("access.sql"))


class AuditView(BaseModel):
    created_at: datetime
    actor: Actor
    actor_name: str | None = Field(description="Null for a shared token or password, and for Hooklane itself.")
    action: str = Field(examples=["subscription.changed"])
    target_id: str | None


class AuditQuery(PageQuery, Period):
    actor_name: Name | None = None
    target_id: Name | None = None
    action: Name | None = Field(default=None, description="The whole of one, or its start, such as `user`.")


def audit_each(run: Runner, action: str, target_ids: Sequence[str | None]) -> None:
    """In the transaction of the change, and in the name of its author."""
    author = current_author()
    run(ACCESS_SQL["audit"], actor=author.actor, name=author.name, action=action, targets=list(target_ids))


def audit(action: str, target_id: str | None = None) -> None:
    audit_each(run_in_session, action, [target_id])


def audit_unless_recent(caller: Caller, action: str, target_id: str | None) -> None:
    """For a page that reads itself again every few seconds, or a program that polls."""
    about = {"actor": caller.actor, "name": caller.name, "action": action, "target": target_id}
    run_in_session(ACCESS_SQL["audit_unless_recent"], **about)


def _show(entry: AuditEntry) -> AuditView:
    return AuditView.model_validate(entry, from_attributes=True)


def list_audit(query: AuditQuery) -> Page[AuditView]:
    statement = query.narrow(select(AuditEntry), AuditEntry.created_at)
    for column, value in ((AuditEntry.actor_name, query.actor_name), (AuditEntry.target_id, query.target_id)):
        if value:
            statement = statement.where(func.lower(column) == func.lower(value))
    if query.action:
        statement = statement.where(AuditEntry.action.istartswith(query.action, autoescape=True))
    return read_page(statement, query, (AuditEntry.created_at, AuditEntry.id), _show)
