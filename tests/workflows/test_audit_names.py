"""The audit says to whom something was done, and what changed, also after the target is gone."""

from tests.support.site import path_of, unique


def entries(site, name):
    found = site.get("/internal/audit", target_name=name.upper())["data"]
    assert {entry["target_name"] for entry in found} == {name}
    return [(entry["action"], entry["changes"]) for entry in reversed(found)]


def test_the_audit_says_who_deactivated_whom(site):
    admin, email = site.add_key("admin"), f"{unique('person')}@example.com"
    user = site.post("/internal/users", {"email": email, "role": "support"})
    change = {"is_active": False, "role": "support"}
    site.call("PATCH", f"/internal/users/{user['id']}", change, headers=admin["headers"])
    site.call("DELETE", f"/internal/users/{user['id']}")

    (by_admin,) = site.get("/internal/audit", actor_name=admin["name"])["data"]
    assert by_admin.get("target_name") == email
    assert entries(site, email) == [
        ("user.created", {"role": {"old": None, "new": "support"}}),
        ("user.changed", {"is_active": {"old": True, "new": False}}),
        ("user.deleted", {}),
    ]


def test_a_revoked_key_keeps_its_name(site):
    key = site.add_key("viewer")
    site.call("PATCH", f"/internal/api-keys/{key['id']}", {"role": "admin", "expires_at": "2090-01-01"})
    site.call("DELETE", f"/internal/api-keys/{key['id']}")
    raised = {"role": {"old": "viewer", "new": "admin"}, "expires_at": {"old": None, "new": "2090-01-01T00:00:00Z"}}
    assert entries(site, key["name"])[1:] == [("api_key.changed", raised), ("api_key.revoked", {})]


def test_other_targets_are_named_with_their_changed_fields_and_no_value(site, receiver):
    subscription = site.subscribe(receiver, subscriber_name=unique("subscriber"))
    site.change(subscription, headers={"X-Token": unique("token")})
    assert entries(site, subscription["subscriber_name"])[1:] == [("subscription.changed", {"headers": None})]

    partner = site.add_partner(name=unique("partner"))
    site.change(partner, is_suspended=True)
    site.call("DELETE", path_of(partner))
    assert entries(site, partner["name"])[1:] == [("partner.changed", {"is_suspended": None}), ("partner.deleted", {})]

    source = site.post("/internal/kafka-sources", {"name": unique("source"), "topic_pattern": unique("topic")})
    path = f"/internal/kafka-sources/{source['id']}"
    site.call("PATCH", path, {"is_active": False, "name": source["name"]})
    site.call("DELETE", path)
    assert entries(site, source["name"])[1:] == [
        ("kafka_source.changed", {"is_active": None}),
        ("kafka_source.deleted", {}),
    ]
