import subprocess
import sys

START_FROM_MANY_REQUESTS = """
from gevent import monkey; monkey.patch_all()
import gevent
from app.workflows.maintenance import watchdog
watchdog._watch_forever = lambda is_beat: print("watching")
gevent.joinall([gevent.spawn(watchdog.start_watchdog) for _ in range(32)])
gevent.wait()
"""


def test_concurrent_first_requests_start_one_watchdog():
    ran = subprocess.run([sys.executable, "-c", START_FROM_MANY_REQUESTS], capture_output=True, text=True, timeout=60)
    assert ran.stdout == "watching\n", ran.stderr
