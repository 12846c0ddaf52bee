"""A queue in Amazon SQS, standard or FIFO."""

import hashlib
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from app.errors import BadValue, Invalid
from app.foundation.fields import BlankIsNone
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.destinations.aws.clients import Account, Call, Clients, Refused
from app.wire.destinations.aws.options import REGION, AccessKeyId, AwsOptions, Region, SecretAccessKey
from app.wire.destinations.aws.refusals import describe_refusal
from app.wire.destinations.base import Destination, Network, Parcel, Sender, Shipment, Target
from app.wire.destinations.members import fault_in
from app.wire.destinations.messages import QueueMessage, build_message
from app.wire.destinations.outcomes import Failed, Outcome, too_large
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.urls import locate, normalize_url, origin_of

MAX_BYTES = 1_048_576
"""SQS applies this limit to each message with its attributes, and also to all messages of one request."""

_QUEUE_PATH = re.compile(r"(/[\w.-]+)+", re.ASCII)
_REGION_IN_HOST = re.compile(rf"(?:^|\.)sqs(?:-fips)?\.({REGION})\.(?:vpce\.)?(?:amazonaws\.com(?:\.cn)?|api\.aws)$")
_GROUP_ID = re.compile(r"[!-~]{1,128}")
_SIZE_LIMIT = re.compile(r"must be shorter than ([0-9]{1,10}) bytes")
_MISSING_QUEUE = ("AWS.SimpleQueueService.NonExistentQueue", "QueueDoesNotExist")
_FAULTS_OF_ONE_MESSAGE = ("InvalidParameterValue", "InvalidMessageContents", "BatchRequestTooLong")
_ATTRIBUTE_TYPE = "String"


def _read_queue_url(text: str) -> str:
    if text.startswith("arn:"):
        raise BadValue(Phrase("sqs_bad_queue_url"))
    url = normalize_url(text).rstrip("/")
    if not _QUEUE_PATH.fullmatch(locate(url)[1]):
        raise BadValue(Phrase("sqs_bad_queue_url"))
    return url


class SqsOptions(AwsOptions):
    queue_url: Annotated[str, AfterValidator(_read_queue_url)] = Field(
        title=translatable("Queue URL"), examples=["https://sqs.eu-west-1.amazonaws.com/123456789012/orders.fifo"]
    )
    region: Annotated[Region | None, BlankIsNone] = Field(
        default=None, title=translatable("Region"), description=translatable("By default, the one in the queue's URL.")
    )
    access_key_id: AccessKeyId
    secret_access_key: SecretAccessKey

    @model_validator(mode="after")
    def _settle_region(self) -> Self:
        found = _REGION_IN_HOST.search(locate(self.queue_url)[0].host)
        if found and self.region not in (None, found[1]):
            raise fault_in("region", Phrase("sqs_other_region", region=found[1]))
        self.region = found[1] if found else self.region
        if self.region is None:
            raise fault_in("region", Phrase("required"))
        return self


class _Entry(NamedTuple):
    """One message of a request, and the outcome that is filled in for it."""

    fields: dict[str, Any]
    size: int
    outcome: Outcome


def _is_fifo(options: Mapping[str, Any]) -> bool:
    return str(options["queue_url"]).endswith(".fifo")


def _fifo_fields(parcel: Parcel) -> dict[str, str]:
    delivery_id = parcel.message.webhook_id
    group = parcel.partition_key or delivery_id
    return {
        "MessageGroupId": group if _GROUP_ID.fullmatch(group) else hashlib.sha256(group.encode()).hexdigest(),
        # SQS silently drops an id that it has seen in the last five minutes, so a replay needs another.
        "MessageDeduplicationId": f"{delivery_id}.{parcel.revision}" if parcel.revision else delivery_id,
    }


def _build_valid_message(target: Target, parcel: Parcel) -> QueueMessage:
    """SQS refuses two characters. In JSON they can only be inside a string, where an escape means the same."""
    message = build_message(target.protocol, parcel)
    escaped = message.body.replace("\ufffe".encode(), rb"\ufffe").replace("\uffff".encode(), rb"\uffff")
    if escaped == message.body:
        return message
    # The signature must cover the body that the consumer gets.
    return build_message(target.protocol, replace(parcel, message=replace(parcel.message, transformed=escaped)))


def _build_entry(target: Target, parcel: Parcel) -> _Entry:
    message = _build_valid_message(target, parcel)
    attributes = {name: {"DataType": _ATTRIBUTE_TYPE, "StringValue": text} for name, text in message.headers.items()}
    body = message.body.decode()
    fields: dict[str, Any] = {"Id": parcel.message.webhook_id, "MessageBody": body, "MessageAttributes": attributes}
    if _is_fifo(target.options):
        fields |= _fifo_fields(parcel)
    size = message.size + len(_ATTRIBUTE_TYPE) * len(attributes)
    return _Entry(fields, size, Outcome(too_large(size, MAX_BYTES) if size > MAX_BYTES else None, message.headers))


def _fill_requests(entries: list[_Entry]) -> Iterator[list[_Entry]]:
    request: list[_Entry] = []
    for entry in entries:
        if entry.size + sum(other.size for other in request) > MAX_BYTES:
            yield request
            request = []
        request.append(entry)
    if request:
        yield request


def _describe(refusal: Refused, entry: _Entry) -> Failure:
    if refusal.code in _MISSING_QUEUE:
        return Failure(ErrorKind.REFUSED, Phrase("sqs_queue_missing"))
    if limit := _SIZE_LIMIT.search(refusal.said):
        return too_large(entry.size, int(limit[1]))
    return describe_refusal(refusal, "sqs:SendMessage")


class SqsSender(Sender[Target]):
    def __init__(self, clients: Clients) -> None:
        self._clients = clients

    def send(self, target: Target, shipment: Shipment) -> list[Outcome]:
        call = Call(target.timeout_seconds, time.monotonic(), shipment.written_at)
        entries = [_build_entry(target, parcel) for parcel in shipment.parcels]
        shipment.release_content()
        for request in _fill_requests([entry for entry in entries if entry.outcome.failure is None]):
            self._send(target.options, call, request)
        return [entry.outcome for entry in entries]

    def _send(self, options: Mapping[str, Any], call: Call, entries: list[_Entry]) -> None:
        url = options["queue_url"]
        account = Account.of("sqs", origin_of(url), options)
        try:
            fields = [entry.fields for entry in entries]
            answer = self._clients.call(account, "send_message_batch", call, QueueUrl=url, Entries=fields)
        except Failed as error:
            for entry in entries:
                entry.outcome.failure = error.failure
        except Refused as refusal:
            is_fault_of_one = len(entries) > 1 and refusal.code.endswith(_FAULTS_OF_ONE_MESSAGE)
            for entry in entries:
                if is_fault_of_one:
                    self._send(options, call, [entry])
                else:
                    entry.outcome.failure = _describe(refusal, entry)
        else:
            _read_answer(answer, entries)


def _read_answer(answer: dict[str, Any], entries: list[_Entry]) -> None:
    """Only an entry that the answer lists as successful is delivered."""
    accepted = {item.get("Id"): item for item in answer.get("Successful", ())}
    refused = {item.get("Id"): item for item in answer.get("Failed", ())}
    status = answer["ResponseMetadata"]["HTTPStatusCode"]
    for entry in entries:
        if item := accepted.get(entry.fields["Id"]):
            entry.outcome.receipt = {"message-id": str(item.get("MessageId"))}
        elif item := refused.get(entry.fields["Id"]):
            entry.outcome.failure = _describe(
                Refused(status, str(item.get("Code")), str(item.get("Message", ""))), entry
            )
        else:
            entry.outcome.failure = Failure(ErrorKind.BAD_REPLY, Phrase("reply_not_aws", status=status))


class Sqs(Destination):
    name = "sqs"
    title = translatable("Amazon SQS")
    options = SqsOptions
    secret_names = ("secret_access_key",)
    address_names = ("queue_url", "region")
    url_names = ("queue_url",)
    max_parcels = 10
    max_body_bytes = MAX_BYTES

    def address(self, options: Mapping[str, Any]) -> str:
        return str(options["queue_url"])

    def origin(self, options: Mapping[str, Any]) -> str:
        return origin_of(options["queue_url"])

    def check_keeps_order(self, options: Mapping[str, Any]) -> None:
        if not _is_fifo(options):
            raise Invalid(Phrase("sqs_keeps_no_order"), "ordered")

    def open_sender(self, network: Network) -> SqsSender:
        return SqsSender(Clients(network.client))


DESTINATION = Sqs()
