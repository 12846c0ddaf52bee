"""`export` writes no secret, and `apply` undoes neither a rotation nor Hooklane's own disabling."""

import json

import pytest
import yaml
from standardwebhooks import Webhook

from tests.support.site import HOOKLANE, path_of, unique
from tests.support.waiting import wait_for
from tests.workflows.configuration.test_apply import SECRETS, apply, find

LEAKED = SECRETS["SIGNING"]


def entry_for(url, **fields):
    scope = {"external_id": unique("key"), "franchise_id": unique("f")}
    return scope | {"subscriber_name": "S", "events": ["order.*"], "webhook_url": url} | fields


def file_of(*entries):
    return json.dumps({"subscriptions": entries})


def exported_entry(site, key, *options):
    result = site.run("export", "--only", "subscriptions", *options)
    assert result.returncode == 0, result.stderr
    return next(entry for entry in yaml.safe_load(result.stdout)["subscriptions"] if entry["external_id"] == key)


def next_request(site, subscription, receiver):
    count = len(receiver.requests)
    site.publish(subscription)
    return wait_for(lambda: receiver.requests[count:])[0]


def test_an_export_masks_the_path_and_query_of_each_url_and_applying_it_keeps_them(site, receiver):
    token, key = unique("token"), unique("key")
    auth = {"type": "oauth2", "token_url": f"{receiver.url}?k={token}", "client_id": "c", "client_secret": "s"}
    stored = site.subscribe(f"{receiver.url}/bot{token}/send", external_id=key, auth=auth)
    assert token not in site.run("export").stdout

    masked = exported_entry(site, key)
    assert apply(site, file_of(masked | {"subscriber_name": "T"})).stdout.startswith(
        f"Changed subscription {key}: subscriber_name\n"
    )
    whole = exported_entry(site, key, "--with-urls")
    assert (whole["webhook_url"], whole["auth"]["token_url"]) == (stored["webhook_url"], stored["auth"]["token_url"])

    unknown = masked | {"external_id": unique("key")}
    moved = masked | {"webhook_url": masked["webhook_url"].replace("http:", "https:")}
    refused = site.run("apply", "-", input=file_of(unknown, moved))
    assert (refused.returncode, refused.stderr.count("webhook_url: It is masked")) == (1, 2)


def test_an_export_holds_only_the_lists_that_are_asked_for(site):
    picked = site.run("export", "--only", "Kafka-Sources, event_types")
    assert list(yaml.safe_load(picked.stdout)) == ["event_types", "kafka_sources"]
    refused = site.run("export", "--only", "partner")
    assert (refused.returncode, refused.stdout, "Did you mean partners?" in refused.stderr) == (1, "", True)


def test_a_url_reads_the_environment_and_is_never_printed(site, receiver):
    entry = entry_for(receiver.url + "/bot${TOKEN}")
    apply(site, file_of(entry))
    assert find(site, entry["external_id"])["webhook_url"] == f"{receiver.url}/bot{SECRETS['TOKEN']}"
    preview = apply(site, file_of(entry), "--dry-run", TOKEN="token-hunter3").stdout
    assert ("webhook_url" in preview, "hunter" in preview) == (True, False)


def test_a_rotated_secret_stays_retired_and_a_new_one_is_taken(site, receiver):
    entry = entry_for(receiver.url, secret="${SIGNING}")
    apply(site, file_of(entry))
    subscription = find(site, entry["external_id"])
    for _ in range(2):
        current = site.act(subscription, "rotate-secret", {"overlap_seconds": 0})["secret"]

    again = apply(site, file_of(entry | {"max_attempts": 2}))
    request = next_request(site, subscription, receiver)
    Webhook(current).verify(request.body, request.headers)
    assert again.stdout.startswith(f"Changed subscription {entry['external_id']}: max_attempts\n")
    assert "secret was rotated away" in again.stderr

    assert ": secret\n" in apply(site, file_of(entry), SIGNING=LEAKED[::-1]).stdout
    site.call("DELETE", path_of(subscription))
    assert "New secret of" in apply(site, file_of(entry)).stdout


@pytest.mark.parametrize(
    ("field", "in_file", "replacement"),
    [
        (
            "protocol_options.token",
            {"protocol": "mdp", "protocol_options": {"app_key": "a", "token": "leaked1234"}},
            {"token": None},
        ),
        ("headers.x-token", {"headers": {"X-Token": "${TOKEN}"}}, {"x-token": "another"}),
        (
            "auth.password",
            {"auth": {"type": "basic", "username": "u", "password": "${PASSWORD}"}},
            {"type": "basic", "username": "u", "password": "another"},
        ),
    ],
)
def test_any_other_replaced_credential_stays_retired(site, receiver, field, in_file, replacement):
    entry = entry_for(receiver.url, **in_file)
    apply(site, file_of(entry))
    site.change(find(site, entry["external_id"]), **{field.partition(".")[0]: replacement})
    again = apply(site, file_of(entry))
    assert (again.stdout, f"{field} was rotated away" in again.stderr) == ("0 created, 0 changed, 1 unchanged.\n", True)


def test_a_token_that_was_replaced_in_a_url_stays_retired_until_a_person_goes_back(site, receiver, new_receiver):
    leaked, fresh = f"{receiver.url}/bot-leaked", f"{receiver.url}/bot-fresh"
    auth = {"type": "oauth2", "client_id": "c", "client_secret": "s"}
    entry = entry_for(leaked, auth=auth | {"token_url": leaked})
    apply(site, file_of(entry))
    subscription = find(site, entry["external_id"])
    site.change(subscription, webhook_url=fresh, auth=auth | {"token_url": fresh})
    again = apply(site, file_of(entry))
    assert again.stdout == "0 created, 0 changed, 1 unchanged.\n"
    assert all(f"{field} was rotated away" in again.stderr for field in ("webhook_url", "auth.token_url"))

    def url_after_applying(url):
        apply(site, file_of({"external_id": entry["external_id"], "webhook_url": url}))
        return find(site, entry["external_id"])["webhook_url"]

    site.change(subscription, webhook_url=leaked)
    assert [url_after_applying(url) for url in (f"{receiver.url}/v2", leaked)] == [f"{receiver.url}/v2", leaked]
    # The file's credentials must not follow a move to another origin, so that move is put back.
    site.change(subscription, webhook_url=new_receiver().url)
    assert url_after_applying(leaked) == leaked


def test_a_file_may_revert_its_own_change_to_a_header(site, receiver):
    entry = entry_for(receiver.url)
    for version in ("1", "2", "1"):
        apply(site, file_of(entry | {"headers": {"X-Version": version}}))
    assert next_request(site, find(site, entry["external_id"]), receiver).headers["x-version"] == "1"


def test_a_subscription_that_hooklane_disabled_stays_off(site, new_receiver):
    entry = entry_for(new_receiver(410).url, is_active=True)
    apply(site, file_of(entry))
    site.publish(find(site, entry["external_id"]))
    wait_for(lambda: find(site, entry["external_id"])["disabled_reason"])
    again = apply(site, file_of(entry))
    assert (find(site, entry["external_id"])["is_active"], "Hooklane disabled" in again.stderr) == (False, True)


def test_a_rotation_between_the_check_and_the_save_is_not_undone(site, receiver):
    partner, entry = site.add_partner(external_id=unique("key")), entry_for(receiver.url, secret=LEAKED)
    apply(site, file_of(entry))
    subscription, path = find(site, entry["external_id"]), site.folder / f"{unique('file')}.json"
    renamed = {"external_id": partner["external_id"], "name": "Renamed"}
    path.write_text(json.dumps({"partners": [renamed], "subscriptions": [entry | {"max_attempts": 2}]}))
    is_waiting = """
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%webhook_partners%'"""
    with site.holding(f"SELECT FROM webhook_partners WHERE external_id = '{partner['external_id']}' FOR UPDATE"):
        applying = site.spawn("apply", [*HOOKLANE, "apply", str(path)])
        wait_for(lambda: site.sql(is_waiting), 60)
        current = site.act(subscription, "rotate-secret", {"overlap_seconds": 0})["secret"]
    assert (applying.popen.wait(60), "Apply the file again" in applying.log) == (1, True)
    request = next_request(site, subscription, receiver)
    Webhook(current).verify(request.body, request.headers)
