"""A later release's migration, run while this release's processes work."""

import re
import shutil
import sys
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import psycopg2
import pytest

from app.foundation.database import MIGRATIONS
from app.workflows.rolling_upgrades import list_migrations
from app.workflows.startup import latest_revision
from tests.support.pgbouncer import PgBouncer

NEXT = f"{int(latest_revision()) + 1:04}"
_ADD_A_COLUMN_TO_EVERY_TABLE = """
    DO $$ DECLARE name text; BEGIN
        FOR name IN SELECT relname FROM pg_class
            WHERE relkind IN ('r', 'p') AND NOT relispartition AND starts_with(relname, 'webhook_')
                AND relname <> 'webhook_schema_version'
        LOOP EXECUTE 'ALTER TABLE ' || name || ' ADD COLUMN added_later integer'; COMMIT; END LOOP;
    END $$"""


@pytest.fixture
def migrate_with_next_release(tmp_path):
    """Starts `hooklane migrate` from a copy of the code that has one more migration, which changes nothing."""

    def start(site, *options, processes_can_stay):
        for package in ("app", "migrations"):
            shutil.copytree(MIGRATIONS.parent / package, tmp_path / package, dirs_exist_ok=True)
        Path(tmp_path, f"migrations/versions/{NEXT}_next.py").write_text(
            f'"""Come next."""\nrevision, down_revision = "{NEXT}", "{latest_revision()}"\n'
            f"processes_can_stay = {processes_can_stay}\ndef upgrade(): pass\n"
        )
        return site.spawn("migrate", [sys.executable, "-m", "app", "migrate", *options], cwd=tmp_path)

    return start


def revision_of(site):
    return site.sql("SELECT version_num FROM webhook_schema_version")[0]["version_num"]


def test_every_migration_after_0016_declares_whether_processes_can_stay():
    declared = {each.revision: getattr(each.module, "processes_can_stay", None) for each in list_migrations()}
    assert [revision for revision, answer in declared.items() if revision > "0016" and type(answer) is not bool] == []


def test_processes_work_and_start_on_a_newer_schema_if_they_can_stay(new_site, receiver, migrate_with_next_release):
    site = new_site("web", "worker")
    subscription, key = site.subscribe(receiver), site.add_key("admin")

    def publish_in_every_way(number):
        event = site.event_for(subscription, source_event_id=f"e-{number}")
        site.post("/internal/events", event, expect=202, headers=key["headers"])
        site.post("/internal/events", event, expect=200)
        site.sql("SELECT webhook_publish('order.paid', '{}', franchise_id => %s)", [subscription["franchise_id"]])
        site.wait_for_counts(subscription, delivered=2 * number)

    publish_in_every_way(1)
    migration = migrate_with_next_release(site, processes_can_stay=True)
    assert migration.popen.wait(60) == 0, migration.log
    assert revision_of(site) == NEXT
    site.sql(_ADD_A_COLUMN_TO_EVERY_TABLE)
    publish_in_every_way(2)

    assert site.request("GET", "/readyz").ok
    for command in ("migrate", "cleanup"):  # As after a rollback of the code.
        finished = site.run(command)
        assert finished.returncode == 0, finished.stderr
    assert not re.search("Traceback|ERROR|cached plan", site.logs()), site.logs()


def test_a_migration_that_needs_a_stop_waits_for_it_and_then_keeps_old_code_out(new_site, migrate_with_next_release):
    site = new_site()
    with closing(psycopg2.connect(site.settings["DATABASE_URL"], application_name="hooklane 2")):
        refused = migrate_with_next_release(site, processes_can_stay=False)
        assert refused.popen.wait(60) == 78
        assert f"cannot run through migration {NEXT}" in refused.log
        patient = migrate_with_next_release(site, "--wait=60", processes_can_stay=False)
        patient.wait_until(lambda: "waiting up to 60 s" in patient.log)
        assert revision_of(site) == latest_revision()
    assert patient.popen.wait(60) == 0, patient.log
    assert revision_of(site) == NEXT

    for command in ("worker", "migrate"):
        old = site.run(command)
        assert old.returncode == 78
        assert "too new for this release" in old.stderr


@pytest.mark.long
def test_migrate_tells_a_poolers_idle_sessions_from_a_process(servers, new_site, tmp_path, migrate_with_next_release):
    site = new_site()
    with PgBouncer(tmp_path / "pgbouncer", servers.postgres) as pooler:
        direct = site.settings["DATABASE_URL"]
        site.settings |= {"DATABASE_URL": pooler.in_front_of(direct), "DATABASE_DIRECT_URL": direct}
        (beat,) = site.start("beat")
        assert migrate_with_next_release(site, processes_can_stay=False).popen.wait(90) == 78
        beat.stop()
        assert migrate_with_next_release(site, processes_can_stay=False).popen.wait(90) == 0


def test_a_dry_run_lists_what_is_pending_and_changes_nothing(servers, new_site):
    site = new_site(DATABASE_URL=servers.postgres.url_for(servers.create_database()))
    lines = site.run("migrate", "--dry-run").stdout.splitlines()
    assert lines[4].startswith("0005  processes must stop  Make the queue")
    assert lines[-1].startswith(latest_revision())
    assert site.sql("SELECT FROM pg_tables WHERE starts_with(tablename, 'webhook_')") == []


def test_no_statement_that_may_be_prepared_returns_other_columns_once_a_column_is_added(new_site):
    """PostgreSQL refuses to run such a prepared statement again, so a `SELECT *` would break running processes."""
    site, statements = new_site(), {}
    texts = {path: path.read_text() for path in (MIGRATIONS.parent / "app").rglob("*.sql")}
    for text in texts.values():
        _, *pieces = re.split(r"^-- name: (\w+)$", re.sub(r"--(?! name:).*", "", text), flags=re.MULTILINE)
        statements |= dict(zip(pieces[::2], pieces[1::2], strict=True))

    fragments = set(re.findall(r"\{\{(\w+)\}\}", "".join(statements.values())))

    def expand(sql):
        return re.sub(r"\{\{(\w+)\}\}", lambda found: expand(statements[found[1]]), sql)

    def read_result_types():
        found = {}
        with closing(psycopg2.connect(site.settings["DATABASE_URL"])) as connection:
            connection.autocommit = True
            cursor, numbers = connection.cursor(), count()
            for name in statements.keys() - fragments:
                for position, sql in enumerate(expand(statements[name]).split(";")):
                    for number, parameter in enumerate(dict.fromkeys(re.findall(r"%\(\w+\)s", sql)), 1):
                        sql = sql.replace(parameter, f"${number}")
                    prepared = f"p{next(numbers)}"
                    with suppress(psycopg2.ProgrammingError):  # The code completes this one, or never prepares it.
                        cursor.execute(f"PREPARE {prepared} AS {sql}")
                        cursor.execute(f"SELECT result_types FROM pg_prepared_statements WHERE name = '{prepared}'")
                        found[name, position] = cursor.fetchone()
        return found

    before = read_result_types()
    site.sql(_ADD_A_COLUMN_TO_EVERY_TABLE)
    after = read_result_types()
    assert len(before) > 50
    assert [key for key in before if before[key] != after.get(key)] == []
