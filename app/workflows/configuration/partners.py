"""The file's `partners`."""

from sqlalchemy import select

from app.domain.access.rights import Actor
from app.domain.grants.grant import Grant
from app.domain.partners.inputs import NewPartner, PartnerChange
from app.domain.partners.models import Partner
from app.domain.partners.queries import settings_of
from app.foundation.database import db
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.workflows.configuration.documents import as_text
from app.workflows.configuration.steps import Entry, MadeSecrets, Section, Step, by_key, compare, fill_blanks, key_of
from app.workflows.management.partners import change_partner, create_partner, find_partner_changes


def _stores_in_force(row: Partner) -> dict[str, list[str]]:
    """A file leaves out the stores of withdrawn franchises, since no new partner could be created with them."""
    grant = row.grant
    return {franchise: stores for franchise, stores in row.stores.items() if grant.has_franchise(franchise)}


def _withdrawn_stores(row: Partner, fields: PartnerChange) -> dict[str, list[str]]:
    """Return the entries of the franchises that the change leaves withdrawn. They apply again to a later grant."""
    granted = set(fields.franchise_ids if "franchise_ids" in fields.model_fields_set else row.franchise_ids)
    grant = Grant(franchise_ids=granted, allowed_events=[])
    return {franchise: stores for franchise, stores in row.stores.items() if not grant.has_franchise(franchise)}


class Partners(Section):
    name, noun, key = "partners", "partner", "external_id"

    def __init__(self) -> None:
        self._rows = db.session.scalars(select(Partner).where(Partner.deleted_at.is_(None)).order_by(Partner.id)).all()
        self._by_key = by_key(self._rows, Kind.PARTNER)
        self.ids = {key: row.id for key, row in self._by_key.items()}
        """A partner that is still to be created has a negative id until it is saved."""
        self.keys = {row.id: key_of(row, Kind.PARTNER) for row in self._rows}

    def _remember(self, key: str, number: int) -> None:
        self.ids[key], self.keys[number] = number, key

    def plan(self, key: str, entry: Entry) -> Step:
        values = fill_blanks(as_text(entry), NewPartner)
        if key in self._by_key:
            del values[self.key]
            return self._plan_change(self._by_key[key], validate(PartnerChange, values))
        self._remember(key, -1 - len(self.ids))  # If this entry is faulty, those that name it are still valid.
        fields = validate(NewPartner, values)
        new = find_partner_changes(Partner(), fields)

        def save() -> MadeSecrets:
            self._remember(key, create_partner(fields, Actor.API).id)
            return {}

        return Step(True, compare({}, new, new), save)

    def _plan_change(self, row: Partner, fields: PartnerChange) -> Step:
        if "stores" in fields.model_fields_set:
            fields.stores = _withdrawn_stores(row, fields) | fields.stores
        new = find_partner_changes(row, fields)

        def save() -> MadeSecrets:
            change_partner(row.id, fields, Actor.API)
            return {}

        return Step(False, compare(settings_of(row), new, new), save)

    def export(self) -> list[Entry]:
        return [settings_of(row) | {self.key: self.keys[row.id], "stores": _stores_in_force(row)} for row in self._rows]
