"""What the sessions of one database wait for, found by sampling `pg_stat_activity`."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2

KINDS = ("catalog row", "lane row", "other row", "NOTIFY", "other lock", "WAL lock", "other LWLock", "WAL disk")

_INTERVAL_SECONDS = 0.01
_TABLES = "SELECT 'webhook_catalog'::regclass::oid AS catalog, 'webhook_lanes'::regclass::oid AS lanes"
# A session that waits for a row holds or awaits a tuple lock, which names the table. A commit that notifies takes the
# only object lock that Hooklane's sessions ever wait for.
_PREPARE = """
    PREPARE sample AS SELECT CASE
        WHEN wait_event_type = 'Lock' AND wait_event IN ('transactionid', 'tuple') THEN
            CASE (SELECT relation FROM pg_locks WHERE pid = a.pid AND locktype = 'tuple' LIMIT 1)
                WHEN %(catalog)s THEN 'catalog row' WHEN %(lanes)s THEN 'lane row' ELSE 'other row' END
        WHEN wait_event = 'object' OR wait_event ILIKE 'notify%%' THEN 'NOTIFY'
        WHEN wait_event_type = 'Lock' THEN 'other lock'
        WHEN wait_event_type = 'IO' THEN 'WAL disk'
        WHEN wait_event ILIKE 'wal%%' THEN 'WAL lock'
        ELSE 'other LWLock' END
    FROM pg_stat_activity a
    WHERE datname = %(database)s AND backend_type = 'client backend'
      AND (wait_event_type IN ('Lock', 'LWLock') OR wait_event_type = 'IO' AND wait_event ILIKE 'wal%%')"""


class WaitSampler:
    """It connects to another database, so that its own transactions are not counted among the site's."""

    def __init__(self, other_database_url, site):
        self._connection = psycopg2.connect(other_database_url)
        self._connection.autocommit = True
        self._connection.cursor().execute(_PREPARE, site.sql(_TABLES)[0] | {"database": site.database.name})
        self.backend_pid = self._connection.get_backend_pid()

    def close(self):
        self._connection.close()

    def _sample_until(self, has_ended):
        seen, samples, started_at = Counter(), 0, time.monotonic()
        with closing(self._connection.cursor()) as cursor:
            while not (samples and has_ended.wait(_INTERVAL_SECONDS)):
                cursor.execute("EXECUTE sample")
                seen.update(kind for (kind,) in cursor)
                samples += 1
        seconds_for_each_sample = (time.monotonic() - started_at) / samples
        return {kind: seen[kind] * seconds_for_each_sample for kind in KINDS}

    def seconds_waited_during(self, work):
        """Call `work`, and return the seconds that all sessions together waited meanwhile, by kind."""
        has_ended = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            sampling = pool.submit(self._sample_until, has_ended)
            try:
                work()
            finally:
                has_ended.set()
            return sampling.result()
