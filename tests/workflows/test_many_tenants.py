"""Among many tenants, the work for one of them reads no more rows than among a few."""

from contextlib import closing

from tests.edges.pages.visitor import Visitor
from tests.support.tenants import add_tenants
from tests.support.waiting import wait_for

TENANTS = 1000
_ROWS_READ = """
    SELECT relname, seq_tup_read + coalesce(idx_tup_fetch, 0) AS rows FROM pg_stat_user_tables
    WHERE relname ~ 'partner|subscription|lanes|franchises'"""
_OTHER_CONNECTIONS = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


def rows_read(site):
    """PostgreSQL has a connection's counts once that connection has ended."""
    wait_for(lambda: not site.sql(_OTHER_CONNECTIONS))
    return {row["relname"]: row["rows"] for row in site.sql(_ROWS_READ)}


def test_the_portal_a_search_and_an_explanation_read_no_whole_table(new_site):
    site = new_site("web")
    tenant = add_tenants(site, TENANTS)
    site.parts["web"].stop()
    before, site.url = rows_read(site), None
    (web,) = site.start("web")
    site.subscribe("http://127.0.0.1:9/", partner_id=site.add_partner()["id"], franchise_id="*")
    event_id = site.publish({"franchise_id": tenant["external_id"]}, store_id="s-1", ordering_key="o-1")
    assert len(site.get(f"/internal/events/{event_id}/explain")["data"]) == 3
    with closing(Visitor(f"{site.url}/console")) as staff, closing(Visitor(f"{site.url}/portal")) as visitor:
        assert tenant["name"] in visitor.enter(site.act(tenant, "portal-link")["url"]).text
        staff.get("/sign-in")
        staff.http.post(
            f"{staff.url}/sign-in",
            {"csrf_token": staff.token, "password": site.settings["CONSOLE_PASSWORD"]},
            allow_redirects=False,
        )
        assert event_id in staff.read("/search", q="o-1")
        for page in ("/search", "/partners", "/subscriptions", "/suggestions"):
            assert tenant["name"] in staff.read(page, q="MODEL-ten")
    web.stop()
    read = {table: rows - before[table] for table, rows in rows_read(site).items()}
    for table in ("webhook_subscriptions", "webhook_subscription_versions"):
        read[table] -= 3 * TENANTS  # A process checks once, as it starts, that it has the key of every secret.
    assert {table: rows for table, rows in read.items() if rows >= TENANTS} == {}
