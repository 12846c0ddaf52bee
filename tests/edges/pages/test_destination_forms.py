"""The forms for each type of destination, and the pages that show what was sent to one."""

from playwright.sync_api import expect

from tests.support.site import SUBSCRIPTIONS, unique
from tests.workflows.test_destination_fields import MASK, create, queue_at


def test_the_console_asks_only_for_what_the_chosen_type_needs(site, console, receiver):
    subscription, secret = site.subscribe(receiver), unique("secret")
    own, save = f"/console/subscriptions/{subscription['id']}", console.get_by_role("button", name="Save")

    def field(label):
        return console.get_by_label(label, exact=True).filter(visible=True)

    def saved():
        save.click()
        expect(console.get_by_text("Saved.")).to_be_visible()
        return site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")

    console.goto(f"{own}/edit")
    expect(field("Most events")).to_have_count(0)
    field("Send in batches").check()
    field("Most events").fill("25")
    assert saved()["batch"]["max_events"] == 25

    console.goto(f"{own}/edit")
    field("Destination").select_option("sqs")
    for label in ("Webhook URL", "Topic", "Most events"):
        expect(field(label)).to_have_count(0)
    field("Queue URL").fill(queue_at(receiver)["queue_url"])
    field("Access key id").fill("AKIA1")
    field("Secret access key").fill(secret)
    save.click()
    expect(field("Region")).to_be_focused()
    field("Region").fill("eu-west-1")
    changed = saved()
    assert (changed["destination"], changed["batch"]) == (queue_at(receiver, secret_access_key=MASK), None)

    for tab in ("", "/history", "/edit"):
        assert console.goto(own + tab).ok
        assert secret not in console.content()
    field("Access key id").fill("AKIA2")
    assert saved()["destination"] == changed["destination"] | {"access_key_id": "AKIA2"}


def test_a_partner_adds_a_pulled_endpoint_and_is_offered_no_type_of_the_operators(site, partner_of):
    partner = site.add_partner()
    portal, new = partner_of(partner), f"/partners/{partner['id']}/new"
    assert 'value="kafka"' not in portal.read(new)
    fields = {"subscriber_name": "Own", "franchise_id": "*", "events": "order.paid", "webhook_url": "left over"}
    assert portal.post(new, **fields, **{"destination.type": "kafka"}).status_code == 403
    assert portal.post(new, **fields, **{"destination.type": "pull"}).ok
    (made,) = site.get(SUBSCRIPTIONS, partner_id=partner["id"])["data"]
    assert made["destination"] == {"type": "pull"}
    assert "Webhook URL" not in portal.read(f"/subscriptions/{made['id']}/settings")


def test_the_pages_of_a_queue_speak_of_no_url_and_offer_its_partner_no_action(site, operator, partner_of, receiver):
    receiver.answer = 500
    subscription = create(site, queue_at(receiver), max_attempts=1)
    dead = site.delivery(site.publish(subscription, {"total": 4711}), state="dead")
    page = operator.read(f"/deliveries/{dead['id']}")
    assert ("4711" in page, "POST http" in page, "None" in page.replace("None came", "")) == (True, False, False)
    assert subscription["id"] in operator.read("/subscriptions", q=f"{receiver.port}/1/orders")
    portal = partner_of(subscription)
    for path in ("/", "/settings"):
        assert "The operator manages this destination" in portal.read(path)
    assert "Send test event" not in portal.read("/")


def test_a_member_of_a_batch_shows_its_own_body_alone(site, operator, receiver):
    subscription = site.subscribe(receiver, batch={"max_events": 2, "max_wait_seconds": 300})
    first = site.publish(subscription, {"name": "first-member"})
    waiting = site.delivery(first)
    assert "It waits for its batch to fill" in operator.read(f"/deliveries/{waiting['id']}")
    site.publish(subscription, {"name": "second-member"})
    site.delivery(first, state="delivered")
    page = operator.read(f"/deliveries/{waiting['id']}")
    assert ("a batch of 2 events" in page, "first-member" in page, "second-member" in page) == (True, True, False)
