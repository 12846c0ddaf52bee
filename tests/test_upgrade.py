"""Upgrading the databases that released versions made. `tests/releases/record.py` says how they were made."""

import hmac
import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import closing

import psycopg2
import pytest
from standardwebhooks import Webhook

from app.domain.events.models import REASON_WORDS
from app.wire.protocols import mdp
from tests.edges.pages.visitor import STAFF_PASSWORD, Visitor
from tests.releases.accounts import ERASED_KEY
from tests.releases.history import EVENT, RECORD, SUCCESS, TOPIC, name_of
from tests.releases.readings import read_attempts, read_counters, read_route
from tests.releases.record import ADDRESS
from tests.releases.restoring import FIRST, LATEST, RELEASES, migrate, restored
from tests.releases.surface import read_surface
from tests.support.receivers import Receiver
from tests.support.site import DELIVERIES, HOOKLANE, PARTNERS, SUBSCRIPTIONS, number
from tests.support.waiting import wait_for

only_the_latest = pytest.mark.parametrize("release", [LATEST], ids=[LATEST.name], indirect=True)

# A month is the longest that the release lets these last.
_RENEW = """
    UPDATE webhook_portal_links SET expires_at = now() + interval '1 day';
    UPDATE webhook_subscriptions SET previous_secret_expires_at = now() + interval '1 day'
    WHERE previous_secret_expires_at IS NOT NULL"""

_CONTENTS = """
    SELECT (SELECT md5(string_agg(e::text, '' ORDER BY id)) FROM (
            SELECT id, created_at, type, source_event_id, franchise_id FROM webhook_events) e) AS events,
        (SELECT md5(string_agg(d::text, '' ORDER BY id)) FROM (
            SELECT id, event_id, subscription_id, state, attempt_number, next_attempt_at, delivered_at
            FROM webhook_deliveries) d) AS deliveries,
        (SELECT md5(string_agg(a::text, '' ORDER BY delivery_id, attempt_number)) FROM (
            SELECT delivery_id, attempt_number, created_at, response_status
            FROM webhook_delivery_attempts) a) AS attempts"""


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


def reworded(old, path):
    """Sentences for people have plain words where the release had codes."""
    if not path.endswith((".detail", ".next_step", ".summary")) or not old:
        return old
    old = re.sub(r"rejected as (\w+)", lambda found: f"rejected: {REASON_WORDS[found[1]]}", old)
    old = re.sub(r"Set is_active to true \((.*?)\)", r'Switch it on (\1 with "is_active": true)', old)
    return re.sub(r"failed \(\w+\):", "failed:", old)


def differences(old, new, path=""):
    """Where `new` does not say what `old` said. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [d for key in old for d in differences(old[key], new.get(key, "(absent)"), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [d for n, pair in enumerate(zip(old, new, strict=True)) for d in differences(*pair, f"{path}[{n}]")]
    if old == ERASED_KEY and new.startswith("erased:"):  # The release kept an erased event's ordering key.
        return []
    return [] if new in (old, reworded(old, path)) else [f"{path}: {old!r} became {new!r}"]


def without_other_partners(answer):
    """The second release explained each event for every partner, even one that never had the event's franchise."""
    if isinstance(answer, dict):
        return {key: without_other_partners(value) for key, value in answer.items()}
    if not isinstance(answer, list):
        return answer
    others = [row for row in answer if isinstance(row, dict) and row.get("verdict") and row.get("partner_id")]
    return [without_other_partners(row) for row in answer if row not in others or row["delivery_id"]]


def drop_copied_limits(release, answers):
    """The upgrade copies shared limits to a partner, as one more change. `test_grant_upgrade` checks that."""
    for partner in release.facts.get("partners", {}).values():
        if changes := answers.get(f"{PARTNERS}/{partner['id']}/changes"):
            changes["data"] = [change for change in changes["data"] if change["actor"] != "system"]


def restore_operational_types(release, answers):
    """The upgrade gives the operational event types schemas, with examples that fit them."""
    path = "/internal/event-types"
    if path in answers:
        old = {row["code"]: row for row in release.answers[path]["data"]}
        for row in answers[path]["data"]:
            if row["is_system"]:
                row |= {name: old[row["code"]][name] for name in ("schema", "example", "updated_at")}


def changed_answers(site, release, paths):
    answers = {path: read_route(site, path) for path in paths}
    # An upgrade may register event types, and work that has waited since the release raises alerts.
    for path, key in (("/internal/event-types", "code"), ("/internal/alerts", "id")):
        if path in answers:
            known = {row[key] for row in release.answers[path]["data"]}
            answers[path]["data"] = [row for row in answers[path]["data"] if row[key] in known]
    drop_copied_limits(release, answers)
    restore_operational_types(release, answers)
    return differences({path: without_other_partners(release.answers[path]) for path in paths}, answers)


# What reads the same

# The first release took a delivery that its cleanup had removed for one that never was, and advised a replay.
_EXPIRED = "/internal/events/evt_663871d5ffcb7/explain"
_CORRECTIONS = {
    # It also advised a retry, which cannot help, for a subscription that is switched off.
    FIRST: ["./internal/events/evt_663871d5ffdf8/explain.data[0].action: 'retry' became 'switch_on'"],
    LATEST: [],
}


@pytest.fixture(scope="module")
def idle(servers, release):
    """Upgraded, with no worker, so that nothing moves."""
    with restored(servers, release) as site:
        migrate(site)
        site.start("web")
        yield site


def test_every_read_route_answers_as_the_release_did(idle, release):
    assert changed_answers(idle, release, release.answers.keys() - {_EXPIRED}) == _CORRECTIONS[release]


def test_a_delivery_that_the_releases_cleanup_removed_is_explained_as_expired(idle, release):
    (kept,) = idle.deliveries(release.subscribers["keeper"])
    verdicts = idle.get(f"/internal/events/{kept['event_id']}/explain")["data"]
    assert {verdict["subscription_id"] for verdict in verdicts if verdict["verdict"] == "expired"} == {
        release.subscribers["cleaned"]["id"]
    }


def test_the_attempts_can_still_be_read_by_sql(idle, release):
    assert read_attempts(idle) == release.facts["attempts"]


def test_the_counters_keep_their_values(idle, release):
    counters, old, alerts = (
        read_counters(idle),
        dict(release.facts["counters"]),
        'hooklane_events_accepted_total{source="alert"}',
    )
    assert counters[alerts] >= old.pop(alerts)
    assert {name: counters.get(name) for name in old} == pytest.approx(old)


@only_the_latest
def test_every_released_route_field_command_flag_setting_and_task_still_exists(idle):
    surface = read_surface(idle, sys.executable)
    released = LATEST.read("surface")
    assert [
        f"{owner}: {n}" for owner, names in released.items() for n in names if n not in surface.get(owner, ())
    ] == []


@only_the_latest
def test_staff_keys_and_partners_links_open_what_they_did(idle):
    for email, is_admitted in (("admin@example.com", True), ("support@example.com", False)):
        with closing(Visitor(f"{idle.url}/console")) as visitor:
            visitor.sign_in(STAFF_PASSWORD, email)
            assert visitor.is_signed_in() == is_admitted
    keys = {name: {"X-Service-Token": key} for name, key in LATEST.facts["keys"].items()}
    statuses = {name: idle.request("GET", SUBSCRIPTIONS, headers=key).status_code for name, key in keys.items()}
    assert statuses == {"viewer": 200, "publisher": 403, "revoked": 401}
    with closing(Visitor(f"{idle.url}/portal")) as partner:
        assert "every-store" in partner.get("/enter", token=LATEST.facts["partners"]["store"]["portal_token"]).text


# What goes on


@pytest.fixture(scope="module")
def resumed(servers, release):
    """Upgraded and running, once it has done all that waited. `sent` holds the requests, by subscription."""
    with restored(servers, release) as site, closing(Receiver(SUCCESS, **ADDRESS)) as receiver:
        site.sql(_RENEW)
        migrate(site)
        site.create_topics(TOPIC)
        site.start("web", "worker", "beat", "bridge")
        site.change(release.subscribers["paused"], is_active=True)
        site.wait_for_counts(release.subscribers["replayed"], delivered=4)
        site.wait_for_counts(release.subscribers["outbox"], delivered=2)
        for old in release.deliveries.values():
            if release.is_waiting(old):
                site.delivery(old, state="delivered", attempt_number=old["attempt_number"] + 1)
        site.sent = {name: [r for r in receiver.requests if name_of(r) == name] for name in release.subscribers}
        yield site


def test_what_waited_is_sent_once_under_its_old_id_to_its_own_url(resumed, release):
    waited = [old for old in release.deliveries.values() if release.is_waiting(old) and old["event_type"] != "org:edit"]
    wanted = [(old["id"], old["webhook_url"], str(old["attempt_number"] + 1)) for old in waited]
    sent = [
        (
            request.headers["webhook-id"],
            f"http://{request.headers['host']}{request.target}",
            request.headers["webhook-attempt"],
        )
        for name, requests in resumed.sent.items()
        if name not in ("mdp", "outbox", "replayed")  # These have tests of their own.
        for request in requests
    ]
    assert sorted(sent) == sorted(wanted)
    assert [request.query for name in ("moved", "retargeted") for request in resumed.sent[name]] == [{}, {"new": "1"}]


def test_what_waited_is_signed_and_shaped_as_its_subscription_says(resumed, release):
    for name in release.subscribers.keys() - {"hmac", "mdp"}:
        for request in resumed.sent[name]:
            Webhook(release.subscribers[name]["secret"]).verify(request.body, request.headers)
    (rotated,), (standard,), (transformed,) = (resumed.sent[name] for name in ("rotated", "standard", "transform"))
    Webhook(release.subscribers["rotated"]["previous_secret"]).verify(rotated.body, rotated.headers)
    assert (standard.headers["authorization"], standard.data) == ("Bearer example", {"total": 7})
    assert transformed.json == {"sum": 7}
    assert {request.json["total"] for request in resumed.sent["hmac"]} == {12.5, 7}
    for request in resumed.sent["hmac"]:
        digest = hmac.new(release.subscribers["hmac"]["secret"].encode(), request.body, "sha256").hexdigest()
        assert request.headers["x-webhook-signature"] == f"sha256={digest}"


def test_an_mdp_receiver_opens_what_waited_with_its_old_keys(resumed, release):
    (request,), keys = resumed.sent["mdp"], release.subscribers["mdp"]["protocol_options"]
    query, encrypted = request.query, request.json["encrypt"]
    assert query["msgSignature"] == mdp.sign(keys["token"], query["timestamp"], query["nonce"], encrypted)
    message = json.loads(mdp.decrypt(encrypted, keys["encoding_aes_key"]))
    (old,) = (old for old in release.deliveries.values() if old["event_type"] == "org:edit")
    assert (int(message["eventTriggerId"]), message["bizContent"]) == (number(old["event_id"]), "waiting text")


def test_each_ordering_key_goes_on_in_order(resumed):
    for key in "ab":
        assert [r.data for r in resumed.sent["ordered"] if r.json["ordering_key"] == key] == [0, 1, 2, 3]


def test_the_outbox_is_drained_under_the_ids_that_its_publishers_were_given(resumed, release):
    sent = sorted((request.json["id"], request.data) for request in resumed.sent["outbox"])
    assert sent == list(zip(release.facts["outbox"], [{"n": 1}, "not JSON"], strict=True))


def test_a_replay_under_way_goes_on_from_where_it_was(resumed, release):
    (replay,) = resumed.get(f"{SUBSCRIPTIONS}/{release.subscribers['replayed']['id']}/replays")["data"]
    assert (replay["state"], replay["created"], replay["scanned"]) == ("done", 4, 252)
    assert sorted(request.data for request in resumed.sent["replayed"]) == [250, 251]


def test_a_delivery_that_the_releases_cleanup_removed_is_not_missing(resumed, release):
    replay = resumed.act(release.subscribers["cleaned"], "replay", {})
    wait_for(lambda: resumed.get(f"/internal/replays/{replay['id']}")["state"] == "done")
    assert resumed.deliveries(release.subscribers["cleaned"]) == []


def test_a_repeat_of_an_old_event_is_still_a_repeat_and_a_conflict_still_a_conflict(resumed, release):
    old = {
        event["source_event_id"]: event["id"]
        for event in release.answers["/internal/events?franchise_id=f-standard"]["data"]
    }
    assert resumed.post("/internal/events", EVENT, expect=200) == {"id": old["h-1"], "is_repeat": True}
    assert resumed.post("/internal/events", EVENT | {"data": "new"}, expect=409)["reason"] == "id_conflict"

    resumed.produce(TOPIC, RECORD)
    # The tests of both releases share the topic, so each spells the same number in a way of its own.
    resumed.produce(TOPIC, changed := RECORD.replace(b"1.10", b"1.1" if release is FIRST else b"1.100"))

    def rejected(content):
        found = resumed.get("/internal/rejected-events", source_event_id="k-1")["data"]
        return [row["reason"] for row in found if row["content"] == content.decode()]

    assert (wait_for(lambda: rejected(changed)), rejected(RECORD)) == (["id_conflict"], [])
    assert [event["id"] for event in resumed.get("/internal/events", source_event_id="k-1")["data"]] == [old["k-1"]]


def test_an_old_portal_link_still_opens(resumed, release):
    with closing(Visitor(f"{resumed.url}/portal")) as partner:
        assert partner.get("/enter", token=release.facts["portal_token"]).ok
        assert "北京店" in partner.read()


# The migration itself


def test_migrate_refuses_while_the_releases_processes_are_connected(servers):
    with restored(servers, FIRST) as site:
        revision = site.sql("SELECT * FROM webhook_schema_version")
        with closing(psycopg2.connect(site.settings["DATABASE_URL"], application_name="hooklane")):
            refused = site.run("migrate")
        assert refused.returncode != 0
        (line,) = refused.stderr.splitlines()
        assert "stop" in line.lower()
        assert site.sql("SELECT * FROM webhook_schema_version") == revision


def kill_migrate_part_way(site):
    with subprocess.Popen([*HOOKLANE, "migrate"], env=site.env(), stderr=subprocess.PIPE, text=True) as migrating:
        try:
            reports = (re.search(r"Moved ([\d,]+) of ([\d,]+) deliveries", line) for line in migrating.stderr)
            is_part_way = any(report and report[1] not in ("0", report[2]) for report in reports)
        finally:
            migrating.kill()
    assert is_part_way, "It printed no progress."
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'hooklane%'"
    wait_for(lambda: not site.sql(others))


def test_a_long_migration_shows_progress_and_can_be_killed_and_run_again(servers):
    with restored(servers, FIRST) as site:
        site.sql((FIRST.folder / "more_rows.sql").read_text())
        contents = site.sql(_CONTENTS)
        states = Counter(row["state"] for row in site.sql("SELECT state FROM webhook_deliveries"))
        kill_migrate_part_way(site)
        migrate(site)
        assert site.sql(_CONTENTS) == contents

        site.start("web")
        assert changed_answers(site, FIRST, [f"{DELIVERIES}/{old}" for old in FIRST.deliveries]) == []
        report = site.get("/internal/reports/deliveries")["data"]
        assert {state: sum(day[state] for day in report) for state in states} == states
        assert site.get("/internal/status")["backlog"] == states["pending"] + states["retrying"]
        for n in (1, 15_000, 30_000):
            event = {"type": "order.paid", "franchise_id": "f-cleaned", "source_event_id": f"many-{n}", "data": n}
            assert site.get(f"/internal/events/{site.post('/internal/events', event, expect=200)['id']}")["data"] == n
