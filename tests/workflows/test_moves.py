"""Changing a URL and moving the waiting deliveries in one request."""

from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, path_of


def test_waiting_deliveries_keep_their_url_unless_the_change_asks_to_retarget(site, new_receiver):
    old, new = new_receiver(500), new_receiver()
    subscription = site.subscribe(old, retry_backoff=["1h"])
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, webhook_url=new.url + "/typo")
    assert site.delivery(delivery)["webhook_url"] == old.url
    site.change(subscription, webhook_url=new.url, retarget=True)
    assert site.delivery(delivery, state="delivered")["webhook_url"] == new.url


def test_a_partners_move_changes_only_the_url_and_never_a_notify_url(site, new_receiver):
    old, notified, new = new_receiver(500), new_receiver(500), new_receiver(host=PARTNERS_HOST)
    subscription = site.subscribe(old, retry_backoff=["1h"], protocol="hmac", transform="{n: data.n}")
    site.publish(subscription, {"n": 1, "card": "4242"})
    site.change(subscription, protocol="standard", transform=None, payload_format="raw")
    site.publish(subscription, {"n": 2})
    site.change(subscription, payload_format="envelope")
    site.publish(subscription, {"n": 3})
    callback = {"subscription_id": subscription["id"], "method": "order.paid", "data": {}, "notify_url": notified.url}
    site.post("/internal/callbacks", callback)
    site.wait_for_counts(subscription, retrying=4)
    notified.answer = 200
    PartnerClient(site, subscription).call(
        "PATCH", f"/endpoints/{subscription['id']}", {"webhook_url": new.url, "retarget": True}
    )
    site.wait_for_counts(subscription, delivered=4)

    def sent(receiver):
        return {(request.body, "x-webhook-signature" in request.headers) for request in receiver.requests}

    assert (sent(new), len(new.requests), len(notified.requests)) == (sent(old), 3, 2)
    assert (b'{"n":1}', True) in sent(new)
    history = site.get(f"{path_of(subscription)}/changes")["data"]
    assert [change["action"] for change in history[:2]] == ["retargeted", "changed"]
