"""A registry's contexts and encryption rules, and the frames of other registries."""

import base64
import io
import json

import fastavro
import pytest
from confluent_kafka.schema_registry import Metadata, MetadataTags, Rule, RuleKind, RuleMode, RuleSet, SchemaReference
from confluent_kafka.schema_registry.confluent import meta_pb2
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

from app.wire.records import RegistryUnavailable
from tests.wire.records.reading import accepted, new_reader, new_record, read, rejected
from tests.wire.records.test_avro import record

ORDER = {"franchise_id": "f-1", "store_id": "s-7"}
FRANCHISE_FIRST = record(franchise_id="string", store_id="string")
STORE_FIRST = record(store_id="string", franchise_id="string")
AVRO_BODY = b"\x06f-1\x06s-7"


def framed(schema_id, body):
    return b"\x00" + schema_id.to_bytes(4) + body


def test_schemas_with_one_id_in_two_contexts_are_told_apart(registry):
    writers = {"us": registry.avro(FRANCHISE_FIRST, topic="us"), "eu": registry.avro(STORE_FIRST, topic=":.eu:eu")}
    records = [new_record(write(ORDER), topic=topic) for topic, write in writers.items()]
    assert records[0].value[:5] == records[1].value[:5]
    events = list(map(new_reader(registry).read, records * 2))
    assert {(event.franchise_id, event.store_id) for event in events} == {("f-1", "s-7")}
    assert len(registry.lookups) == 2


def test_a_keys_schema_and_an_import_are_found_in_their_own_context(registry):
    registry.register("scope", STORE_FIRST)
    registry.register("other", record("Key", id="string"))
    registry.register(":.eu:scope", FRANCHISE_FIRST)
    key_id = registry.register(":.eu:order.paid-key", record("Key", id="long"))
    imports = [SchemaReference("Paid", "scope", 1)]
    value_id = registry.register(":.eu:order.paid-value", record("Envelope", data="Paid"), references=imports)
    event = accepted(framed(value_id, AVRO_BODY), framed(key_id, b"\x00"), registry=registry)
    assert (event.franchise_id, event.store_id, event.ordering_key) == ("f-1", "s-7", "0")


def test_a_schema_under_another_subject_is_found_by_its_id_alone(registry):
    registry.insists_on_subject = True
    assert accepted(registry.avro(FRANCHISE_FIRST, topic="other")(ORDER), registry=registry).franchise_id == "f-1"


def rule(type="ENCRYPT", tags=("PII",), disabled=False):
    return Rule("hide", "", RuleKind.TRANSFORM, RuleMode.WRITEREAD, type, list(tags), None, None, None, None, disabled)


def tagged_schema(kind):
    """A schema whose store is tagged PII, and a value of it."""
    if kind == "AVRO":
        franchise, store = FRANCHISE_FIRST["fields"]
        return FRANCHISE_FIRST | {"fields": [franchise, store | {"confluent:tags": ["PII"]}]}, AVRO_BODY
    if kind == "JSON":
        return {"properties": {"store_id": {"type": "string", "confluent:tags": ["PII"]}}}, json.dumps(ORDER).encode()
    file = FileDescriptorProto(syntax="proto3", dependency=["confluent/meta.proto"])
    fields = file.message_type.add(name="Paid").field
    for number, name in enumerate(ORDER, 1):
        fields.add(name=name, number=number, type=FieldDescriptorProto.TYPE_STRING)
    fields[1].options.Extensions[meta_pb2.field_meta].tags.append("PII")
    return base64.b64encode(file.SerializeToString()).decode(), b"\x00\x0a\x03f-1\x12\x03s-7"


@pytest.mark.parametrize("kind", ["AVRO", "PROTOBUF", "JSON"])
def test_a_record_is_rejected_only_if_a_rule_encrypts_some_of_it(registry, kind):
    schema, body = tagged_schema(kind)

    def read_under(rules, encoding_rules=None, **options):
        schema_id = registry.register("paid", schema, kind, rule_set=RuleSet(None, rules, encoding_rules), **options)
        return read(framed(schema_id, body), registry=registry)

    for harmless in (rule(tags=["PI"]), rule(disabled=True), rule("CEL_FIELD")):
        assert read_under([harmless]).store_id == "s-7"
    by_path = Metadata(MetadataTags({"**.store_id": ["CARD"]}), None, None)
    for outcome in (
        read_under([rule()]),
        read_under([rule(tags=[])]),
        read_under([rule(tags=["CARD"])], metadata=by_path),
        read_under(None, [rule("ENCRYPT_PAYLOAD", [])]),
    ):
        assert outcome.reason == "undecodable"
        assert "encryption rule hide" in outcome.detail.in_full()


def test_framed_json_waits_for_a_registry_that_alone_knows_whether_it_is_encrypted(registry):
    value = registry.json_schema({"title": "Any"})(ORDER)
    registry.failure = 503
    with pytest.raises(RegistryUnavailable):
        read(value, registry=registry)


def container_file():
    stream = io.BytesIO()
    fastavro.writer(stream, FRANCHISE_FIRST, [ORDER])
    return stream.getvalue()


@pytest.mark.parametrize(
    ("value", "words"),
    [
        # These two are from the package aws-glue-schema-registry.
        (bytes.fromhex("03006f9619ff8b864011b42d00c04fc964ff06662d31"), "AWS Glue"),
        (bytes.fromhex("03056f9619ff8b864011b42d00c04fc964ff789c634bd335040001d900cb"), "AWS Glue"),
        (b"\x00" + (7).to_bytes(8) + AVRO_BODY, "Apicurio"),
        (bytes.fromhex("c301d41fd625feae1a230804fb1e04"), "single-object"),  # From Java's BinaryMessageEncoder.
        (container_file(), "container file"),
    ],
    ids=["Glue", "compressed Glue", "long id", "single object", "container"],
)
def test_a_frame_that_we_do_not_read_is_rejected_by_its_name(value, words):
    outcome = rejected(value)
    assert outcome.reason == "undecodable"
    assert words in outcome.detail.in_full()
