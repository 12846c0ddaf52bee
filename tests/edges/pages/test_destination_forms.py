"""The forms for each type of destination, and the pages that show what was sent to one."""

from playwright.sync_api import expect

from tests.support.site import SUBSCRIPTIONS, unique
from tests.workflows.test_destination_fields import MASK, create, kafka_with_token_url, queue_at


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


def test_kafka_takes_pasted_certificates_and_s3_can_take_its_place(site, console, receiver, authority):
    subscription, client = site.subscribe(receiver), authority.issue_cert("shop.example")
    edit, certificate = f"/console/subscriptions/{subscription['id']}/edit", client.cert_chain_pems[0].bytes().decode()
    key, server = client.private_key_pem.bytes().decode(), f"127.0.0.1:{receiver.port}"

    def save(choices, typed):
        console.goto(edit)
        assert key.splitlines()[1] not in console.content()
        for label, value in choices.items():
            console.get_by_label(label, exact=True).filter(visible=True).select_option(value)
        for label, text in typed.items():
            console.get_by_label(label, exact=True).filter(visible=True).fill(text.replace("\n", "\r\n"))
        console.get_by_role("button", name="Save").click()
        expect(console.get_by_text("Saved.")).to_be_visible()
        return site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")

    menus = {"Destination": "kafka", "Security protocol": "SASL_SSL", "SASL mechanism": "SCRAM-SHA-512"}
    place = {"Bootstrap servers": f" SASL_SSL://{server} ", "Topic": "orders "}
    login = {"SASL user name": "shop", "SASL password": "secret"}
    pems = {"CA certificate": authority.cert_pem.bytes().decode(), "Client certificate": key + certificate}
    kafka = save(menus, place | login | pems | {"Client key": key})["destination"]
    assert (kafka["bootstrap_servers"], kafka["ssl_certfile"], kafka["ssl_keyfile"]) == (server, certificate, MASK)
    assert save({}, {"Topic": "other"})["destination"] == kafka | {"topic": "other"}
    without_key = save({}, {"Client certificate": "", "Client key": ""})["destination"]
    assert (without_key["ssl_keyfile"], without_key["sasl_password"]) == (None, MASK)

    place = {"Bucket": "s3://Orders/", "Prefix": "/daily/", "Endpoint URL": f"http://{server}/", "Most events": "500"}
    s3 = save({"Destination": "s3"}, place | {"Access key id": "AKIA1", "Secret access key": "secret"})
    stored = [s3["destination"][name] for name in ("endpoint_url", "bucket", "prefix")]
    assert (stored, s3["batch"]["max_events"]) == ([f"http://{server}", "orders", "daily"], 500)
    assert save({"Destination": "webhook"}, {"Webhook URL": receiver.url})["batch"] is None


def test_a_viewer_is_not_shown_the_path_of_a_destinations_token_url(site, operator, new_staff, receiver):
    subscription = create(site, kafka_with_token_url(f"{receiver.url}?key=in-the-query"))
    own, viewer = f"/subscriptions/{subscription['id']}", new_staff("viewer")
    assert "in-the-query" in operator.read(own)
    assert "in-the-query" not in viewer.read(own) + viewer.read(f"{own}/history")
    headers = site.add_key("viewer")["headers"]
    assert "in-the-query" not in site.request("GET", f"{SUBSCRIPTIONS}/{subscription['id']}", headers=headers).text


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
