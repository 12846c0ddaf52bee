"""Messages to Slack, Telegram and DingTalk."""

import json
from datetime import datetime
from secrets import token_hex

import pytest
import yaml
from sqlalchemy import NullPool, create_engine

from app import callback
from tests.support import chats
from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST, SUBSCRIPTIONS, number, path_of, unique
from tests.support.waiting import wait_for

SERVICES = list(chats.ANSWERS)
TEXT = "Order {ordering_key} is paid: {data.total}"


@pytest.fixture
def new_chat(site, new_receiver):
    """Gives a subscription by a pasted URL, and its service."""

    def make(protocol, options=None, url_of=chats.pasted_url, host="127.0.0.1", **fields):
        service = new_receiver(chats.ANSWERS[protocol], host=host)
        options = (
            {"text": TEXT} | ({"sign_secret": chats.SIGN_SECRET} if protocol == "dingtalk" else {}) | (options or {})
        )
        fields = {"protocol": protocol, "protocol_options": options, "retry_backoff": ["1h"]} | fields
        return site.subscribe(url_of(service, protocol), **fields), service

    return make


@pytest.mark.parametrize("protocol", SERVICES)
def test_a_pasted_url_gets_the_message_and_its_token_is_kept_secret(site, new_chat, protocol):
    subscription, service = new_chat(protocol)
    delivery = site.delivery(site.publish(subscription, {"total": 12.5}, ordering_key="o-1"), state="delivered")
    assert chats.text_of(service.requests[0]) == "Order o-1 is paid: 12.5"
    assert delivery["attempts"][0]["request"]["body"] == service.requests[0].body.decode()
    token, history = chats.TOKENS[protocol].rpartition(":")[2], site.get(f"{path_of(subscription)}/changes")
    assert token not in json.dumps([subscription, delivery, history]) + site.logs()
    assert "sign=" not in json.dumps(delivery)
    assert ("secret" in subscription, site.tables_holding(token)) == (False, set())
    site.act(subscription, "rotate-secret", expect=409)


def test_values_from_an_event_mention_nobody_and_carry_no_markup(site, new_chat):
    note, sent = "<!channel> <https://x.example|*pay*> & @everyone {data.other}", {}
    for protocol in SERVICES:
        subscription, service = new_chat(protocol, {"text": "🍕 {{{data.items[0].note}}}{data.missing}"})
        site.publish(subscription, {"items": [{"note": note}], "other": "no"})
        sent[protocol] = service.wait()[0].json
    escaped = "&lt;!channel&gt; &lt;https://x.example|*pay*&gt; &amp; @\u200beveryone {data.other}"
    assert sent["slack"]["text"] == f"🍕 {{{escaped}}}"
    assert (sent["slack"]["mrkdwn"], sent["slack"]["link_names"]) == (False, False)
    assert (sent["telegram"]["text"], "parse_mode" in sent["telegram"]) == (f"🍕 {{{note}}}", False)
    assert sent["telegram"]["entities"] == [{"type": "code", "offset": 4, "length": len(note)}]
    assert sent["dingtalk"] == {"msgtype": "text", "text": {"content": f"🍕 {{{note}}}"}, "at": {"isAtAll": False}}


def test_a_server_that_imitates_slack_finds_mentions_and_links_only_in_the_template(site, new_chat):
    subscription, service = new_chat("slack", {"text": "@here {data.note} {data.sign}{data.name} {data.email}"})
    note = "@channel ok.@ann x@everyone [pay](https://x.example)"
    site.publish(subscription, {"note": note, "sign": "@", "name": "all", "email": "ann@shop.example"})
    sent = chats.text_of(service.wait()[0]).replace("\u200b", "|")
    assert sent == "@here @|channel ok.@|ann x@|everyone [pay]|(https://x.example) @|all ann@shop.example"


def test_a_message_shows_nothing_that_a_grant_or_a_transform_hides(site, new_chat):
    partner = site.add_partner(hidden_fields=["phone"])
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    text = {"text": "{type}: {data.total} {data.phone}{data.card}"}
    subscription, service = new_chat("slack", text, transform="{total: data.total, phone: data.phone}", **scope)
    site.publish(subscription, {"total": 7, "phone": "555", "card": "4242"})
    assert chats.text_of(service.wait()[0]) == "order.paid: 7 "


@pytest.mark.parametrize(
    ("protocol", "text", "limit"),
    [("slack", "&" * 8001, 40_000), ("telegram", "🍕" * 2049, 4096), ("dingtalk", "单" * 6700, 20_000)],
    ids=SERVICES,
)
def test_a_message_that_is_too_long_is_a_dead_letter_that_names_the_limit(site, new_chat, protocol, text, limit):
    subscription, service = new_chat(protocol, {"text": "{data}"})
    delivery = site.delivery(site.publish(subscription, text), state="dead")
    assert (delivery["error_kind"], delivery["error_params"]["limit"], service.requests) == ("too_large", limit, [])


@pytest.mark.parametrize(
    ("protocol", "change", "code"),
    [
        ("slack", {"token": "revoked"}, "chat_token_refused"),
        ("telegram", {"token": "1:revoked"}, "chat_token_refused"),
        ("telegram", {"chat_id": 42}, "chat_not_open"),
        ("dingtalk", {"token": "revoked"}, "chat_token_refused"),
        ("dingtalk", {"sign_secret": None}, "chat_security_refused"),
    ],
)
def test_a_refusal_has_a_plain_cause_in_the_test_event_and_the_explanation(site, new_chat, protocol, change, code):
    subscription, _ = new_chat(protocol)
    site.change(subscription, protocol_options=change)
    delivery = site.delivery(site.act(subscription, "test"), attempt_number=1)
    assert (delivery["error_code"], delivery["delivered_at"]) == (code, None)
    assert delivery["error"][:40] in str(site.get("/internal/explain", q=delivery["event_id"]))


@pytest.mark.parametrize(
    ("protocol", "answer", "seconds"),
    [
        ("slack", (429, b"rate_limited", {"Retry-After": "300"}), 300),
        ("telegram", chats.telegram_error(429, "Too Many Requests: retry after 300", retry_after=300), 300),
        ("dingtalk", chats.dingtalk_reply(410100, "send too fast"), 600),
    ],
    ids=SERVICES,
)
def test_a_service_that_asks_for_fewer_messages_holds_the_whole_chat(site, new_chat, protocol, answer, seconds):
    subscription, service = new_chat(protocol)
    service.answer = answer
    delivery = site.delivery(site.publish(subscription), error_code="chat_too_fast")
    held_until = wait_for(lambda: site.get(path_of(subscription))["health"]["held_until"])
    held = datetime.fromisoformat(held_until) - datetime.fromisoformat(delivery["attempts"][0]["created_at"])
    assert round(held.total_seconds() / 100) == seconds / 100


def test_a_chat_is_paced_at_its_services_rate_without_being_told(site, new_chat):
    subscription, service = new_chat("slack")
    site.publish_many([site.event_for(subscription)] * 2)
    first, second = service.wait(2)
    assert second.at - first.at > 0.5


def test_a_token_goes_only_to_the_origin_that_it_was_set_for(site, new_chat, new_receiver):
    subscription, service = new_chat("telegram", host=PARTNERS_HOST)
    elsewhere, partner = new_receiver(host=PARTNERS_HOST), PartnerClient(site, subscription)
    for url in (elsewhere.url, f"{subscription['webhook_url']}?chat_id=42"):
        refusal = partner.call("PATCH", f"/endpoints/{subscription['id']}", {"webhook_url": url}, expect=422)
        assert refusal["code"] == "chat_token_needed_again"
    site.call("PATCH", path_of(subscription), {"webhook_url": elsewhere.url}, expect=422)
    engine = create_engine(
        site.settings["DATABASE_URL"].replace("postgresql:", "postgresql+psycopg2:"), poolclass=NullPool
    )
    with engine.begin() as transaction:
        callback(transaction, subscription["id"], "order.paid", {}, notify_url=new_receiver().url)
        # An event of this size is read only when its send starts.
        callback(transaction, subscription["id"], "order.paid", token_hex(10_000), notify_url=new_receiver().url)
    service.wait(2)


def test_two_chats_of_one_bot_are_no_duplicate_but_one_chat_twice_is(site, new_chat):
    first, service = new_chat("telegram")
    url, same = chats.pasted_url(service, "telegram"), {"protocol": "telegram", "franchise_id": first["franchise_id"]}
    assert site.subscribe(url + "4", **same)["webhook_url"] == first["webhook_url"]
    site.post(SUBSCRIPTIONS, same | {"webhook_url": url, "subscriber_name": "Again", "events": ["order.*"]}, expect=409)


def test_a_partner_adds_its_own_chat_by_pasting_a_url(site, new_receiver):
    partner = site.add_partner(endpoint_defaults={"protocol": "telegram", "protocol_options": {"text": "New: {type}"}})
    service, client = new_receiver(chats.telegram, host=PARTNERS_HOST), PartnerClient(site, partner)
    fields = {
        "subscriber_name": "Managers",
        "webhook_url": chats.pasted_url(service, "telegram"),
        "events": ["order.paid"],
    }
    site.delivery(client.post(f"/endpoints/{client.post('/endpoints', fields)['id']}/test"), state="delivered")
    assert chats.text_of(service.requests[0]) == "New: order.paid"


@pytest.mark.parametrize(
    ("path", "options", "code"),
    [
        ("/", {"chat_id": 1}, "chat_option_missing"),
        ("/bot1:a/sendMessage", {}, "chat_option_missing"),
        ("/bot1:a?chat_id=1", {"token": "2:b"}, "chat_token_given_twice"),
        ("/bot1:a?chat_id=1", {"text": "Paid: {total}"}, "chat_field_unknown"),
        ("/bot1:a?chat_id=1", {"text": "Paid: {data.total"}, "bad_chat_placeholder"),
        ("/", {"chat_id": 1, "token": "1:a/../other"}, "bad_bot_token"),
    ],
)
def test_a_chat_that_cannot_work_is_refused_with_its_cause(site, path, options, code):
    fields = {"franchise_id": "f", "subscriber_name": "Chat", "events": ["order.*"], "protocol": "telegram"}
    fields |= {"webhook_url": f"http://127.0.0.1:9{path}", "protocol_options": options}
    assert site.post(SUBSCRIPTIONS, fields, expect=422)["code"] == code


def test_a_file_with_a_pasted_url_applies_once_and_never_brings_back_a_replaced_token(site, new_receiver):
    service, key = new_receiver(chats.dingtalk), unique("chat")
    entry = {"external_id": key, "franchise_id": key, "subscriber_name": "Chat", "events": ["order.*"]}
    entry |= {"protocol": "dingtalk", "webhook_url": chats.pasted_url(service, "dingtalk")}
    (site.folder / f"{key}.yaml").write_text(yaml.safe_dump({"subscriptions": [entry]}))
    assert chats.DINGTALK_TOKEN not in site.run("apply", f"{key}.yaml").stdout
    (subscription,) = site.get(SUBSCRIPTIONS, external_id=key)["data"]
    assert subscription["protocol_options"].items() >= {"token": "********", "sign_secret": None}.items()
    site.change(subscription, protocol_options={"token": "replacement"})
    again = site.run("apply", f"{key}.yaml")
    assert "rotated away" in again.stdout + again.stderr
    assert len(site.get(f"{path_of(subscription)}/changes")["data"]) == 2


def test_a_waiting_message_stays_a_chat_message_after_a_later_protocols_secret_is_rotated(site, new_chat, receiver):
    subscription, service = new_chat("slack", rate_limit=100)
    service.answer = 500
    waiting = site.delivery(site.publish(subscription, {"total": 7, "card": "4242"}), state="retrying")
    site.change(subscription, protocol="standard", webhook_url=receiver.url)
    site.act(subscription, "rotate-secret")
    site.sql("UPDATE webhook_queue SET next_attempt_at = now() WHERE id = %s", [number(waiting["id"])])
    site.sweep()
    first, second = service.wait(2)
    assert (second.target, second.body) == (first.target, first.body)


def test_a_reply_about_the_chat_that_was_left_does_not_disable_the_new_one(site, new_chat):
    subscription, service = new_chat("slack", rate_limit=100)
    service.answer = 500
    waiting = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, protocol_options={"token": "another"})
    service.answer = lambda request: (200, b"ok") if "another" in request.target else (410, b"channel_is_archived")
    site.sql("UPDATE webhook_queue SET next_attempt_at = now() WHERE id = %s", [number(waiting["id"])])
    site.sweep()
    site.delivery(waiting, attempt_number=2)
    site.let_workers_catch_up()
    assert site.get(path_of(subscription))["status"] == "healthy"
