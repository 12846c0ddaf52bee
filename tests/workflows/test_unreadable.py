"""A subscription whose stored row cannot be read waits alone, says so, and can be repaired."""

from contextlib import ExitStack, closing

import pytest
from standardwebhooks import Webhook

from tests.conftest import QUICK
from tests.edges.pages.visitor import Visitor
from tests.support.site import DELIVERIES, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

_VERSIONS = ("webhook_subscription_versions", "subscription_id")
_SUBSCRIPTIONS = ("webhook_subscriptions", "id")
# A sealed value is an 8-character key name, a colon, and base64.
_CIPHERTEXT = "overlay({} PLACING 'AAAAAAAAAAAAAAAA' FROM 30)"
# Each gets its own: several subscriptions that name one unknown key mean that the key is missing.
_KEY_NAME = "overlay({} PLACING left(md5(id::text), 8) FROM 1)"

# The table, the column that finds the row, the column to damage, and its new value.
DAMAGE = {
    "protocol": (*_VERSIONS, "settings", "{} || jsonb_build_object('protocol', 'pigeon')"),
    "setting's type": (*_VERSIONS, "settings", "{} || jsonb_build_object('max_concurrency', 'many')"),
    "secret": (*_SUBSCRIPTIONS, "secret_encrypted", _CIPHERTEXT),
    "secret's key name": (*_SUBSCRIPTIONS, "secret_encrypted", _KEY_NAME),
    "credentials": (*_VERSIONS, "credentials_encrypted", _CIPHERTEXT),
    "credentials' key name": (*_VERSIONS, "credentials_encrypted", _KEY_NAME),
}
NEW_SECRET = "bmV3IHNlY3JldCBmb3IgYSB0ZXN0IG9ubHkh"
ROTATION = None
REPAIRS = [
    ("protocol", {"protocol": "standard"}),
    ("setting's type", {"protocol": "standard", "max_concurrency": 4}),
    ("secret", {"secret": NEW_SECRET}),
    ("secret", ROTATION),
    ("secret's key name", {"secret": NEW_SECRET}),
    ("credentials", {"headers": {"Authorization": "Bearer new"}}),
    ("credentials' key name", {"headers": {"Authorization": "Bearer new"}}),
]


@pytest.fixture(scope="module")
def site(servers):
    with closing(servers.new_site(**QUICK, KAFKA_TOPIC_PATTERN=unique("none"))) as site:
        site.start("web", "worker", "beat")
        yield site


@pytest.fixture
def new_unreadable(site):
    """Makes a damaged subscription. The damage is undone afterwards, so that one failure causes no others."""
    with ExitStack() as cleanup:

        def make(damage, receiver):
            subscription = site.subscribe(receiver, headers={"Authorization": "Bearer old"})
            table, owner, column, damaged = DAMAGE[damage]
            find = f"SELECT id, {column}::text AS value FROM {table} WHERE {owner} = %s"
            (row,) = site.sql(find, [number(subscription["id"])])
            site.sql(f"UPDATE {table} SET {column} = {damaged.format(column)} WHERE id = %(id)s", row)
            cleanup.callback(site.sql, f"UPDATE {table} SET {column} = %(value)s WHERE id = %(id)s", row)
            return subscription

        yield make


def problem_of(site, subscription):
    return site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")["health"]["problem"]


@pytest.mark.parametrize(
    ("damage", "repair"),
    REPAIRS,
    ids=[f"{damage} by {next(iter(repair or ['rotation']))}" for damage, repair in REPAIRS],
)
def test_only_it_waits_using_no_attempts_and_what_waited_is_sent_once_it_is_repaired(
    site, new_unreadable, new_receiver, damage, repair
):
    receiver = new_receiver()
    broken = new_unreadable(damage, receiver)
    healthy = site.subscribe(new_receiver(), franchise_id=broken["franchise_id"])
    site.publish_many(site.event_for(broken, n) for n in range(20))
    site.wait_for_counts(healthy, seconds=20, delivered=20)
    alerts = wait_for(lambda: site.get("/internal/alerts", subscription_id=broken["id"])["data"], what="an alert")
    assert {alert["kind"] for alert in alerts} == {"subscription_unreadable"}
    site.delivery(site.publish(site.subscribe(new_receiver())), state="delivered")
    waiting = site.deliveries(broken)
    assert [(delivery["state"], delivery["attempt_number"]) for delivery in waiting] == [("pending", 0)] * 20
    assert receiver.requests == []
    assert problem_of(site, broken).strip()
    assert problem_of(site, healthy) is None

    if repair is ROTATION:
        secret = site.act(broken, "rotate-secret", {})["secret"]
    else:
        site.change(broken, **repair)
        secret = repair.get("secret", broken["secret"])
    site.wait_for_counts(broken, delivered=20)
    assert sorted(request.headers["webhook-id"] for request in receiver.requests) == sorted(d["id"] for d in waiting)
    for request in receiver.requests:
        Webhook(secret).verify(request.body, request.headers)
        assert request.headers["webhook-attempt"] == "1"
        assert request.headers["authorization"] == ("Bearer new" if "credentials" in damage else "Bearer old")
    assert problem_of(site, broken) is None


@pytest.mark.parametrize("damage", DAMAGE)
def test_it_can_be_read_everywhere_and_deleted(site, new_unreadable, receiver, damage):
    broken = new_unreadable(damage, receiver)
    event = site.publish(broken)
    (row,) = site.sql("SELECT id FROM webhook_deliveries WHERE subscription_id = %s", [number(broken["id"])])
    own, delivery = broken["id"], f"dlv_{row['id']:x}"
    routes = [
        *(SUBSCRIPTIONS, *(f"{SUBSCRIPTIONS}/{own}{rest}" for rest in ("", "/changes", "/deliveries"))),
        *(DELIVERIES, f"{DELIVERIES}/{delivery}", f"/internal/events/{event}/explain"),
        *(f"/internal/explain?q={asked}" for asked in (event, delivery)),
    ]
    pages = [
        *("/", "/subscriptions", "/deliveries", f"/deliveries/{delivery}", f"/events/{event}"),
        *(f"/subscriptions/{own}{rest}" for rest in ("", "/edit", "/history", "/replays", "/links")),
    ]
    statuses = {route: site.request("GET", route).status_code for route in routes}
    with closing(Visitor(f"{site.url}/console")) as operator:
        operator.sign_in(site.settings["CONSOLE_PASSWORD"])
        statuses |= {f"/console{page}": operator.get(page).status_code for page in pages}
    assert {path: status for path, status in statuses.items() if status != 200} == {}
    assert own in [listed["id"] for listed in site.get(SUBSCRIPTIONS)["data"]]

    site.call("DELETE", f"{SUBSCRIPTIONS}/{own}", expect=204)
    site.wait_for_counts(broken, ended=1)
    assert receiver.requests == []


def test_doctor_fails_and_names_each_one(site, new_unreadable, receiver):
    healthy, broken = site.subscribe(receiver), [new_unreadable(damage, receiver) for damage in DAMAGE]
    doctor = site.run("doctor")
    assert doctor.returncode == 1, doctor.stderr
    failures = "".join(line for line in doctor.stdout.splitlines() if line.startswith("FAIL"))
    assert [subscription["id"] for subscription in broken if subscription["id"] not in failures] == [], failures
    assert healthy["id"] not in failures


def test_every_process_still_starts(site, new_unreadable, receiver):
    healthy = site.subscribe(receiver)
    for damage in DAMAGE:
        new_unreadable(damage, receiver)
    site.start("web", "worker", "beat", "bridge")
    site.delivery(site.publish(healthy), state="delivered")
