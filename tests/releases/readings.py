"""Reading an installation in the same way before and after an upgrade."""

import re

_ATTEMPTS = """
    SELECT to_jsonb(a) AS row FROM (
        SELECT delivery_id, subscription_id, attempt_number, created_at, delivered_at, next_attempt_at, duration_ms,
            response_status, error, error_kind, request_url
        FROM webhook_delivery_attempts ORDER BY delivery_id, attempt_number) a"""


def read_route(site, path):
    response = site.request("GET", path)
    assert response.status_code == 200, (path, response.text)
    answer = response.json() if "json" in response.headers["Content-Type"] else response.text
    # These depend on the clock, and on which processes are alive.
    if path == "/internal/status":
        del answer["oldest_due_seconds"], answer["parts"], answer["stalls"]
    elif path.startswith("/internal/explain"):
        del answer["bridge"]
    return answer


def read_attempts(site):
    return [found["row"] for found in site.sql(_ATTEMPTS)]


def read_counters(site):
    """The metrics that do not depend on the clock."""
    pattern = r"^(hooklane_(?:\w+_(?:total|bucket|count|sum)|backlog|failing_subscriptions)(?:\{.*\})?) (\S+)$"
    return {name: float(value) for name, value in re.findall(pattern, site.request("GET", "/metrics").text, re.M)}
