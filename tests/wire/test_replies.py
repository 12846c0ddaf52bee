"""What the client makes of the bytes that come back."""

import threading

import pytest

from tests.support.receivers import serving
from tests.wire.raw_server import answering, raw_server

OK = b"HTTP/1.1 200 OK\r\n"
SIZED = b"Content-Length: 2\r\n\r\nok"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"
CHUNKS = b"1\r\no\r\n1\r\nk\r\n0\r\n\r\n"
TOO_LARGE = b"HTTP/1.1 413 Too Large\r\n" + SIZED
LARGER_THAN_THE_BUFFERS = b"x" * 16_000_000

ODD_SUCCESSES = {
    "bare line feeds": b"HTTP/1.1 200 OK\nContent-Length: 2\n\nok",
    "no reason": b"HTTP/1.1 200\r\n" + SIZED,
    "more spaces": b"HTTP/1.1  200  OK\r\n" + SIZED,
    "a blank line first": b"\r\n" + OK + SIZED,
    "HTTP/1.0, ended by closing": b"HTTP/1.0 200 OK\r\n\r\nok",
    "a line with no colon": OK + b"nonsense\r\n" + SIZED,
    "a space in a name": OK + b"X Y : z\r\n" + SIZED,
    "a folded line": OK + b"X: y\r\n z\r\n" + SIZED,
    "control characters": OK + b"X: \x00\x01\xff\r\n" + SIZED,
    "an offer to upgrade": OK + b"Upgrade: h2\r\nConnection: Upgrade\r\n" + SIZED,
    "two lengths that differ": OK + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\nok",
    "a length that is no number": OK + b"Content-Length: two\r\n\r\nok",
    "a length that is too long": OK + b"Content-Length: 9\r\n\r\nok",
    "chunks": OK + CHUNKED + CHUNKS,
    "chunks and a length": OK + b"Content-Length: 1\r\n" + CHUNKED + CHUNKS,
    "chunks with padded sizes": OK + CHUNKED + b"1\r\no\r\n1  \r\nk\r\n0\r\n\r\n",
    "chunks with a trailer": OK + CHUNKED + b"2;a=b\r\nok\r\n0\r\nX: y\r\n\r\n",
    "chunks that break off": OK + CHUNKED + b"2\r\nok\r\nnonsense",
    "interim replies": b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nLink: </a>\r\n\r\n" + OK + SIZED,
    "an odd interim reply": b"HTTP/1.1 102 Processing\n\n" + OK + SIZED,
    "a second reply": OK + SIZED + b"HTTP/1.1 500 No\r\n" + SIZED,
}


@pytest.fixture(params=["http", "https"])
def tls(request, authority):
    return serving(authority.issue_cert("127.0.0.1")) if request.param == "https" else None


@pytest.mark.parametrize("name", ODD_SUCCESSES)
@pytest.mark.parametrize("piece_size", [1, 1000])
def test_an_odd_success_is_a_success(client, authority, name, piece_size):
    written = ODD_SUCCESSES[name]

    def script(peer):
        peer.read_request()
        for start in range(0, len(written), piece_size):
            peer.write(written[start : start + piece_size])

    # Over TLS, each write is read by itself.
    with raw_server(script, serving(authority.issue_cert("127.0.0.1"))) as server:
        reply = client.send(server.url)
    assert (reply.status, reply.body, reply.failure) == (200, b"ok", None)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n"])
def test_repeated_headers_are_joined_and_those_of_an_interim_reply_are_dropped(client, line_end):
    written = b"HTTP/1.1 103 Hints\r\nLink: </a>\r\n\r\n" + OK + b"Vary: a \r\nvary: \xe9\r\nEmpty:\r\n" + SIZED
    with raw_server(answering(written.replace(b"\r\n", line_end))) as server:
        assert client.send(server.url).headers == {"Vary": "a, é", "Empty": "", "Content-Length": "2"}


@pytest.mark.parametrize(
    "written",
    [b"220 mail\r\n", b"HTTP/1.1 099 Low\r\n\r\n", OK + b"X: " + b"y" * 500_000, OK + b"X: y\r\n" * 100_000],
    ids=["not HTTP", "no status", "a huge header", "endless headers"],
)
def test_a_head_that_is_not_http_or_too_large_is_a_bad_reply(client, written):
    with raw_server(answering(written)) as server:
        assert client.send(server.url).failure.kind == "bad_reply"


@pytest.mark.parametrize(
    "rest",
    [b"\r\n" + b"x" * 200_000, b"Content-Length: 200000\r\n\r\n" + b"x" * 200_000, CHUNKED + b"1\r\nx\r\n" * 70_000],
    ids=["unsized", "sized", "tiny chunks"],
)
def test_64_kib_of_a_body_are_read_and_the_rest_does_not_reach_the_next_send(client, rest):
    with raw_server(answering(OK + rest)) as server:
        assert [client.send(server.url).body for _ in range(2)] == [b"x" * 65_536] * 2


@pytest.mark.parametrize(
    ("head", "stray"),
    [(b"Content-Length: 2\r\n\r\n", b"ok"), (b"\r\n", b"ok"), (CHUNKED, b"0\r\n\r\n")],
    ids=["announced", "unannounced", "chunked"],
)
def test_a_body_that_trails_a_204_does_not_spoil_the_next_send(client, tls, head, stray):
    def script(peer):
        while peer.read_request():
            peer.write(b"HTTP/1.1 204 No Content\r\n" + head)
            peer.rfile.peek(1)  # So late that the next request is already out.
            peer.write(stray)

    with raw_server(script, tls) as server:
        assert [client.send(server.url).status for _ in range(3)] == [204] * 3
    assert len(server.heads) == 3


@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_413_sent_before_our_body_was_read_is_the_answer(client, tls, hangs_up):
    finished = threading.Event()

    def script(peer):
        peer.read_head()
        peer.write(TOO_LARGE)
        if not hangs_up:
            finished.wait(30)

    with raw_server(script, tls) as server:
        reply = client.send(server.url, LARGER_THAN_THE_BUFFERS, seconds=3)
        finished.set()
    assert (reply.status, reply.body, reply.failure) == (413, b"ok", None)


def test_a_receiver_that_says_200_first_still_gets_the_whole_body(client, tls):
    sizes = []

    def script(peer):
        while head := peer.read_head():
            peer.write(OK + SIZED)
            sizes.append(len(peer.read_body(head)))

    with raw_server(script, tls) as server:
        assert client.send(server.url, LARGER_THAN_THE_BUFFERS).status == 200
        assert client.send(server.url).status == 200
    assert sizes[0] == len(LARGER_THAN_THE_BUFFERS)


@pytest.mark.parametrize(
    ("scheme", "body", "phase", "writes"),
    [
        ("https", b"{}", "negotiating TLS", 0),
        ("http", LARGER_THAN_THE_BUFFERS, "sending the request", 0),
        ("http", b"{}", "waiting for the reply", 1),
    ],
    ids=["TLS", "sending", "waiting"],
)
def test_a_timeout_names_its_phase(client, scheme, body, phase, writes):
    finished = threading.Event()
    with raw_server(lambda peer: finished.wait(30)) as server:
        reply = client.send(server.url.replace("http", scheme), body, seconds=0.5)
        finished.set()
    assert (reply.failure.kind, reply.failure.phrase.in_full()) == ("timeout", f"Timed out after 500 ms while {phase}")
    assert len(client.written_at) == writes


@pytest.mark.parametrize(
    ("content_type", "text", "codec"),
    [
        ("text/plain; charset=windows-1251", "Заказ не найден", "cp1251"),
        ('application/json;CHARSET="GB18030"', "订单不存在 𠀀", "gb18030"),
        ("text/plain; charset=gbk", "一", "gbk"),  # Its bytes happen to be UTF-8 too.
        ("text/plain; charset=utf-16", "Not found", "utf-16"),
        ("text/plain; charset=iso-8859-1", "Refusé", "latin-1"),
        ("text/xml; charset=Shift_JIS", "<e>失敗</e>", "shift_jis"),
        ("text/html", '<meta charset="koi8-r">Ошибка', "utf-8"),
        ("text/plain; charset=punycode", "Ошибка", "utf-8"),
        ("text/plain; charset=base64", "Ошибка", "utf-8"),
        ("text/plain; charset=", "Ошибка", "utf-8"),
    ],
)
def test_a_body_is_read_in_the_charset_of_its_content_type_or_else_as_utf8(client, content_type, text, codec):
    with raw_server(answering(OK + f"content-type: {content_type}\r\n\r\n".encode() + text.encode(codec))) as server:
        assert client.send(server.url).body.decode() == text
