"""The migrations."""

import subprocess
import sys

import psycopg2
import pytest

from tests.support.site import number


def flask_db(site, *arguments):
    command = [sys.executable, "-m", "flask", "--app", "wsgi", "db", *arguments]
    done = subprocess.run(command, env=site.env(), capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout + done.stderr


def test_the_models_and_the_migrations_agree_beside_a_publishers_own_tables(new_site):
    site = new_site()
    site.sql("CREATE TABLE orders (id int)")
    assert flask_db(site, "check") == (0, "No new upgrade operations detected.\n")
    site.sql("DROP INDEX ix_webhook_queue_due")
    assert "ix_webhook_queue_due" in flask_db(site, "check")[1]


def test_the_move_to_the_queue_and_history_refuses_to_be_undone(new_site):
    site = new_site()
    status, output = flask_db(site, "downgrade", "base")
    assert (status != 0, "restore the backup" in output) == (True, True)
    assert flask_db(site, "check")[0] == 0


@pytest.mark.parametrize("change", ["state = 'delivered'", "delivered_at = now()", "next_attempt_at = NULL"])
def test_the_database_refuses_times_that_do_not_fit_the_state(site, new_receiver, change):
    delivery = site.delivery(site.publish(site.subscribe(new_receiver(500), retry_backoff=["1h"])), state="retrying")
    with pytest.raises(psycopg2.IntegrityError):
        site.sql(f"UPDATE webhook_queue SET {change} WHERE id = %s", [number(delivery["id"])])
