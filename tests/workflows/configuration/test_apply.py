"""`hooklane apply` and `export`, run as users run them."""

import base64
import hmac
import json
import re
from pathlib import Path

import pytest
import svix
import yaml
from standardwebhooks import Webhook

from tests.support.site import HOOKLANE, SUBSCRIPTIONS, unique
from tests.support.waiting import wait_for

GUIDE = Path(__file__).parents[3] / "docs/how-to/moving-in.md"
SECRETS = {"SIGNING": "Zk3v9QeT7bLx2WmA8cYd4HsN6uRp1JgF", "TOKEN": "token-hunter2", "PASSWORD": "password-hunter2"}
FILE = r"""
x-shared: &shared
  subscriber_name: Acme
  events: [INVOICE.paid]
subscriptions:
  - <<: *shared
    external_id: 007
    partner: no
    franchise_id: "*"
    webhook_url: RECEIVER/live
    secret: ${SIGNING}
    headers:
      X-Token: Bearer ${TOKEN}
    auth: {type: basic, username: acme, password: "${PASSWORD}"}
    retry_backoff: [30, 2m]
  - {<<: *shared, external_id: off, franchise_id: 010, webhook_url: "RECEIVER/off", is_active: no}
  - {<<: *shared, external_id: made-up, franchise_id: 010, webhook_url: "RECEIVER/made-up", rate_limit: 50}
  - <<: *shared
    external_id: mdp
    franchise_id: 1e3
    webhook_url: RECEIVER/mdp
    protocol: MDP
    protocol_options: {app_key: 0012, token: }
partners:
  - {external_id: no, name: Acme, franchise_ids: [007, no], allowed_events: [invoice.paid]}
kafka_sources:
  - name: Invoices
    topic_pattern: prod\.invoices
    type_map: {InvoicePaid: Invoice.Paid}
    start_at: 2026-01-31 09:30:00+03:00
event_types:
  - code: invoice.paid
    schema: {type: object, properties: {total: {type: number, minimum: 0}}}
    example: {total: 12.50, store: 007}
"""
FAULTY = """
event_types:
  - {code: refund.made, schema: {type: object}, example: []}
  - {code: webhook.delivery.dead}
  - {code: good.one}
kafka_sources:
  - {name: a, topic_pattern: a, type_map: {A: refund.mad}}
partners:
  - {external_id: p, name: P, allowed_events: [good.one]}
x-shared: &s {subscriber_name: S, franchise_id: f, events: [refund.made]}
subscriptions:
  - {<<: *s, external_id: good, partner: p, webhook_url: "RECEIVER/1"}
  - {<<: *s, external_id: good, webhook_url: "RECEIVER/2"}
  - {<<: *s, external_id: twin, partner: p, webhook_url: "RECEIVER/1"}
  - {<<: *s, webhook_url: "RECEIVER/4"}
  - {<<: *s, external_id: unset, webhook_url: "RECEIVER/5", secret: "${NOT_SET}"}
  - {<<: *s, external_id: weak, webhook_url: "RECEIVER/6", secret: hunter2-hunter2}
  - {<<: *s, external_id: stray, partner: P., webhook_url: "RECEIVER/7"}
  - {<<: *s, external_id: private, webhook_url: "UNLISTED/8"}
  - {<<: *s, external_id: typed, webhook_url: "RECEIVER/9", max_atempts: 3, timeout_ms: soon}
  - {<<: *s, external_id: in-url, webhook_url: "RECEIVER/10?key=${NOT_SET}"}
  - just words
  - {<<: *s, external_id: slow, webhook_url: "RECEIVER/12", retry_backoff: [10s, 45d]}
"""


def apply(site, text, *options, **variables):
    result = site.run("apply", "-", *options, input=text, **SECRETS | variables)
    assert result.returncode == 0, result.stderr
    assert not [secret for secret in (SECRETS | variables).values() if secret in result.stdout + result.stderr]
    return result


def export(site):
    result = site.run("export", "--with-urls")
    assert result.returncode == 0, result.stderr
    return result.stdout


def stored(site):
    """It differs after any write."""
    tables = ("event_types", "kafka_sources", "partners", "subscriptions", "subscription_versions")
    return [site.sql(f"SELECT xmin::text FROM webhook_{table} ORDER BY 1") for table in tables]


def find(site, external_id):
    (subscription,) = site.get(SUBSCRIPTIONS, external_id=external_id)["data"]
    return subscription


def request_to(receiver, path):
    return wait_for(lambda: [request for request in receiver.requests if request.target.endswith(path)], what=path)[0]


@pytest.mark.timeout(400)
def test_a_file_is_previewed_applied_changed_and_exported(new_site, receiver):
    site, text = new_site("web", "worker"), FILE.replace("RECEIVER", receiver.url)
    before = stored(site)
    preview = apply(site, text, "--dry-run").stdout
    assert "Would create subscription 007\n" in preview
    assert '  partner: "no"\n' in preview
    assert preview.endswith("7 to create, 0 to change, 0 unchanged.\n")
    assert stored(site) == before

    created = apply(site, text).stdout
    made = {(key, name): value for name, key, value in re.findall(r"New (\w+) of subscription (\S+): (.+)", created)}
    assert {("made-up", "secret"), ("off", "secret"), ("mdp", "token"), ("mdp", "encoding_aes_key")} <= made.keys()
    (partner,) = site.get("/internal/partners", external_id="no")["data"]
    assert partner["franchise_ids"] == ["007", "no"]
    assert (find(site, "007")["partner_id"], find(site, "007")["retry_backoff"]) == (partner["id"], [30, 120])
    assert (find(site, "off")["franchise_id"], find(site, "off")["is_active"]) == ("010", False)
    assert (find(site, "mdp")["franchise_id"], find(site, "mdp")["protocol_options"]["app_key"]) == ("1e3", "0012")
    (source,) = site.get("/internal/kafka-sources")["data"]
    assert (source["start_at"], source["type_map"]) == ("2026-01-31T06:30:00Z", {"InvoicePaid": "invoice.paid"})
    assert '{"total":12.50,"store":"007"}' in site.request("GET", "/internal/event-types/invoice.paid").text

    site.publish_many({"type": "invoice.paid", "franchise_id": id, "data": {}} for id in ("007", "010"))
    live, other = request_to(receiver, "/live"), request_to(receiver, "/made-up")
    Webhook(SECRETS["SIGNING"]).verify(live.body, live.headers)
    Webhook(made["made-up", "secret"]).verify(other.body, other.headers)
    assert live.headers["x-token"] == "Bearer token-hunter2"
    assert base64.b64decode(live.headers["authorization"].split()[1]) == b"acme:password-hunter2"

    before = stored(site)
    assert apply(site, text).stdout == "0 created, 0 changed, 7 unchanged.\n"
    assert stored(site) == before

    site.change(find(site, "made-up"), max_attempts=7)
    for old, new in (("limit: 50", "limit: 60"), ("[007, no]", "[007]"), ("12.50", "12.5"), ("09:30", "10:30")):
        text = text.replace(old, new)
    rotated = {"SIGNING": SECRETS["SIGNING"][::-1], "TOKEN": "token-hunter3"}
    preview = apply(site, text, "--dry-run", **rotated).stdout
    assert "Would change subscription made-up\n  rate_limit: 50 -> 60\n" in preview
    assert '  franchise_ids: ["007","no"] -> ["007"]\n' in preview
    changed = apply(site, text, **rotated).stdout
    assert "Changed subscription 007: headers, secret\n" in changed
    assert changed.endswith("0 created, 5 changed, 2 unchanged.\n")
    assert (find(site, "made-up")["rate_limit"], find(site, "made-up")["max_attempts"]) == (60, 7)

    keyless = site.post("/internal/partners", {"name": "B", "franchise_ids": ["*"], "allowed_events": ["*"]})
    site.subscribe(receiver.url + "/${literal}", partner_id=keyless["id"])
    exported, before = export(site), stored(site)
    assert not [secret for secret in (*made.values(), *rotated.values(), "hunter") if secret in exported]
    assert apply(site, exported).stdout.startswith("0 created, 0 changed")
    assert stored(site) == before

    empty = new_site()
    moved = apply(empty, exported)
    assert "New secret of subscription 007: " in moved.stdout
    assert re.search(r"subscription 007: .*headers\.X-Token", moved.stderr)
    assert re.search(r"subscription 007: .*auth", moved.stderr)
    expected = yaml.safe_load(exported)
    expected["subscriptions"][0] |= {"headers": {}, "auth": None}
    assert yaml.safe_load(export(empty)) == expected
    assert apply(empty, exported).stdout.startswith("0 created, 0 changed")


def test_every_fault_is_named_by_entry_and_field_and_nothing_is_saved(new_site, new_receiver):
    site = new_site()
    text = FAULTY.replace("RECEIVER", new_receiver().url).replace("UNLISTED", new_receiver(host="127.0.0.2").url)
    before = stored(site)
    result = site.run("apply", "-", input=text, **SECRETS)
    *faults, summary = result.stderr.splitlines()
    assert [": ".join(fault.split(": ")[:2]) for fault in faults] == [
        "event_types, entry 1 (refund.made): example",
        "event_types, entry 2 (webhook.delivery.dead): "
        "webhook.delivery.dead is Hooklane's own, and cannot be changed or deleted.",
        "kafka_sources, entry 1 (a): type_map",
        "partners, entry 1 (p): franchise_ids",
        "subscriptions, entry 2 (good): external_id",
        "subscriptions, entry 3 (twin): webhook_url",
        "subscriptions, entry 4: external_id",
        "subscriptions, entry 5 (unset): secret",
        "subscriptions, entry 6 (weak): secret",
        "subscriptions, entry 7 (stray): partner",
        "subscriptions, entry 9 (typed): timeout_ms",
        "subscriptions, entry 9 (typed): max_atempts",
        "subscriptions, entry 10 (in-url): webhook_url",
        "subscriptions, entry 11: must be a mapping of fields, such as external_id",
        "subscriptions, entry 12 (slow): retry_backoff, item 2",
        "subscriptions, entry 8 (private): webhook_url",
    ]
    assert (result.returncode, result.stdout, "Nothing was changed" in summary) == (1, "", True)
    assert "Did you mean p?" in result.stderr
    assert "hunter2" not in result.stderr
    assert stored(site) == before


def test_two_applies_at_once_create_each_subscription_once(new_site, receiver):
    site, count = new_site(), 250
    shared = {"subscriber_name": "S", "franchise_id": "f", "events": ["*"], "webhook_url": receiver.url}
    entries = [shared | {"external_id": number, "is_active": False} for number in range(count)]
    (path := site.folder / "many.json").write_text(json.dumps({"subscriptions": entries}))
    with site.holding("LOCK webhook_subscriptions IN SHARE MODE"):
        both = [site.spawn("apply", [*HOOKLANE, "apply", path], DATABASE_TIMEOUT_SECONDS="120") for _ in range(2)]
        wait_for(lambda: "Waiting for another apply" in site.logs(), 60)
    assert [process.popen.wait(120) for process in both] == [0, 0], site.logs()
    summaries = sorted(process.log.splitlines()[-1] for process in both)
    assert summaries == ["0 created, 0 changed, 250 unchanged.", "250 created, 0 changed, 0 unchanged."]
    assert (site.logs().count("New secret of"), site.logs().count("Saving: 250 of 250")) == (count, 1)
    assert len(site.sql("SELECT 1 FROM webhook_subscriptions")) == count


def test_the_guides_receivers_verify_with_the_secrets_that_they_had(new_site, receiver):
    site = new_site("worker")
    text = re.search(r"```yaml\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1].replace("https://", f"{receiver.url}/")
    secrets = {"ACME_SECRET": "whsec_" + base64.b64encode(bytes(range(24))).decode(), "LEDGER_SECRET": unique("s")}
    assert "New secret" not in apply(site, text, **secrets).stdout

    site.sql("""SELECT webhook_publish('invoice.paid', '{"total": 12.50}', 'acme')""")
    acme, ledger = request_to(receiver, "acme.example/hooks"), request_to(receiver, "ledger.example/hooks")
    assert acme.body == ledger.body == b'{"total": 12.50}'
    svix_headers = {name: value for name, value in acme.headers.items() if name.startswith("svix-")}
    svix.Webhook(secrets["ACME_SECRET"]).verify(acme.body, svix_headers)
    assert ledger.headers["x-signature"] == hmac.digest(secrets["LEDGER_SECRET"].encode(), ledger.body, "sha256").hex()
