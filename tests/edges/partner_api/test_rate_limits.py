"""The limits that keep one partner from using up the server."""

from contextlib import closing

import pytest

from tests.conftest import QUICK
from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST

LIMIT = 40


@pytest.fixture(scope="module")
def site(servers):
    with closing(servers.new_site(**QUICK | {"PARTNER_RATE_LIMIT": str(LIMIT)})) as site:
        site.start("web")
        yield site


def partner_with_endpoint(site):
    partner = site.add_partner()
    return partner, site.subscribe(f"http://{PARTNERS_HOST}:9/hooks", partner_id=partner["id"], franchise_id="*")


def test_a_key_past_its_limit_is_told_when_to_try_again_and_its_partners_other_key_works(site):
    partner = site.add_partner()
    client = PartnerClient(site, partner)
    *served, refused = (client.request("GET", "/endpoints") for _ in range(LIMIT + 1))
    assert ({response.status_code for response in served}, refused.status_code) == ({200}, 429)
    seconds = int(refused.headers["Retry-After"])
    assert 0 < seconds <= 60
    assert refused.json()["detail"] == f"This key or link may make 40 requests a minute. Try again in {seconds} s."
    PartnerClient(site, partner).get("/endpoints")


@pytest.mark.parametrize(
    ("route", "allowed"),
    [
        ("POST /endpoints/{}/test", 2),
        ("POST /endpoints/{}/replay", 1),
        ("GET /deliveries", 20),
        ("PATCH /endpoints/{}", 4),
    ],
)
def test_more_keys_give_a_partner_no_more_of_what_is_costly(site, route, allowed):
    partner, endpoint = partner_with_endpoint(site)
    for _ in range(allowed):
        PartnerClient(site, partner).call(*route.format(endpoint["id"]).split())
    client = PartnerClient(site, endpoint)
    assert client.call(*route.format(endpoint["id"]).split(), expect=429)["params"]["limit"] == allowed
    client.get("/endpoints")
    neighbour, its_endpoint = partner_with_endpoint(site)
    PartnerClient(site, neighbour).call(*route.format(its_endpoint["id"]).split())
