"""Deciding whether a receiver's reply means that the webhook was delivered."""

import codecs
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, NamedTuple

from app.foundation import expressions, jsontext
from app.foundation.phrases import Phrase
from app.wire.outbound.client import Reply
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.reply_headers import find_header, read_retry_after
from app.wire.protocols.base import Protocol

_OVERLOAD_STATUSES = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class SuccessRule(NamedTuple):
    """A subscription's `success_statuses` and `success_when`. Where one is None, the protocol's own rule applies."""

    statuses: Sequence[str] | None = None
    condition: str | None = None

    def accepts(self, status: int) -> bool:
        if self.statuses is None:
            return 200 <= status < 300
        return str(status) in self.statuses or f"{status // 100}xx" in self.statuses


def _describe_status(status: int, reply: Reply) -> Phrase:
    if 200 <= status < 300:
        return Phrase("status_not_listed", status=status)
    location = find_header(reply.headers, "location")
    if location and 300 <= status < 400:
        return Phrase("redirected", status=status, quote=location)
    return Phrase("http_status", status=status)


def _parse(body: bytes) -> Any:
    """A body that is not JSON is given to the condition as text."""
    content = body.removeprefix(codecs.BOM_UTF8)
    try:
        return jsontext.loads(content)
    except ValueError:
        return content.decode(errors="replace").strip()


def _check_condition(condition: str, status: int, body: bytes) -> Phrase | None:
    try:
        is_met = expressions.holds(condition, {"status": status, "body": _parse(body)})
    except expressions.ExpressionError as error:
        return Phrase("success_when_failed", status=status, cause=str(error))
    return None if is_met else Phrase("success_when_not_met", status=status)


def _find_failure(status: int, reply: Reply, protocol: Protocol, rule: SuccessRule) -> Failure | None:
    if not rule.accepts(status):
        return Failure(ErrorKind.HTTP_STATUS, _describe_status(status, reply))
    if rule.condition is None:
        fault = protocol.find_fault(status, reply.body, is_status_listed=rule.statuses is not None)
    else:
        fault = _check_condition(rule.condition, status, reply.body)
    return Failure(ErrorKind.BAD_REPLY, fault) if fault else None


def judge(reply: Reply, protocol: Protocol, rule: SuccessRule) -> Failure | None:
    """Return None for a success. A failure's quote is taken from the reply, and has not been masked yet."""
    if reply.status is None:
        return reply.failure
    failure = _find_failure(reply.status, reply, protocol, rule)
    has_own_rule = rule.statuses is not None or rule.condition is not None
    if (failure or not has_own_rule) and (refusal := protocol.read_refusal(reply.status, reply.body)):
        failure = Failure(failure.kind if failure else ErrorKind.BAD_REPLY, refusal.phrase)
        if refusal.retry_after:
            return failure._replace(retry_after=refusal.retry_after, holds_all=True)
    if failure is None or not protocol.obeys_back_pressure:
        return failure
    return failure._replace(retry_after=read_retry_after(reply.headers), holds_all=reply.status in _OVERLOAD_STATUSES)
