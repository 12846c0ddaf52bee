"""The pulls that are still open when a subscription's type changes away from `pull`."""

from tests.support.pullers import Puller
from tests.support.waiting import wait_for


def pull_and_move(site, receiver):
    """Return the puller and what it holds, once the new destination has been tried."""
    puller = Puller(site, retry_backoff=["1h"])
    puller.publish()
    (pulled,) = puller.pull()
    site.change(puller.subscription, destination={"type": "webhook"}, webhook_url=receiver.url)
    site.delivery(pulled, attempt_number=2)
    return puller, pulled


def error_codes(site, delivery):
    return [attempt["error_code"] for attempt in site.delivery(delivery)["attempts"]]


def test_a_pull_can_be_acknowledged_after_the_new_destination_was_tried(site, receiver):
    puller, pulled = pull_and_move(site, receiver)
    assert [puller.ack([pulled]), puller.ack([pulled])] == [1, 0]
    assert error_codes(site, pulled) == [None, None]
    puller.client.post(f"{puller.path}/pull", expect=409)


def test_a_pull_that_is_acknowledged_before_the_new_destination_is_tried_is_delivered(site, receiver):
    puller = Puller(site)
    puller.publish()
    (pulled,) = puller.pull()
    site.change(puller.subscription, destination={"type": "webhook"}, webhook_url=receiver.url, is_active=False)
    assert puller.ack([pulled]) == 1
    assert site.delivery(pulled)["state"] == "delivered"


def test_a_pull_that_nobody_acknowledges_is_closed_by_its_timeout(site, receiver):
    puller, pulled = pull_and_move(site, receiver)
    puller.time_out([pulled])
    site.sweep()
    wait_for(lambda: error_codes(site, pulled) == ["not_acknowledged", None], 10)
    assert site.delivery(pulled)["state"] == "delivered"
