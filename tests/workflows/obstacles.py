"""Makes PostgreSQL slow, stuck or unwilling when it stores chosen events, by a trigger of the test's own."""

from contextlib import contextmanager

from tests.support.site import unique

# Triggers come and go only under a lock on the whole table, so there is one, and rows tell it what to do.
_INSTALL = """
    CREATE TABLE obstacles (mark text, statement text);
    CREATE FUNCTION meet_obstacle() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE wanted text := (SELECT statement FROM public.obstacles WHERE starts_with(NEW.source_event_id, mark));
        BEGIN IF wanted IS NOT NULL THEN EXECUTE wanted; END IF; RETURN NEW; END $$;
    CREATE TRIGGER obstacle BEFORE INSERT ON webhook_events FOR EACH ROW EXECUTE FUNCTION meet_obstacle()"""

REFUSAL = "This event is refused by a trigger"
REFUSE = f"DO $$ BEGIN RAISE '{REFUSAL}'; END $$"
CLOSE_GATE = "SELECT pg_advisory_xact_lock(77)"
PASS_GATE = "SELECT pg_advisory_xact_lock_shared(77)"
"""Waits for as long as a test is `holding(CLOSE_GATE)`."""


def allow_obstacles(site):
    """Call it once, before the site's processes start."""
    site.sql(_INSTALL)


@contextmanager
def obstacle(site, statement):
    """Gives a mark. Within the block, storing an event whose source_event_id starts with it runs `statement`."""
    mark = unique("marked")
    site.sql("INSERT INTO obstacles VALUES (%s, %s)", [mark, statement])
    try:
        yield mark
    finally:
        site.sql("DELETE FROM obstacles WHERE mark = %s", [mark])


def waiting_on_locks(site):
    """How many connections to the site's database wait for a lock."""
    query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    return len(site.sql(query))
