"""Rows that the first release stored without something that later ones keep."""

from contextlib import closing

import pytest

from tests.edges.pages.visitor import Visitor
from tests.releases.restoring import FIRST, migrate, restored
from tests.support.receivers import Receiver
from tests.support.site import number

_CHOOSE_URL_IN_PORTAL = """
    WITH chosen AS (
        INSERT INTO webhook_subscription_versions
            (subscription_id, actor, action, changed, settings, credentials_encrypted)
        SELECT subscription_id, 'portal', 'changed', '["webhook_url"]',
            settings || jsonb_build_object('webhook_url', %(url)s), credentials_encrypted
        FROM webhook_subscription_versions WHERE id = (SELECT version_id FROM webhook_subscriptions WHERE id = %(id)s)
        RETURNING id)
    UPDATE webhook_subscriptions SET version_id = (TABLE chosen), webhook_url = %(url)s WHERE id = %(id)s"""
_SET_IN_EVERY_VERSION = "UPDATE webhook_subscription_versions SET settings = settings || %s WHERE subscription_id = %s"
_CLEANED = number(FIRST.subscribers["cleaned"]["id"])


def test_a_path_that_a_partner_chose_on_the_operators_origin_still_gets_its_sends(servers):
    same_origin, other_origin = FIRST.subscribers["standard"], FIRST.subscribers["ed25519"]
    with restored(servers, FIRST) as site, closing(Receiver()) as internal:
        for subscription, operators_url in ((same_origin, internal.url), (other_origin, "http://127.0.0.1:1/")):
            own = number(subscription["id"])
            site.sql(_SET_IN_EVERY_VERSION, [f'{{"webhook_url": "{operators_url}"}}', own])
            site.sql(_CHOOSE_URL_IN_PORTAL, {"id": own, "url": f"{internal.url}/v2"})
        migrate(site)
        # The dump's own receiver is out of reach, since another test may be listening there.
        site.start("web", "worker", WEBHOOK_ALLOWED_NETWORKS="127.0.0.1/32", PORTAL_ALLOWED_NETWORKS="")
        site.delivery(site.publish(same_origin), state="delivered")
        site.delivery(site.publish(other_origin), state="dead", error_kind="blocked_address")
        assert [request.target for request in internal.requests].count("/hooks/v2") == 1
        with closing(Visitor(f"{site.url}/portal")) as portal:
            portal.enter(site.act(same_origin, "portal-link", {})["url"])
            assert portal.post("/settings", webhook_url=f"{internal.url}/v3").status_code == 422


@pytest.mark.parametrize(
    ("settings", "expired_for"),
    [
        ('{"filter": "data.kept"}', [_CLEANED]),
        ('{"filter": "!(data.kept)"}', []),
        ('{"events": ["order.ready"]}', []),
    ],
)
def test_an_old_event_names_the_subscriptions_whose_deliveries_were_cleaned_up(servers, settings, expired_for):
    with restored(servers, FIRST) as site:
        site.sql(_SET_IN_EVERY_VERSION, [settings, _CLEANED])
        migrate(site)
        assert site.sql("SELECT expired_for FROM webhook_events WHERE franchise_id = 'f-cleaned'") == [
            {"expired_for": expired_for}
        ]
        assert site.sql("SELECT id FROM webhook_events WHERE 0 = ANY (expired_for)") == []
        records = site.sql("SELECT record_headers FROM webhook_rejected_events WHERE source_position IS NOT NULL")
        assert records == [{"record_headers": "[]"}]
