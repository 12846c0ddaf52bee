"""The calls that MDP's own services and admin pages make."""

import pytest

from tests.support.site import SUBSCRIPTIONS, number


def as_mdp(site, token="SERVICE_TOKEN"):
    return {"X-Service-Token": None, "X-Inner-Token": site.settings.get(token, token)}


def test_a_trigger_needs_no_content_at_either_path(site, new_receiver):
    receiver = new_receiver((200, b'{"code":0}'))
    options = {"protocol": "mdp", "protocol_options": {"app_key": "a", "encryption": 0}}
    subscription = site.subscribe(receiver, franchise_id=None, events=["org:*"], **options)
    try:
        for area, content in (("inner", {}), ("admin", {"eventContent": None})):
            body = {"eventCode": "org:add", "triggerAt": None, **content}
            answer = site.post(f"/{area}/eventTrigger/save", body, headers=as_mdp(site, "PUBLISH_TOKEN"))
            assert site.get(f"/internal/events/{answer['data']}")["data"] == ""
        assert [request.json["bizContent"] for request in receiver.wait(2)] == ["", ""]
    finally:
        site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")


@pytest.mark.parametrize(
    ("path", "token"), [("/admin/eventTrigger/save", "wrong"), ("/admin/eventPush/push", "PUBLISH_TOKEN")]
)
def test_the_inner_token_opens_no_more_than_ours(site, path, token):
    assert site.post(path, {}, headers=as_mdp(site, token), expect=401)["code"] == 401


def test_a_delivery_is_pushed_and_ended_by_its_number_in_a_body(site, new_receiver):
    subscription = site.subscribe(new_receiver(500), retry_backoff=["1h"], max_attempts=10)
    delivery = site.delivery(site.publish(subscription), state="retrying")
    numeric = number(delivery["id"])
    for attempts, spelling in enumerate((numeric, str(numeric), delivery["id"]), 2):
        assert site.post("/admin/eventPush/push", {"id": spelling}, headers=as_mdp(site))["code"] == 0
        site.delivery(delivery, attempt_number=attempts)
    assert site.post("/admin/eventPush/end", {"id": numeric}, headers=as_mdp(site))["data"]["state"] == "ended"
    assert site.post("/admin/eventPush/end", params={"id": numeric}, data="null")["data"]["id"] == delivery["id"]


@pytest.mark.parametrize(("id", "status"), [(None, 422), (True, 422), (1.5, 422), (1, 404), (-1, 404), (10**30, 404)])
def test_a_missing_or_unknown_id_is_refused(site, id, status):
    assert site.post("/admin/eventPush/push", {"id": id}, expect=status)["code"] == status
