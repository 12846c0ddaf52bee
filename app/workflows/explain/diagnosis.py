"""Why an attempt failed, and the remedy."""

from typing import NamedTuple

from app.domain.deliveries.models import Attempt
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.phrases import Phrase
from app.wire.outbound.failures import ErrorKind

_REMEDY_FOR_KIND = {
    ErrorKind.DNS: Phrase("check_host_name"),
    ErrorKind.CONNECT: Phrase("check_server_is_up"),
    ErrorKind.TIMEOUT: Phrase("check_server_is_up"),
    ErrorKind.BAD_REPLY: Phrase("check_server_is_up"),
    ErrorKind.HTTP_STATUS: Phrase("show_reply"),
    ErrorKind.REFUSED: Phrase("show_reply"),
    ErrorKind.TLS: Phrase("fix_certificate"),
    ErrorKind.BLOCKED_ADDRESS: Phrase("use_public_address"),
    ErrorKind.TRANSFORM: Phrase("fix_transform"),
}
_REMEDY_WITHOUT_HTTP = {
    ErrorKind.UNACKNOWLEDGED: Phrase("ask_to_acknowledge"),
    ErrorKind.AUTH: Phrase("check_destination_credentials"),
    ErrorKind.REFUSED: Phrase("check_destination_exists"),
    ErrorKind.BLOCKED_ADDRESS: Phrase("use_public_address"),
    ErrorKind.TRANSFORM: Phrase("fix_transform"),
}
_REMEDY_FOR_STATUS = {
    **dict.fromkeys((301, 307, 308), Phrase("follow_redirect")),
    **dict.fromkeys((302, 303), Phrase("follow_or_accept_redirect")),
    **dict.fromkeys((401, 403), Phrase("check_secret")),
    **dict.fromkeys((404, 405), Phrase("check_path")),
    410: Phrase("get_new_url"),
    413: Phrase("shrink_body"),
    429: Phrase("set_rate_limit"),
}
_REMEDY_FOR_CODE = {
    "status_not_listed": Phrase("list_status"),
    "success_when_not_met": Phrase("compare_with_success_when"),
    "success_when_failed": Phrase("compare_with_success_when"),
    "proxy_refused": Phrase("check_proxy"),
    "proxy_not_http": Phrase("check_proxy"),
}
_PROXY_PHASES = ("connecting_to_proxy", "tunnelling")


class Diagnosis(NamedTuple):
    remedy: Phrase
    remark: Phrase | None = None
    """What the attempt's error does not say about the cause."""


def _diagnose_authentication(attempt: Attempt, error: Phrase, snapshot: Snapshot) -> Diagnosis | None:
    """Return None unless the failure concerns how Hooklane identifies itself to the receiver."""
    is_refused = attempt.response_status in (401, 403)
    if error.code == "token_server_asked_to_wait":
        return Diagnosis(Phrase("raise_token_limit"), Phrase("token_demanded"))
    if attempt.error_kind == ErrorKind.AUTH:
        return Diagnosis(Phrase("check_oauth2"), Phrase("token_demanded"))
    if error.code == "https_required":
        return Diagnosis(Phrase("use_https"))
    if (is_refused or attempt.error_kind == ErrorKind.TLS) and (unsent := unsent_warnings(snapshot)):
        return Diagnosis(Phrase("set_authentication_again"), Phrase("authentication_unsent", warnings=unsent))
    if error.code == "client_certificate_wanted":
        return Diagnosis(Phrase("set_client_certificate"))
    if is_refused and snapshot.auth:
        return Diagnosis(Phrase("check_password" if snapshot.auth.get("type") == "basic" else "check_scope"))
    return None


def diagnose(attempt: Attempt, error: Phrase, snapshot: Snapshot, timeout_ms: int) -> Diagnosis:
    kind = ErrorKind(attempt.error_kind or "")
    if kind is ErrorKind.TOO_LARGE:
        return Diagnosis(Phrase("raise_batch_limit" if error.code == "too_large_for_batch" else "shrink_by_transform"))
    if attempt.request_url is None:
        return Diagnosis(_REMEDY_WITHOUT_HTTP.get(kind, Phrase("check_destination_address")))
    if found := _diagnose_authentication(attempt, error, snapshot):
        return found
    if error.code == "timed_out" and error.params["phase"].code == "waiting_for_reply":
        return Diagnosis(Phrase("answer_first", timeout_ms=timeout_ms), Phrase("answered_too_slowly"))
    if error.code == "mdp_refused":
        return Diagnosis(Phrase("answer_code_zero"), Phrase("mdp_needs_code_zero"))
    if error.code in _REMEDY_FOR_CODE:
        return Diagnosis(_REMEDY_FOR_CODE[error.code])
    if error.code in ("timed_out", "connection_failed") and error.params["phase"].code in _PROXY_PHASES:
        return Diagnosis(Phrase("check_proxy"))
    if kind == ErrorKind.HTTP_STATUS and attempt.response_status in _REMEDY_FOR_STATUS:
        return Diagnosis(_REMEDY_FOR_STATUS[attempt.response_status])
    return Diagnosis(_REMEDY_FOR_KIND[kind])
