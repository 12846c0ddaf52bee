"""Users, their sessions, API keys, and the audit."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.edges.pages.browsing import follow, press
from tests.edges.pages.visitor import STAFF_PASSWORD
from tests.support.site import DELIVERIES, HOOKLANE, SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for

USERS, KEYS = "/internal/users", "/internal/api-keys"


def audit(site, **filters):
    return site.get("/internal/audit", **filters)["data"]


def test_an_admin_invites_someone_who_chooses_a_password_and_is_named_in_the_audit(site, console):
    email = f"{unique('support')}@example.com"
    follow(console, "Security")
    console.get_by_label("Email").fill(f" {email.upper()} ")
    press(console, "Invite")
    link = console.get_by_label("Invitation link").input_value()
    press(console, "Sign out")

    console.goto(link)
    console.get_by_label("Choose a password").fill("too short")
    console.keyboard.press("Enter")
    expect(console.locator("#password-error")).to_contain_text("12")
    console.get_by_label("Choose a password").fill(STAFF_PASSWORD)
    console.keyboard.press("Enter")
    expect(console.get_by_text(f"Signed in as {email}")).to_be_visible()
    press(console, "Sign out")
    assert console.goto(link).status == 401

    console.goto("/console/audit")
    console.get_by_label("Email").fill(email.title())
    console.get_by_label("Password").fill(STAFF_PASSWORD)
    console.keyboard.press("Enter")
    console.get_by_label("Who").fill(email)
    press(console, "Filter")
    actions = ["user.signed_in", "user.signed_out", "user.signed_in", "user.chose_password"]
    expect(console.locator("tbody tr")).to_contain_text(actions)
    (stored,) = site.sql("SELECT password_hash FROM webhook_users WHERE email = %s", [email])
    assert stored["password_hash"].startswith("$argon2id$")
    for secret in (STAFF_PASSWORD, link.partition("token=")[2]):
        assert (site.tables_holding(secret), secret in site.logs()) == (set(), False)


def test_a_copied_cookie_dies_with_its_sign_out(operator, new_visitor):
    copy = new_visitor("console")
    copy.http.cookies.update(operator.http.cookies.copy())
    assert copy.is_signed_in()
    operator.post("/sign-out")
    assert not copy.is_signed_in()


def test_a_lower_role_a_deactivation_and_a_deletion_apply_to_the_next_request(site, new_staff):
    staff = new_staff("admin")
    path, email = f"{USERS}/{staff.user['id']}", staff.user["email"]
    assert staff.get("/subscriptions/new").status_code == 200
    site.call("PATCH", path, {"role": "Viewer"})
    assert staff.get("/subscriptions/new").status_code == 403

    site.call("PATCH", path, {"is_active": False})
    assert not staff.is_signed_in()
    assert staff.sign_in(STAFF_PASSWORD, email).status_code == 403
    assert site.call("PATCH", path, {"is_active": True})["role"] == "viewer"
    assert not staff.is_signed_in()
    assert staff.sign_in(STAFF_PASSWORD, email).ok

    site.call("DELETE", path)
    assert not staff.is_signed_in()


def test_an_invitation_expires_and_a_new_one_replaces_it(site, new_visitor):
    user = site.post(USERS, {"email": f"{unique('late')}@example.com", "role": "viewer"}, expect=201)
    site.post(USERS, {"email": user["email"].upper(), "role": "admin"}, expect=409)
    site.post(USERS, {"email": "service@example.com", "role": "publisher"}, expect=422)
    assert "invite_url" not in site.get(f"{USERS}/{user['id']}")
    second = site.post(f"{USERS}/{user['id']}/invite")["invite_url"]
    visitor = new_visitor("console")
    assert visitor.http.get(user["invite_url"]).status_code == 401
    assert visitor.http.get(second).status_code == 200
    site.sql("UPDATE webhook_users SET invite_expires_at = now() WHERE id = %s", [number(user["id"])])
    assert visitor.http.get(second).status_code == 401


def test_without_the_shared_password_a_command_lets_the_first_admin_in_and_the_last_one_stays(new_site, new_visitor):
    site = new_site("web", CONSOLE_PASSWORD="")
    admins = [new_visitor("console", site.url) for _ in range(2)]
    for place, admin in enumerate(admins):
        added = site.run("users", "add", f"Admin{place}@Example.com", "--role", "ADMIN")
        assert admin.accept(added.stdout.strip()).ok
    assert new_visitor("console", site.url).sign_in("").status_code == 403

    paths = [f"{USERS}/{user['id']}" for user in site.get(USERS)["data"]]
    with ThreadPoolExecutor(2) as pool:
        statuses = list(pool.map(lambda path: site.request("PATCH", path, {"role": "support"}).status_code, paths))
    assert sorted(statuses) == [200, 409]
    last = paths[statuses.index(409)]
    assert "last admin" in site.call("PATCH", last, {"is_active": False}, expect=409)["detail"]
    site.call("DELETE", last, expect=409)

    flower = site.spawn("flower", [*HOOKLANE, "flower", "--port=0"])
    assert (flower.popen.wait(90), "FLOWER_BASIC_AUTH" in flower.log) == (78, True)


def test_a_key_is_shown_once_stored_hashed_and_its_use_is_written_rarely(site, receiver):
    key, subscription = site.add_key("publisher"), site.subscribe(receiver)
    own = f"{KEYS}/{key['id']}"
    assert (key["last_used_at"], "key" in site.get(own)) == (None, False)
    as_bearer = {"X-Service-Token": None, "Authorization": f"Bearer {key['key']}"}
    version = "SELECT xmin::text FROM webhook_api_keys WHERE id = %s", [number(key["id"])]
    site.post("/internal/events", site.event_for(subscription), headers=as_bearer, expect=202)
    first = site.sql(*version)
    (other,) = site.start("web")  # It has not met the key, so it must read the key's row.
    assert site.http.post(f"{other.url}/internal/events", json=site.event_for(subscription), headers=key["headers"]).ok
    assert site.get(own)["last_used_at"]
    assert site.sql(*version) == first
    assert (site.tables_holding(key["key"]), key["key"] in site.logs()) == (set(), False)


@pytest.mark.parametrize("ending", ["revoked elsewhere", "expired"])
def test_a_key_that_has_ended_is_unknown(site, ending):
    soon = (datetime.now(UTC) + timedelta(seconds=3)).isoformat()
    key = site.add_key("viewer", expires_at=soon if ending == "expired" else None)
    site.call("GET", SUBSCRIPTIONS, headers=key["headers"])
    if ending != "expired":
        site.sql("DELETE FROM webhook_api_keys WHERE id = %s", [number(key["id"])])
    wait_for(lambda: site.request("GET", KEYS, headers=key["headers"]).status_code == 401)


def test_an_admin_makes_and_revokes_a_key_in_the_console(site, console):
    name = unique("billing")
    console.goto("/console/api-keys")
    console.get_by_label("Name").fill(name)
    console.get_by_label("Role").select_option("viewer")
    press(console, "Make key")
    headers = {"X-Service-Token": console.get_by_label("API key", exact=True).input_value()}
    site.call("GET", KEYS, headers=headers)
    follow(console, "Continue")
    expect(console.get_by_role("group", name=name)).to_contain_text("Last used")
    console.get_by_role("group", name=name).get_by_role("button", name="Revoke").click()
    console.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(console.get_by_role("status")).to_contain_text("revoked")
    site.call("GET", KEYS, headers=headers, expect=401)


def test_the_audit_names_who_did_each_thing_and_holds_no_value(site, new_receiver, new_staff):
    key, staff, private = site.add_key("admin"), new_staff("support"), unique("private")
    by_key = {"headers": key["headers"]}
    fields = {"franchise_id": unique("f"), "subscriber_name": "A", "events": ["order.*"], "retry_backoff": [3600]}
    subscription = site.post(SUBSCRIPTIONS, fields | {"webhook_url": new_receiver(500).url}, **by_key)
    site.call("PATCH", f"{SUBSCRIPTIONS}/{subscription['id']}", {"headers": {"X-Key": private}}, **by_key)
    site.act(subscription, "rotate-secret", **by_key)
    delivery = site.delivery(site.publish(subscription, {"name": private}), state="retrying")
    assert private in staff.read(f"/deliveries/{delivery['id']}")
    staff.post(f"/deliveries/{delivery['id']}/retry", confirmed="yes")
    site.delivery(delivery, attempt_number=2)
    site.post(f"{DELIVERIES}/{delivery['id']}/end", **by_key)
    staff.post(f"/subscriptions/{subscription['id']}/replays", include="dead")
    staff.get("/reports", format="csv")
    site.post(
        "/internal/erasures", {"filter": f"data.name == '{private}'", "franchise_id": fields["franchise_id"]}, **by_key
    )

    def done_by(name):
        return [(entry["actor"], entry["action"]) for entry in reversed(audit(site, actor_name=name))]

    changes = ["subscription.created", "subscription.changed", "subscription.rotated"]
    assert done_by(key["name"]) == [("api", action) for action in (*changes, "delivery.ended", "erasure.started")]
    acts = ["content.opened", "delivery.retried", "replay.started", "report.exported"]
    assert [action for _, action in done_by(staff.user["email"])][2:] == acts
    assert len(audit(site, target_id=subscription["id"], since="2020-01-01")) == len(changes)
    assert audit(site, target_id=subscription["id"], until="2020-01-01") == []
    assert "webhook_audit" not in site.tables_holding(private)
    assert [a["actor_name"] for a in site.delivery(delivery)["actions"]] == [staff.user["email"], key["name"]]
    assert key["name"] in staff.read(f"/subscriptions/{subscription['id']}/history")


def test_a_change_whose_audit_entry_cannot_be_written_does_not_happen(new_site, receiver):
    site = new_site("web")
    subscription = site.subscribe(receiver)
    (event_id,) = site.publish_many([site.event_for(subscription)])
    delivery = site.delivery(event_id)
    site.sql("ALTER TABLE webhook_audit ADD CONSTRAINT closed CHECK (false) NOT VALID")
    for method, path, body in (
        ("PATCH", f"{SUBSCRIPTIONS}/{subscription['id']}", {"subscriber_name": "Renamed"}),
        ("POST", f"{DELIVERIES}/{delivery['id']}/end", None),
        ("POST", "/internal/erasures", {"event_ids": [event_id]}),
        ("POST", KEYS, {"name": "unseen", "role": "admin"}),
    ):
        assert not site.request(method, path, body).ok
    assert site.get(f"{SUBSCRIPTIONS}/{subscription['id']}")["subscriber_name"] == "Partner"
    assert site.delivery(delivery) == delivery
    assert site.get(KEYS)["data"] == site.get("/internal/erasures")["data"] == []
