"""Content leaves by one layer, which hides it by the caller's rights and writes the audit entry."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.site import DELIVERIES, unique


@pytest.fixture
def redirected(site, new_receiver):
    """A dead letter with a marker in its event, its URL, its reply and its error."""
    marker = unique("private")
    receiver = new_receiver((302, marker.encode(), {"Location": f"/{marker}"}))
    subscription = site.subscribe(f"{receiver.url}/{marker}", max_attempts=1)
    return marker, site.delivery(site.publish(subscription, {"name": marker}), state="dead")


def opened_by(site, key):
    entries = site.get("/internal/audit", actor_name=key["name"], action="content.opened")["data"]
    return [entry["target_id"] for entry in entries]


def test_a_new_route_that_takes_no_care_shows_a_viewer_nothing(site, redirected):
    marker, delivery = redirected
    viewer, support = site.add_key("viewer"), site.add_key("support")
    script = Path(__file__).with_name("careless_routes.py")
    command = [sys.executable, script, delivery["event_id"], delivery["id"], viewer["key"], support["key"]]
    ran = subprocess.run(command, env=site.env(), capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    to_viewer, to_support = json.loads(ran.stdout.splitlines()[-1])

    assert {status for status, _ in (*to_viewer.values(), *to_support.values())} == {200}, ran.stderr
    assert [name for name, (_, text) in to_viewer.items() if marker in text] == []
    # What goes around the layer stays sealed for everybody, so that no reading escapes the audit.
    sealed = [name for name, (_, text) in to_support.items() if marker not in text]
    assert sealed == ["dumped_by_hand", "printed_by_hand"]
    assert (opened_by(site, viewer), opened_by(site, support)) == ([], [delivery["event_id"]])


@pytest.mark.parametrize("way", ["event", "delivery", "preview"])
def test_reading_an_events_content_through_the_api_is_audited_once(site, redirected, way):
    marker, delivery = redirected
    key = site.add_key("support")
    request = {
        "event": ("GET", f"/internal/events/{delivery['event_id']}"),
        "delivery": ("GET", f"{DELIVERIES}/{delivery['id']}"),
        "preview": ("POST", "/internal/preview", {"event_id": delivery["event_id"]}),
    }[way]
    for _ in range(2):
        assert marker in site.request(*request, headers=key["headers"]).text
    assert opened_by(site, key) == [delivery["event_id"]]


def test_reading_rejected_events_through_the_api_is_audited(site):
    event = {"type": unique("kind") + ".made", "data": {}, "franchise_id": unique("f")}
    first, _ = (site.post("/internal/events", event, expect=422)["rejected_event_id"] for _ in range(2))
    key = site.add_key("support")
    site.call("GET", f"/internal/rejected-events/{first}", headers=key["headers"])
    site.call("GET", "/internal/rejected-events", params={"type": event["type"]}, headers=key["headers"])
    assert opened_by(site, key) == [None, first]


def test_a_reply_without_content_is_not_audited(site, redirected):
    _, delivery = redirected
    key = site.add_key("support")
    site.call("GET", "/internal/events", params={"limit": 1}, headers=key["headers"])
    site.call("GET", f"/internal/events/{delivery['event_id']}/explain", headers=key["headers"])
    site.post("/internal/preview", {"event_type": "order.paid"}, headers=key["headers"])
    assert opened_by(site, key) == []
