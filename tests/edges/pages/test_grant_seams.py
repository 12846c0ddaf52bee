"""Where a partner's grant or an erasure meets another feature."""

import re

import pytest
import yaml

from tests.edges.pages.test_grant_pages import LIMITS, ORDER, PHONE, publish, subscribe
from tests.support.site import DELIVERIES, PARTNERS, PARTNERS_HOST, unique
from tests.workflows.test_partners import verdict_on


@pytest.fixture
def receiver(new_receiver):
    return new_receiver(host=PARTNERS_HOST)


@pytest.mark.parametrize(("answer", "state"), [(500, "dead"), (200, "delivered")])
def test_staff_cannot_retry_a_delivery_whose_event_has_left_the_grant(site, receiver, operator, answer, state):
    partner, receiver.answer = site.add_partner(), answer
    subscription = subscribe(site, partner, receiver, max_attempts=1)
    event = publish(site, partner, ORDER, store_id="s-2")
    delivery = site.delivery(event, state=state)
    site.change(partner, stores={partner["franchise_ids"][0]: ["s-1"]})

    retry = f"{DELIVERIES}/{delivery['id']}/retry"
    assert site.post(retry, expect=409)["code"] == "delivery_outside_grant"
    assert "Skipped 1" in operator.post("/deliveries/retry", ids=delivery["id"], confirmed="yes").text
    assert "/retry" not in verdict_on(site, event, subscription)["next_step"]
    site.change(partner, stores={})
    site.post(retry)
    site.delivery(delivery, attempt_number=2)


def test_deleting_the_transformed_endpoint_does_not_let_an_older_one_take_its_events(site, receiver, partner_of):
    partner = site.add_partner(endpoint_defaults=LIMITS["transform"])
    older = subscribe(site, partner, receiver.url + "/older", events=["order.closed"])
    transformed = subscribe(site, partner, receiver, **LIMITS["transform"])
    portal = partner_of(partner)
    assert portal.post(f"/subscriptions/{transformed['id']}/delete").ok
    assert portal.post(f"/subscriptions/{older['id']}/settings", events="order.paid").status_code == 403


@pytest.mark.parametrize("fields", [{}, {"protocol": "mdp", "protocol_options": {"app_key": "a"}}])
def test_the_portal_shows_no_signature_of_a_body_that_held_a_hidden_field(site, receiver, partner_of, fields):
    """With the rest of the body and the partner's own secret, a signature gives a short value away."""
    partner, receiver.answer = site.add_partner(), (200, b'{"code": 0}')
    subscription = subscribe(site, partner, receiver, **fields)
    page = f"/deliveries/{site.delivery(publish(site, partner, ORDER), state='delivered')['id']}"
    (request,) = receiver.requests
    signature, portal = (
        request.query.get("msgSignature") or request.headers["webhook-signature"],
        partner_of(subscription),
    )
    site.change(partner, hidden_fields=["card"])
    assert signature in portal.read(page)
    site.change(partner, hidden_fields=["customer.phone"])
    assert signature not in portal.read(page)


def test_a_file_sets_the_stores_of_its_franchises_and_leaves_those_of_withdrawn_ones(site):
    key, first, second = unique("key"), unique("f"), unique("f")

    def apply(franchise_ids, stores):
        entry = {"external_id": key, "name": "Partner", "allowed_events": ["*"], "franchise_ids": franchise_ids}
        (site.folder / f"{key}.yaml").write_text(yaml.safe_dump({"partners": [entry | {"stores": stores}]}))
        assert site.run("apply", f"{key}.yaml").returncode == 0
        return site.get(PARTNERS, external_id=key)["data"][0]["stores"]

    apply([first, second], {second: ["s-2"]})
    assert apply([first], {first: ["s-1"]}) == {first: ["s-1"], second: ["s-2"]}
    assert apply([first, second], {first: ["s-1"]}) == {first: ["s-1"]}


def test_a_viewer_does_not_see_an_ordering_key_in_a_producers_id_that_repeats_it(site):
    key, franchise = f"{unique('ann')}@example.com", unique("f")
    event = site.publish({"franchise_id": franchise}, ordering_key=key, source_event_id=key)
    viewer = {"headers": site.add_key("viewer")["headers"]}

    def read(**query):
        return site.request("GET", "/internal/events", params=query, **viewer).text

    assert event in read(franchise_id=franchise)
    assert key not in read(franchise_id=franchise)
    assert key in read(source_event_id=key)
    assert site.get(f"/internal/events/{event}")["source_event_id"] == key


def test_sending_the_erasure_form_again_does_not_show_the_sample_that_was_erased(site, operator):
    event = site.publish({"franchise_id": unique("f")}, ORDER)
    form = operator.get("/erasures").text.partition("Erase the content of events")[2].partition("</form>")[0]
    typed = dict(re.findall(r'type="hidden" name="(csrf_token|once|preview)" value="([^"]*)"', form)) | {
        "event_ids": event
    }
    counted = operator.post("/erasures", **typed)
    assert (PHONE in counted.text, 'name="preview"' in counted.text) == (True, False)
    assert "The content is erased" in operator.post("/erasures/start", event_ids=event).text
    assert PHONE not in operator.post("/erasures", **typed).text
