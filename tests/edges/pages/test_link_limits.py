"""A portal link counts against the same rate limits as its partner's keys."""

from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST


def test_a_link_cannot_send_the_test_events_that_its_partners_key_has_used_up(new_site, new_visitor):
    site = new_site("web", PARTNER_RATE_LIMIT="20")
    partner = site.add_partner()
    endpoint = site.subscribe(f"http://{PARTNERS_HOST}:9/hooks", partner_id=partner["id"], franchise_id="*")
    visitor = new_visitor("portal", site.url)
    visitor.enter(site.act(endpoint, "portal-link", {})["url"])
    PartnerClient(site, partner).post(f"/endpoints/{endpoint['id']}/test")
    refused = visitor.post("/test", event_type="order.paid")
    assert (refused.status_code, 0 < int(refused.headers["Retry-After"]) <= 60) == (429, True)
    assert "may send 1 test event" in refused.text
    assert 429 in [visitor.get("/settings").status_code for _ in range(20)]
