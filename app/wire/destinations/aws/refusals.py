"""The causes of the errors that SQS and S3 have in common."""

from http import HTTPStatus

from app.foundation.phrases import Phrase
from app.wire.destinations.aws.clients import Refused
from app.wire.outbound.failures import ErrorKind, Failure

_CREDENTIAL_PHRASES = {
    **dict.fromkeys(("InvalidAccessKeyId", "InvalidClientTokenId", "UnrecognizedClientException"), "aws_key_unknown"),
    **dict.fromkeys(("SignatureDoesNotMatch", "InvalidSignatureException", "InvalidSecurity"), "aws_secret_wrong"),
}
_DENIALS = ("AccessDenied", "AccessDeniedException")
_THROTTLING = ("SlowDown", "RequestThrottled", "ThrottlingException", "KmsThrottled", "KMS.ThrottlingException")
_THROTTLED_SECONDS = 1


def describe_refusal(refusal: Refused, action: str) -> Failure:
    """`action` is the permission that the request needs, such as `s3:PutObject`."""
    code = refusal.code
    if code == "RequestTimeTooSkewed" or refusal.said.startswith(("Signature expired", "Signature not yet current")):
        return Failure(ErrorKind.REFUSED, Phrase("aws_clock_wrong"))
    if code in _CREDENTIAL_PHRASES:
        return Failure(ErrorKind.AUTH, Phrase(_CREDENTIAL_PHRASES[code]))
    if code in _DENIALS:
        return Failure(ErrorKind.AUTH, Phrase("aws_access_denied", action=action))
    if code in _THROTTLING:
        return Failure(ErrorKind.REFUSED, Phrase("aws_throttled"), _THROTTLED_SECONDS, holds_all=True)
    if not code or code.isdigit():  # botocore gives the status as the code of a reply that it cannot read.
        if refusal.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return Failure(ErrorKind.AUTH, Phrase("aws_keys_refused", status=refusal.status))
        return Failure(ErrorKind.REFUSED, Phrase("http_status", status=refusal.status))
    return Failure(ErrorKind.REFUSED, Phrase("aws_refused", quote=f"{code}: {refusal.said}".removesuffix(": ")))
