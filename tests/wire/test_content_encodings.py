"""Replies that are compressed, although the request asked for no compression."""

import gzip
import random
import tracemalloc
import zlib

import cramjam
import pytest
import zstandard

from tests.wire.raw_server import answering, raw_server

TEXT = b'{"code":0}'
LIMIT = 65_536
COMPRESSORS = {
    "gzip": gzip.compress,
    "X-GZIP": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": lambda data: zlib.compress(data, wbits=-15),  # Without the zlib header, as some servers send it.
    "br": lambda data: bytes(cramjam.brotli.compress(data, level=1)),
    "zstd": zstandard.compress,
    "identity": bytes,
    "deflate, gzip": lambda data: gzip.compress(zlib.compress(data)),
}


def body_read(client, encoding, body, more_headers=""):
    head = f"HTTP/1.1 200 OK\r\ncontent-encoding: {encoding}\r\n{more_headers}Content-Length: {len(body)}\r\n\r\n"
    with raw_server(answering(head.encode() + body)) as server:
        reply = client.send(server.url)
    assert reply.status == 200
    return reply.body


@pytest.mark.parametrize("encoding", COMPRESSORS)
def test_a_compressed_reply_is_decompressed(client, encoding):
    assert body_read(client, encoding, COMPRESSORS[encoding](TEXT)) == TEXT


@pytest.mark.parametrize("encoding", ["gzip", "deflate", "br", "zstd", "deflate, gzip"])
def test_a_compression_bomb_is_cut_off_at_the_limit(client, encoding):
    bomb = COMPRESSORS[encoding](bytes(20_000_000))
    tracemalloc.start()
    try:
        body = body_read(client, encoding, bomb)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert body == bytes(LIMIT)
    assert peak_bytes < 5_000_000


def test_the_limit_applies_to_each_layer_of_compression(client):
    empty_blocks = b"\x00\x00\x00\xff\xff" * 200_000
    inner = empty_blocks + zlib.compress(TEXT, wbits=-15)
    assert zlib.decompress(inner, wbits=-15) == TEXT
    assert TEXT not in body_read(client, "deflate, gzip", gzip.compress(inner))


@pytest.mark.parametrize("encoding", ["gzip", "br"])
def test_the_start_of_a_reply_that_is_over_the_limit_even_when_compressed_is_read(client, encoding):
    text = random.Random(0).randbytes(150_000).hex().encode()
    assert body_read(client, encoding, COMPRESSORS[encoding](text))[:4096] == text[:4096]


@pytest.mark.parametrize("encoding", ["gzip", "br", "zstd", "utf-8", ""])
def test_a_body_that_is_not_in_its_declared_encoding_is_kept_as_it_came(client, encoding):
    assert body_read(client, encoding, TEXT) == TEXT


def test_the_charset_is_applied_after_decompression(client):
    body = gzip.compress("Ошибка".encode("cp1251"))
    assert body_read(client, "gzip", body, "Content-Type: text/plain; charset=windows-1251\r\n").decode() == "Ошибка"
