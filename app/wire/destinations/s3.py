"""A bucket in Amazon S3, or in another store that speaks its protocol. Each batch is one object."""

import base64
import hashlib
import re
import time
import zlib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Any

import gevent
from pydantic import AfterValidator, BeforeValidator, Field

from app.errors import BadValue
from app.foundation.fields import BlankIsNone, pattern_of
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.destinations.aws.clients import Account, Call, Clients, Refused
from app.wire.destinations.aws.options import REGION, AccessKeyId, AwsOptions, InLowerCase, Region, SecretAccessKey
from app.wire.destinations.aws.refusals import describe_refusal
from app.wire.destinations.base import Batching, Destination, Network, Sender, Shipment, Target
from app.wire.destinations.outcomes import Failed, Outcome
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.urls import locate, normalize_url, origin_of

_BUCKET = pattern_of(r"^[a-z0-9][a-z0-9._-]{1,61}[a-z0-9]$", Phrase("s3_bad_bucket"))
_MAX_PREFIX_BYTES = 900
"""S3 allows 1,024 bytes for the whole key."""
_TOKENS_WITHOUT_GAP = re.compile(rb'(?:[^"\s]+|"[^"\\]*(?:\\.[^"\\]*)*")+')
_GZIP_FORMAT = 31
_BYTES_IN_ONE_TURN = 65_536


def _without_scheme(text: Any) -> Any:
    return text.removeprefix("s3://").removesuffix("/") if isinstance(text, str) else text


def _read_prefix(text: str) -> str:
    folders = [folder for folder in text.split("/") if folder]
    if not text.isprintable():
        raise BadValue(Phrase("control_characters"))
    if {".", ".."} & set(folders) or len(text.encode()) > _MAX_PREFIX_BYTES:
        raise BadValue(Phrase("s3_bad_prefix", limit=_MAX_PREFIX_BYTES))
    return "/".join(folders)


def _read_endpoint_url(text: str) -> str:
    url = normalize_url(text).rstrip("/")
    if "?" in locate(url)[1]:
        raise BadValue(Phrase("s3_query_in_endpoint"))
    return url


class S3Options(AwsOptions):
    bucket: Annotated[str, Field(pattern=_BUCKET), BeforeValidator(_without_scheme), InLowerCase] = Field(
        title=translatable("Bucket"), description=translatable("It must exist already.")
    )
    prefix: Annotated[Annotated[str, AfterValidator(_read_prefix)] | None, BlankIsNone] = Field(
        default=None,
        title=translatable("Prefix"),
        description=translatable("Objects are put under prefix/YYYY/MM/DD/."),
    )
    region: Region = Field(default="us-east-1", title=translatable("Region"))
    endpoint_url: Annotated[Annotated[str, AfterValidator(_read_endpoint_url)] | None, BlankIsNone] = Field(
        default=None,
        title=translatable("Endpoint URL"),
        description=translatable("Leave it empty for Amazon's own S3."),
    )
    access_key_id: AccessKeyId
    secret_access_key: SecretAccessKey


def _compress_lines(members: Iterable[bytes]) -> bytes:
    """Return gzipped JSON Lines. Only the whitespace between tokens is dropped, so every value keeps its spelling."""
    compressor, pieces, bytes_in_turn = zlib.compressobj(wbits=_GZIP_FORMAT), [], 0
    for member in members:
        pieces.append(compressor.compress(b"".join(_TOKENS_WITHOUT_GAP.findall(member)) + b"\n"))
        bytes_in_turn += len(member)
        if bytes_in_turn >= _BYTES_IN_ONE_TURN:
            gevent.sleep(0.0001)  # A whole batch would stop the worker's loop for tens of milliseconds.
            bytes_in_turn = 0
    return b"".join([*pieces, compressor.flush()])


def _name_object(prefix: str | None, batch_id: str | None) -> str:
    """Names sort in the order of their sending, so a reader that lists them gets each ordered key in order."""
    name = f"{datetime.now(UTC):%Y/%m/%d/%H%M%S.%f}-{batch_id}.jsonl.gz"
    return f"{prefix}/{name}" if prefix else name


def _describe(refusal: Refused, options: Mapping[str, Any], size: int) -> Failure:
    if refusal.code == "NoSuchBucket":
        return Failure(ErrorKind.REFUSED, Phrase("s3_bucket_missing", bucket=options["bucket"]))
    if refusal.code == "EntityTooLarge" or refusal.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return Failure(ErrorKind.TOO_LARGE, Phrase("s3_object_too_large", size=size))
    if refusal.region and refusal.region != options["region"] and re.fullmatch(REGION, refusal.region):
        return Failure(ErrorKind.REFUSED, Phrase("s3_other_region", bucket=options["bucket"], region=refusal.region))
    return describe_refusal(refusal, "s3:PutObject")


class S3Sender(Sender[Target]):
    def __init__(self, clients: Clients) -> None:
        self._clients = clients

    def send(self, target: Target, shipment: Shipment) -> list[Outcome]:
        call = Call(target.timeout_seconds, time.monotonic(), shipment.written_at)
        content = _compress_lines(shipment.members)
        key = _name_object(target.options.get("prefix"), shipment.batch_id)
        outcome = Outcome(headers={"object-key": key})
        outcome.failure = self._put(target.options, call, key, content)
        outcome.splits_batch = outcome.failure is not None and outcome.failure.kind is ErrorKind.TOO_LARGE
        return [outcome] * len(shipment.parcels)

    def _put(self, options: Mapping[str, Any], call: Call, key: str, content: bytes) -> Failure | None:
        account = Account.of("s3", options.get("endpoint_url"), options)
        checksum = base64.b64encode(hashlib.md5(content, usedforsecurity=False).digest()).decode()
        parameters = {
            "Bucket": options["bucket"],
            "Key": key,
            "ContentType": "application/gzip",
            "ContentMD5": checksum,
        }
        try:
            answer = self._clients.call(account, "put_object", call, Body=content, **parameters)
        except Failed as error:
            return error.failure
        except Refused as refusal:
            return _describe(refusal, options, len(content))
        if "ETag" not in answer:  # A web server at a mistyped endpoint may answer 200 to anything.
            return Failure(
                ErrorKind.BAD_REPLY, Phrase("reply_not_aws", status=answer["ResponseMetadata"]["HTTPStatusCode"])
            )
        return None


class S3(Destination):
    name = "s3"
    title = translatable("Amazon S3")
    options = S3Options
    secret_names = ("secret_access_key",)
    address_names = ("bucket", "prefix", "region", "endpoint_url")
    url_names = ("endpoint_url",)
    batching = Batching.ALWAYS

    def address(self, options: Mapping[str, Any]) -> str:
        store = options.get("endpoint_url") or "s3:/"
        return "/".join(filter(None, (store, options["bucket"], options.get("prefix"))))

    def origin(self, options: Mapping[str, Any]) -> str:
        return origin_of(options.get("endpoint_url") or "https://s3.amazonaws.com")

    def open_sender(self, network: Network) -> S3Sender:
        return S3Sender(Clients(network.client))


DESTINATION = S3()
