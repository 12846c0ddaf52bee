"""Faults that other users of a live PostgreSQL cause, and a step of its clock."""

import time
from contextlib import closing

from tests.faults.kinds import Kind, Missed
from tests.support.receivers import Receiver
from tests.support.site import PARTNERS, SUBSCRIPTIONS, run_sql
from tests.support.waiting import wait_for
from tests.workflows.aging import STEP_THE_CLOCK_BACK

_PAST_THE_LEASE_SECONDS = 20
_PROMPT_SECONDS = 5


def lock_a_lane(rig, _dice):
    lock = """
        SELECT FROM webhook_lanes
        WHERE subscription_id = (SELECT id FROM webhook_subscriptions WHERE franchise_id = 'west') FOR UPDATE"""
    with rig.site.holding(lock):
        time.sleep(_PAST_THE_LEASE_SECONDS)
        waiting = {name for name, _ in rig.checker.stalled(time.monotonic() - _PROMPT_SECONDS)}
    if waiting != {"west"}:
        raise Missed(f"with the lane of west locked, those that got nothing were {sorted(waiting)}")


def publish_every_table(rig, _dice):
    run_sql(rig.postgres.url, "CREATE PUBLICATION everything FOR ALL TABLES")
    try:
        subscription, *_ = rig.site.get(SUBSCRIPTIONS)["data"]
        rig.site.change(subscription, subscriber_name=f"Renamed at {time.time():.0f}")
        failed = [done.stderr for done in map(rig.site.run, ("cleanup", "migrate")) if done.returncode]
    finally:
        run_sql(rig.postgres.url, "DROP PUBLICATION everything")
    if failed:
        raise Missed("; ".join(failed))


def cancel_statements(rig, _dice):
    cancel = """
        SELECT pg_cancel_backend(pid) FROM pg_stat_activity
        WHERE application_name LIKE 'hooklane%' AND state = 'active'"""
    cancelled, deadline = 0, time.monotonic() + 30
    while cancelled < 100 and time.monotonic() < deadline:
        cancelled += len(run_sql(rig.postgres.url, cancel))
    if not cancelled:
        raise Missed("no statement met the fault")


def narrow_beside_an_open_transaction(rig, _dice):
    site, partner = rig.site, rig.site.add_partner()
    kept = partner["franchise_ids"][0]
    with closing(Receiver(host=rig.address)) as receiver, site.holding("DELETE FROM webhook_queue WHERE false"):
        subscription = site.subscribe(receiver, partner_id=partner["id"], franchise_id="*")
        site.change(partner, franchise_ids=[kept])
        site.publish(subscription, franchise_id=kept)
        wait_for(lambda: site.counts(subscription) == {"delivered": 1}, what="what is still granted")
    site.call("DELETE", f"{PARTNERS}/{partner['id']}")


def step_the_clock_back(rig, _dice):
    run_sql(rig.postgres.url, STEP_THE_CLOCK_BACK)


DATABASE_KINDS = {
    "postgres-locked-lane": Kind(lock_a_lane, 0),
    "postgres-publication": Kind(publish_every_table, 1),
    "postgres-cancel": Kind(cancel_statements, 1, (503,)),
    "postgres-open-transaction": Kind(narrow_beside_an_open_transaction, 1),
    "postgres-clock-back": Kind(step_the_clock_back, 0),
}
