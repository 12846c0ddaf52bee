"""Deciding whether a receiver's reply means that the webhook was delivered."""

from http import HTTPStatus

from app.foundation.phrases import Phrase
from app.wire.outbound.client import Reply
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.reply_headers import find_header, read_retry_after
from app.wire.protocols.base import Protocol

_OVERLOAD_STATUSES = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


def _refuse_status(status: int, reply: Reply) -> Failure:
    location = find_header(reply.headers, "location")
    if location and 300 <= status < 400:
        return Failure(ErrorKind.HTTP_STATUS, Phrase("redirected", status=status, quote=location))
    return Failure(ErrorKind.HTTP_STATUS, Phrase("http_status", status=status))


def _find_failure(status: int, reply: Reply, protocol: Protocol) -> Failure | None:
    if not 200 <= status < 300:
        return _refuse_status(status, reply)
    phrase = protocol.find_fault(status, reply.body)
    return Failure(ErrorKind.BAD_REPLY, phrase) if phrase else None


def judge(reply: Reply, protocol: Protocol) -> Failure | None:
    """Return None for a success. A failure's quote is taken from the reply, and has not been masked yet."""
    if reply.status is None:
        return reply.failure
    failure = _find_failure(reply.status, reply, protocol)
    if failure is None or not protocol.obeys_back_pressure:
        return failure
    return failure._replace(retry_after=read_retry_after(reply.headers), holds_all=reply.status in _OVERLOAD_STATUSES)
