"""What `app/wire/broker/consumers.py` relies on inside kafka-python, and the faults that it works around.

A failure here means that the library has changed. If it has mended a fault, remove our workaround.
"""

import inspect
import threading

import pytest
from kafka import KafkaConsumer, TopicPartition
from kafka.consumer.fetcher import Fetcher
from kafka.errors import CorruptRecordError, KafkaTimeoutError
from kafka.protocol.consumer import IsolationLevel
from kafka.record import MemoryRecords
from kafka.record.default_records import DefaultRecordBatch
from kafka.record.memory_records import MemoryRecordsBuilder

from app.edges.embedded.ports import claim_free_port
from app.wire.broker.consumers import Consumer, GroupMember, _PartitionRecords
from tests.edges.test_topics import NotUtf8
from tests.support.waiting import wait_for

EMPTY_CONTROL_BATCH = bytes.fromhex(
    "0000000000000002000000310000000002ff065272003000000000ffffffffff"
    "ffffff000001a2c220415600000000000000000001ffffffff00000000"
)
"""Kafka 4.3's log cleaner left this, in the scenario of `tests/edges/test_compaction.py`."""


@pytest.fixture
def silent_address():
    port = claim_free_port("127.0.0.1")
    yield f"127.0.0.1:{port.number}"
    port.release()


def batch_of(value, headers=(), offset=0):
    builder = MemoryRecordsBuilder(magic=2, compression_type=0, batch_size=1000)
    builder.append(0, None, value, list(headers))
    builder.close()
    return offset.to_bytes(8) + bytes(builder.buffer())[8:]


def values_in(log, records_class):
    committed = IsolationLevel.READ_COMMITTED
    records = records_class(0, TopicPartition("orders", 0), MemoryRecords(log), isolation_level=committed)
    return [record.value for record in records.take()]


@pytest.mark.parametrize(
    ("log", "error"),
    [
        (EMPTY_CONTROL_BATCH + batch_of(b"paid", offset=100), RuntimeError),
        (batch_of(b"paid", [(NotUtf8("trace"), b"1")]), CorruptRecordError),
    ],
    ids=["an empty control batch", "a header's name that is not UTF-8"],
)
def test_we_read_what_the_library_cannot_without_changing_the_library(log, error):
    assert values_in(log, _PartitionRecords) == [b"paid"]
    with pytest.raises(error):
        values_in(log, Fetcher.PartitionRecords)


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        (DefaultRecordBatch._read_msg, "self decode_varint"),
        (Fetcher.PartitionRecords._unpack_records, "self tp records key_deserializer value_deserializer"),
        (Fetcher.PartitionRecords._contains_abort_marker, "self batch"),
        (Fetcher._parse_fetched_data, "self completed_fetch"),
        (Fetcher._append, "self drained part max_records update_offsets"),
        (KafkaConsumer._refresh_committed_offsets, "self timeout_ms"),
    ],
)
def test_the_private_methods_that_we_override_are_as_they_were(method, parameters):
    assert list(inspect.signature(method).parameters) == parameters.split()


def test_the_private_attributes_that_we_use_are_as_they_were(silent_address):
    """With `api_version`, a consumer is made without a broker."""
    options = {"bootstrap_servers": silent_address, "group_id": "g", "api_version": (3, 9), "enable_auto_commit": False}
    with KafkaConsumer(**options) as theirs, GroupMember(**options) as ours:
        assert type(theirs._fetcher) is Fetcher
        assert {"fetch_min_bytes", "fetch_max_wait_ms"} <= theirs._fetcher.config.keys()
        assert (theirs._subscription.subscribed_pattern, theirs._coordinator.rejoining) == (None, False)
        assert callable(theirs._coordinator.fetch_committed_offsets)
        partition = TopicPartition("orders", 0)
        ours.assign([partition])
        ours.place = lambda partitions: [ours.seek(each, 7) for each in partitions]
        assert (ours.position(partition), ours.positions()) == (7, {partition: 7})
        ours.forget_position(partition)
        assert ours.positions() == {}


def test_a_consumer_that_cannot_connect_leaves_no_thread_behind(silent_address):
    threads = set(threading.enumerate())
    with pytest.raises(KafkaTimeoutError):
        Consumer(bootstrap_servers=silent_address, bootstrap_timeout_ms=50)
    wait_for(lambda: set(threading.enumerate()) <= threads, 5)
