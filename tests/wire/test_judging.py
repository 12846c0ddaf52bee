"""Which replies count as delivered, under `success_statuses` and `success_when`."""

import pytest

from app.wire.destinations.webhook.judging import SuccessRule, judge
from app.wire.outbound.client import Reply
from app.wire.protocols import PROTOCOLS

ERRCODE = "body.errcode == `0`"


@pytest.mark.parametrize(
    ("protocol", "statuses", "condition", "status", "body", "code"),
    [
        ("standard", None, None, 302, b"", "http_status"),
        ("standard", ["2xx", "302"], None, 302, b"", None),
        ("standard", ["2xx", "302"], None, 204, b"", None),
        ("standard", ["2xx", "302"], None, 301, b"", "http_status"),
        ("standard", ["302"], None, 200, b"", "status_not_listed"),
        ("standard", None, ERRCODE, 200, b'{"errcode": 0}', None),
        ("standard", None, ERRCODE, 200, b'\xef\xbb\xbf{"errcode": 0.0}', None),
        ("standard", None, ERRCODE, 200, b'{"errcode": 310000}', "success_when_not_met"),
        ("standard", None, ERRCODE, 200, b'{"errcode": false}', "success_when_not_met"),
        ("standard", None, ERRCODE, 200, b"\xff<html>", "success_when_not_met"),
        ("standard", None, ERRCODE, 200, b"[" * 60_000, "success_when_not_met"),
        ("standard", None, ERRCODE, 500, b'{"errcode": 0}', "http_status"),
        ("hmac", None, "body == 'ok'", 200, b"ok\n", None),
        ("hmac", ["2xx", "409"], "status < `300` || body.is_known", 409, b'{"is_known": true}', None),
        ("hmac", None, "starts_with(body, 'ok')", 200, b"{}", "success_when_failed"),
        ("mdp", ["202"], None, 202, b'{"code": 0}', None),
        ("mdp", ["202"], None, 202, b'{"code": 1}', "mdp_refused"),
        ("mdp", None, "body.code == `200`", 200, b'{"code": 200}', None),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_reply_is_judged_by_the_subscriptions_rule(protocol, statuses, condition, status, body, code):
    failure = judge(Reply(status, {}, body), PROTOCOLS[protocol], SuccessRule(statuses, condition))
    assert (failure and failure.phrase.code) == code
