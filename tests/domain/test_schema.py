"""The migrations."""

import subprocess
import sys

import psycopg2
import pytest


def flask_db(site, *arguments):
    command = [sys.executable, "-m", "flask", "--app", "wsgi", "db", *arguments]
    done = subprocess.run(command, env=site.env(), capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout + done.stderr


def test_the_models_and_the_migrations_agree_beside_a_publishers_own_tables(new_site):
    site = new_site()
    site.sql("CREATE TABLE orders (id int)")
    assert flask_db(site, "check") == (0, "No new upgrade operations detected.\n")
    site.sql("DROP INDEX ix_webhook_deliveries_due")
    assert "ix_webhook_deliveries_due" in flask_db(site, "check")[1]


def test_the_migrations_can_be_undone(new_site):
    site = new_site()
    assert flask_db(site, "downgrade", "base")[0] == 0
    left = site.sql(
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public' "
        "UNION SELECT proname FROM pg_proc WHERE proname ~ '^webhook'"
    )
    assert [row["tablename"] for row in left] == ["webhook_schema_version"]


@pytest.mark.parametrize("change", ["state = 'retrying'", "delivered_at = NULL", "next_attempt_at = now()"])
def test_the_database_refuses_times_that_do_not_fit_the_state(site, receiver, change):
    site.delivery(site.publish(site.subscribe(receiver)), state="delivered")
    with pytest.raises(psycopg2.errors.CheckViolation):
        site.sql(f"UPDATE webhook_deliveries SET {change} WHERE state = 'delivered'")
