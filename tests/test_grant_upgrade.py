"""What the upgrade from the second release makes of its partners."""

from contextlib import closing

import pytest

from tests.edges.pages.visitor import Visitor
from tests.releases.restoring import LATEST, migrate, restored
from tests.support.site import SUBSCRIPTIONS, number, path_of

PARTNERS = LATEST.facts["partners"]
_SET = """
    UPDATE webhook_subscription_versions SET settings = settings || %s::jsonb
    WHERE id IN (SELECT version_id FROM webhook_subscriptions WHERE partner_id = %s)"""
_ONLY_PAID = '{"allowed_events": ["order.paid", "menu.*"], "has_own_allowed_events": true}'
_FAULTY = '{"filter": "total", "transform": "{sum: total}"}'


@pytest.fixture(scope="module")
def upgraded(servers):
    """First two partners' subscriptions get the same `allowed_events`, and a third's faulty expressions."""
    with restored(servers, LATEST) as site:
        for name in ("limited", "store"):
            site.sql(_SET, [_ONLY_PAID, number(PARTNERS[name]["id"])])
        site.sql(_SET, [_FAULTY, number(PARTNERS["suspended"]["id"])])
        migrate(site)
        site.start("web")
        yield site


def endpoints_of(site, name):
    return {row["subscriber_name"]: row for row in site.get(SUBSCRIPTIONS, partner_id=PARTNERS[name]["id"])["data"]}


def test_what_all_of_a_partners_subscriptions_share_is_copied_to_it_and_they_keep_their_own(upgraded):
    shared = {"filter": "data.total > `1`", "transform": "{sum: data.total}"}
    copied = {
        "filter": shared["filter"],
        "endpoint_defaults": {"transform": shared["transform"]},
        "allowed_events": ["order.paid"],
    }
    assert copied.items() <= upgraded.get(path_of(PARTNERS["limited"])).items()
    assert [shared.items() <= row.items() for row in endpoints_of(upgraded, "limited").values()] == [True, True]
    latest = upgraded.get(f"{path_of(PARTNERS['limited'])}/changes")["data"][0]
    assert (latest["actor"], {name: change["new"] for name, change in latest["changes"].items()}) == ("system", copied)


def test_allowed_events_are_not_copied_if_that_would_stop_events_that_the_operator_chose(upgraded):
    assert LATEST.subscribers["store"]["events"] == ["order.*"]
    partner = upgraded.get(path_of(PARTNERS["store"]))
    assert (partner["allowed_events"], partner["filter"], partner["stores"]) == (["order.*"], None, {})


def test_a_faulty_expression_that_was_copied_can_be_sent_back_but_no_new_one_can_be_set(upgraded):
    partner = upgraded.get(path_of(PARTNERS["suspended"]))
    copied = {"filter": "total", "endpoint_defaults": {"transform": "{sum: total}"}}
    assert copied.items() <= partner.items()
    assert upgraded.change(partner, **copied, name="Renamed")["name"] == "Renamed"
    new = {"filter": {"filter": "sum"}, "endpoint_defaults.transform": {"endpoint_defaults": {"transform": "sum"}}}
    for field, change in new.items():
        assert upgraded.call("PATCH", path_of(partner), change, expect=422)["field"] == field


def test_doctor_and_the_partners_page_name_the_endpoint_that_got_around_a_store(upgraded):
    around = endpoints_of(upgraded, "store")["every-store"]["id"]
    (line,) = (line for line in upgraded.run("doctor").stdout.splitlines() if "receives every store" in line)
    assert (around in line, line.count("receives every store")) == (True, 1)
    with closing(Visitor(f"{upgraded.url}/console")) as console:
        console.sign_in(upgraded.settings["CONSOLE_PASSWORD"])
        assert f"({around}) receives every store" in console.read(f"/partners/{PARTNERS['store']['id']}")


def test_erased_keys_are_not_hashed_under_a_key_that_the_processes_lack(servers):
    with restored(servers, LATEST) as site:
        site.sql("UPDATE webhook_events SET ordering_key = 'ann@example.com' WHERE erased_at IS NOT NULL")
        refused = site.run("migrate", WEBHOOK_SECRET_KEY="ab" * 32)
        assert (refused.returncode != 0, "WEBHOOK_SECRET_KEY is not the key" in refused.stderr) == (True, True)
        assert site.sql("SELECT id FROM webhook_hash_secrets") == []
        assert site.sql("SELECT id FROM webhook_events WHERE ordering_key = 'ann@example.com'")
