"""Who did what, and to whom. An entry holds no secret and no content."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import to_json
from sqlalchemy import func, select

from app.domain.access.authors import current_author
from app.domain.access.models import AuditEntry
from app.domain.access.rights import Actor, Caller
from app.foundation.fields import Name
from app.foundation.ids import Kind
from app.foundation.paging import Page, PageQuery, Period, read_page
from app.foundation.statements import Runner, read_statements, run_in_session

ACCESS_SQL = read_statements(Path(__file__).with_name("access.sql"))

_KINDS_WITH_NAMES = (Kind.USER, Kind.API_KEY, Kind.PARTNER_KEY, Kind.SUBSCRIPTION, Kind.PARTNER, Kind.KAFKA_SOURCE)


class FieldChange(BaseModel):
    old: Any
    new: Any


Changes = Mapping[str, FieldChange | None]


class AuditView(BaseModel):
    created_at: datetime
    actor: Actor
    actor_name: str | None = Field(description="Null for a shared token or password, and for Hooklane itself.")
    action: str = Field(examples=["subscription.changed"])
    target_id: str | None
    target_name: str | None = Field(description="A user's email, or another target's name, as it was then.")
    changes: dict[str, FieldChange | None] = Field(description="By field. Only users and keys have their values here.")


class AuditQuery(PageQuery, Period):
    actor_name: Name | None = None
    target_id: Name | None = None
    target_name: Name | None = None
    action: Name | None = Field(default=None, description="The whole of one, or its start, such as `user`.")


def compare_fields(old: BaseModel | None, new: BaseModel, names: Iterable[str]) -> Changes:
    """Return the named fields that differ, with their values. `old` is None for something that is being created."""
    changes = {name: FieldChange(old=old and getattr(old, name), new=getattr(new, name)) for name in names}
    return {name: change for name, change in changes.items() if change.old != change.new}


def _number_of(target_id: str | None) -> int | None:
    return next((number for kind in _KINDS_WITH_NAMES if (number := kind.read(target_id or ""))), None)


def audit_each(run: Runner, action: str, target_ids: Sequence[str | None], changes: Changes | None = None) -> None:
    """Write the entries in the transaction of the change. Call this before a target's deletion is flushed."""
    author = current_author()
    run(
        ACCESS_SQL["audit"],
        actor=author.actor,
        name=author.name,
        action=action,
        targets=list(target_ids),
        numbers=[_number_of(target_id) for target_id in target_ids],
        changes=to_json(changes or {}).decode(),
    )


def audit(action: str, target_id: str | None = None, changes: Changes | None = None) -> None:
    audit_each(run_in_session, action, [target_id], changes)


def audit_unless_recent(caller: Caller, action: str, target_id: str | None) -> None:
    """Write at most one such entry in five minutes, since pages refresh themselves and programs poll."""
    about = {"actor": caller.actor, "name": caller.name, "action": action, "target": target_id}
    run_in_session(ACCESS_SQL["audit_unless_recent"], **about)


def _show(entry: AuditEntry) -> AuditView:
    return AuditView.model_validate(entry, from_attributes=True)


def list_audit(query: AuditQuery) -> Page[AuditView]:
    statement = query.narrow(select(AuditEntry), AuditEntry.created_at)
    for name in ("actor_name", "target_id", "target_name"):
        if value := getattr(query, name):
            statement = statement.where(func.lower(getattr(AuditEntry, name)) == func.lower(value))
    if query.action:
        statement = statement.where(AuditEntry.action.istartswith(query.action, autoescape=True))
    return read_page(statement, query, (AuditEntry.created_at, AuditEntry.id), _show)
