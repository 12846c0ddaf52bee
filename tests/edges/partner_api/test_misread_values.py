"""The partner's API questions the values that the portal would not have offered, or would have asked about."""

import pytest

from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, unique

pytestmark = pytest.mark.in_process


@pytest.fixture
def client(site):
    partner = site.add_partner(franchise_ids=["*"], allowed_events=["*"])
    yield PartnerClient(site, partner)
    site.call("DELETE", f"/internal/partners/{partner['id']}")


def endpoint(**fields):
    url = f"http://{PARTNERS_HOST}:9/{unique('hook')}"
    return {"subscriber_name": "Live", "webhook_url": url, "events": ["order.*"], "franchise_id": unique("f")} | fields


def test_a_list_of_franchises_is_refused(client):
    refusal = client.post("/endpoints", endpoint(franchise_id="f-1,f-2"), expect=422)
    assert (refusal["code"], refusal["field"]) == ("endpoint_of_several_franchises", "franchise_id")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"franchise_id": "f-2*"}, "is no wildcard"),
        ({"franchise_id": "f-1 f-2"}, "is taken as one id"),
        ({"events": ["order.*", "ordr.*"]}, "ordr.* matches no event type"),
        ({"events": ["webhook.*"]}, "webhook.* matches no event type"),
    ],
)
def test_a_value_that_would_match_nothing_gets_a_warning_when_it_is_set(client, fields, words):
    plain = client.post("/endpoints", endpoint())
    assert plain["warnings"] == []
    path = f"/endpoints/{plain['id']}"
    for saved in (client.post("/endpoints", endpoint(**fields)), client.call("PATCH", path, fields)):
        (warning,) = saved["warnings"]
        assert words in warning
    assert client.call("PATCH", path, fields)["warnings"] == []


def test_a_refusal_has_the_words_that_are_meant_for_a_partner(client):
    refusal = client.post("/endpoints", endpoint(webhook_url="http://127.0.0.1:9/"), expect=422)
    assert refusal["detail"].endswith("Use a URL that can be reached from the internet.")


def test_the_document_never_names_our_product(site):
    assert "hooklane" not in site.request("GET", "/partner-api/openapi.json").text.lower()
