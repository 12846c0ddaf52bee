"""`apply` saves subscriptions many to a transaction."""

import json

from tests.support.site import SUBSCRIPTIONS, unique


def apply(site, **lists):
    applied = site.run("apply", "-", input=json.dumps(lists))
    assert applied.returncode == 0, applied.stderr
    return applied.stdout


def entry(name, franchise, path, **fields):
    own = {"external_id": name, "subscriber_name": name, "franchise_id": franchise}
    return own | {"webhook_url": f"http://127.0.0.1:9/{path}", "events": ["order.*"], **fields}


def test_many_changes_take_few_transactions_and_leave_no_lane_stopped(site):
    franchise = unique("f")
    entries = [entry(f"{franchise}-{n}", franchise, n, ordered=True) for n in range(150)]
    assert apply(site, subscriptions=entries).count("New secret") == 150
    changes = {"ordered": False, "allowed_events": ["order.paid"], "metadata": {"zip": "007"}}
    assert "150 changed" in apply(site, subscriptions=[one | changes for one in entries])
    (found,) = site.sql(
        """SELECT count(DISTINCT v.xmin::text) AS transactions, count(*) AS changed,
            count(*) FILTER (WHERE l.narrowed_at IS NOT NULL OR l.is_unparking) AS stopped
        FROM webhook_subscription_versions v JOIN webhook_lanes l USING (subscription_id)
        WHERE v.franchise_id = %s AND v.action = 'changed' AND v.settings -> 'metadata' ->> 'zip' = '007'""",
        [franchise],
    )
    assert found == {"transactions": 2, "changed": 150, "stopped": 0}
    audited = site.get("/internal/audit", target_name=f"{franchise}-149")["data"]
    assert [row["action"] for row in audited] == ["subscription.changed", "subscription.created"]


def test_a_narrowing_among_many_changes_still_ends_what_waits(site):
    franchise = unique("f")
    entries = [entry(f"{franchise}-{n}", franchise, n, retry_backoff=["1h"]) for n in range(3)]
    apply(site, subscriptions=entries)
    waiting = site.get(f"{SUBSCRIPTIONS}/external/{franchise}-1")
    site.publish(waiting)
    site.wait_for_counts(waiting, retrying=1)
    apply(site, subscriptions=[one | {"allowed_events": ["order.created"]} for one in entries])
    site.wait_for_counts(waiting, ended=1)


def test_an_entry_can_take_the_url_that_an_earlier_entry_gives_up(site):
    franchise, older, newer = unique("f"), unique("older"), unique("newer")
    apply(site, subscriptions=[entry(older, franchise, "a"), entry(newer, franchise, "b")])
    assert "2 changed" in apply(site, subscriptions=[entry(newer, franchise, "c"), entry(older, franchise, "b")])


def test_one_file_can_hide_a_field_from_a_partner_and_change_its_subscription(site):
    name = unique("tenant")
    partner = {"external_id": name, "name": name, "franchise_ids": [name], "allowed_events": ["*"], "locale": "ru"}
    subscription = entry(name, name, "", partner=name)
    apply(site, partners=[partner], subscriptions=[subscription])
    changes = {"hidden_fields": ["phone"], "metadata": {"plan": "pro"}}
    assert "2 changed" in apply(site, partners=[partner | changes], subscriptions=[subscription | {"rate_limit": 5}])
    exported = site.run("export", "--only", "partners").stdout
    assert "plan: pro" in exported
    assert "0 changed" in site.run("apply", "-", input=exported).stdout
