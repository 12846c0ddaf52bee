"""Making, changing and revoking API keys, and finding the one that a request carries."""

import math
import re
import time
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import select

from app.domain.access.audit import ACCESS_SQL, Changes, audit, compare_fields
from app.domain.access.models import ApiKey
from app.domain.access.rights import Actor, Caller, Role
from app.domain.access.tokens import hash_token, new_token
from app.errors import BadValue
from app.foundation.database import db
from app.foundation.fields import AnyCase, BlankIsNone, Name
from app.foundation.ids import Kind
from app.foundation.paging import Input, Page, PageQuery, read_page
from app.foundation.phrases import Phrase
from app.foundation.settings import Moment
from app.foundation.statements import run_alone

_PREFIX = "hlk_"
_KEY = re.compile(rf"{_PREFIX}[A-Za-z0-9_-]{{43}}")
_TRUSTED_SECONDS = 3
"""A process caches a key's role for this long."""

_known: dict[bytes, tuple[Caller, float]] = {}


def _check_future(moment: datetime) -> datetime:
    if moment <= datetime.now(UTC):
        raise BadValue(Phrase("not_in_future"))
    return moment


class Expiring(Input):
    expires_at: Annotated[Annotated[Moment, AfterValidator(_check_future)] | None, BlankIsNone] = None


class NewApiKey(Expiring):
    name: Name
    role: Annotated[Role, AnyCase]


class ApiKeyChange(Expiring):
    name: Name = Field(default_factory=str)
    role: Annotated[Role, AnyCase] = Field(default_factory=lambda: Role.VIEWER)


class ApiKeyView(BaseModel):
    id: str
    name: str
    role: Role
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None = Field(description="To within a minute.")


class CreatedApiKey(ApiKeyView):
    key: str = Field(description="Shown this once.")


def show_key(row: ApiKey) -> ApiKeyView:
    stored = {name: getattr(row, name) for name in ApiKeyView.model_fields}
    return ApiKeyView(**stored | {"id": Kind.API_KEY.show(row.id)})


def get_key(key_id: int) -> ApiKey:
    row = db.session.get(ApiKey, key_id)
    if row is None:
        raise Kind.API_KEY.missing()
    return row


def list_keys(query: PageQuery) -> Page[ApiKeyView]:
    return read_page(select(ApiKey), query, (ApiKey.created_at, ApiKey.id), show_key)


def _commit(row: ApiKey, action: str, changes: Changes) -> None:
    audit(f"api_key.{action}", Kind.API_KEY.show(row.id), changes)
    db.session.commit()
    _known.pop(row.key_hash, None)


def create_key(fields: NewApiKey) -> CreatedApiKey:
    key = _PREFIX + new_token()
    row = ApiKey(**fields.model_dump(), key_hash=hash_token(key))
    db.session.add(row)
    db.session.flush()
    _commit(row, "created", compare_fields(None, fields, ("role", "expires_at")))
    return CreatedApiKey(**dict(show_key(row)), key=key)


def change_key(key_id: int, fields: ApiKeyChange) -> ApiKey:
    row = get_key(key_id)
    before = show_key(row)
    for name, value in fields.model_dump(exclude_unset=True).items():
        setattr(row, name, value)
    db.session.flush()
    _commit(row, "changed", compare_fields(before, show_key(row), ApiKeyChange.model_fields))
    return row


def revoke_key(key_id: int) -> None:
    row = get_key(key_id)
    db.session.delete(row)
    _commit(row, "revoked", {})


def caller_with_key(key: str) -> Caller | None:
    if not _KEY.fullmatch(key):
        return None
    key_hash, now = hash_token(key), time.monotonic()
    caller, trusted_until = _known.get(key_hash, (None, 0))
    if now < trusted_until:
        return caller
    for found in run_alone(ACCESS_SQL["use_key"], hash=key_hash):
        caller = Caller.in_role(Actor.API, found.role, found.name)
        seconds_left = math.inf if found.seconds_left is None else found.seconds_left
        _known[key_hash] = caller, now + min(_TRUSTED_SECONDS, seconds_left)
        return caller
    _known.pop(key_hash, None)
    return None
