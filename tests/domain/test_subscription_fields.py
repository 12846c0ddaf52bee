"""Each field of a subscription follows its declaration."""

import itertools

import msgspec
import pytest

from app.domain.subscriptions.declaration import Editor
from app.domain.subscriptions.snapshot import BLANK, FIELDS, editable_by
from app.domain.subscriptions.status import why_off
from tests.support.site import number, path_of, unique


def test_a_portal_may_edit_only_the_fields_that_are_meant_for_it():
    of_subscriber = {"webhook_url", "events", "is_active", "contact_email"}
    of_partner = of_subscriber | {"subscriber_name", "franchise_id", "destination", "headers", "auth", "tls"}
    assert (set(editable_by(Editor.SUBSCRIBER)), set(editable_by(Editor.PARTNER))) == (of_subscriber, of_partner)


def test_a_request_cannot_set_a_field_that_only_hooklane_sets(site, receiver):
    subscription = site.subscribe(receiver)
    for name in FIELDS.keys() - editable_by(Editor.OPERATOR).keys():
        assert site.call("PATCH", path_of(subscription), {name: subscription[name]}, expect=422)["field"] == name


@pytest.mark.parametrize(
    ("fields", "status"),
    [({}, "untried"), ({"is_active": False}, "paused"), ({"is_active": False, "is_suspended": True}, "suspended")],
)
def test_the_api_gives_the_first_status_that_applies(site, receiver, fields, status):
    assert site.get(path_of(site.subscribe(receiver, **fields)))["status"] == status


def test_the_database_and_the_status_agree_on_what_is_switched_on(site, receiver):
    for is_active, is_suspended, is_partner_suspended in itertools.product((True, False), repeat=3):
        switches = {"is_active": is_active, "is_suspended": is_suspended}
        partner = site.add_partner(is_suspended=is_partner_suspended)
        subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id=unique("f"), **switches)
        (row,) = site.sql("SELECT is_on FROM webhook_subscriptions WHERE id = %s", [number(subscription["id"])])
        snapshot = msgspec.structs.replace(BLANK, **switches)
        assert row["is_on"] == (why_off(snapshot, is_partner_suspended=is_partner_suspended) is None)
