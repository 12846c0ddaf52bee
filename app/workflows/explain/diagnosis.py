"""Why an attempt failed, and the remedy."""

from typing import NamedTuple

from app.domain.deliveries.models import Attempt, ErrorKind
from app.domain.subscriptions.authentication import unsent_warnings
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.phrases import Phrase

_REMEDY_FOR_KIND = {
    ErrorKind.DNS: Phrase("check_host_name"),
    ErrorKind.CONNECT: Phrase("check_server_is_up"),
    ErrorKind.TIMEOUT: Phrase("check_server_is_up"),
    ErrorKind.BAD_REPLY: Phrase("check_server_is_up"),
    ErrorKind.HTTP_STATUS: Phrase("show_reply"),
    ErrorKind.TLS: Phrase("fix_certificate"),
    ErrorKind.BLOCKED_ADDRESS: Phrase("use_public_address"),
    ErrorKind.TRANSFORM: Phrase("fix_transform"),
}
_REMEDY_FOR_STATUS = {
    **dict.fromkeys((301, 302, 303, 307, 308), Phrase("follow_redirect")),
    **dict.fromkeys((401, 403), Phrase("check_secret")),
    **dict.fromkeys((404, 405), Phrase("check_path")),
    410: Phrase("get_new_url"),
    413: Phrase("shrink_body"),
    429: Phrase("set_rate_limit"),
}


class Diagnosis(NamedTuple):
    remedy: Phrase
    remark: Phrase | None = None
    """What the attempt's error does not say about the cause."""


def _diagnose_authentication(attempt: Attempt, error: Phrase, snapshot: Snapshot) -> Diagnosis | None:
    """None unless the failure concerns how Hooklane identifies itself to the receiver."""
    is_refused = attempt.response_status in (401, 403)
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
    if found := _diagnose_authentication(attempt, error, snapshot):
        return found
    kind = ErrorKind(attempt.error_kind or "")
    if error.code == "timed_out" and error.params["phase"].code == "waiting_for_reply":
        return Diagnosis(Phrase("answer_first", timeout_ms=timeout_ms), Phrase("answered_too_slowly"))
    if error.code == "mdp_refused":
        return Diagnosis(Phrase("answer_code_zero"), Phrase("mdp_needs_code_zero"))
    if kind == ErrorKind.HTTP_STATUS and attempt.response_status in _REMEDY_FOR_STATUS:
        return Diagnosis(_REMEDY_FOR_STATUS[attempt.response_status])
    return Diagnosis(_REMEDY_FOR_KIND[kind])
