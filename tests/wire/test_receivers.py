"""Receivers as they are found in the field."""

import socket
import struct
import time

import pytest

from tests.support.receivers import serving
from tests.support.waiting import wait_for


def first_attempt(site, receiver, **fields):
    subscription = site.subscribe(receiver, retry_backoff=["1h"], **fields)
    delivery = site.delivery(site.publish(subscription), attempt_number=1)
    return delivery["state"], delivery["attempts"][0]


def writing(head, forever=b"", pause=0.05):
    def answer(request):
        request.handler.wfile.write(head)
        for _ in range(600 if forever else 0):
            request.handler.wfile.write(forever)
            time.sleep(pause)

    return answer


@pytest.mark.parametrize("status", [200, 204, 299])
def test_an_empty_success_is_delivered(site, new_receiver, status):
    state, attempt = first_attempt(site, new_receiver(status))
    assert (state, attempt["response_status"], attempt["error"], attempt["next_attempt_at"]) == (
        "delivered",
        status,
        None,
        None,
    )


@pytest.mark.parametrize(("status", "state"), [(200, "delivered"), (500, "retrying")])
def test_of_a_5_mb_reply_the_status_decides_and_4_kib_is_kept(site, new_receiver, status, state):
    found, attempt = first_attempt(site, new_receiver((status, b"\x00x" * 2_500_000)))
    assert (found, attempt["response"]["body"]) == (state, "\x00x" * 2048)


@pytest.mark.parametrize("chunk", [b"x", b"x" * 50_000], ids=["dripping", "gushing"])
def test_a_200_whose_body_never_ends_is_delivered(site, new_receiver, chunk):
    state, attempt = first_attempt(site, new_receiver(writing(b"HTTP/1.1 200 OK\r\n\r\n", chunk)), timeout_ms=1000)
    assert (state, attempt["response"]["body"][:1]) == ("delivered", "x")


def test_one_deadline_covers_headers_that_drip(site, new_receiver):
    state, attempt = first_attempt(site, new_receiver(writing(b"HTTP/1.1 200 OK\r\nX: ", b"x")), timeout_ms=500)
    assert (state, attempt["error_kind"], attempt["response"]) == ("retrying", "timeout", None)


def test_a_redirect_is_a_failure_that_shows_its_location(site, new_receiver):
    elsewhere = new_receiver()
    state, attempt = first_attempt(site, new_receiver((302, b"", {"Location": elsewhere.url})))
    assert (state, attempt["response"]["headers"]["Location"], elsewhere.requests) == ("retrying", elsewhere.url, [])
    assert elsewhere.url in attempt["error"]


def test_early_hints_are_not_taken_for_the_answer(site, new_receiver):
    reply = b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"
    assert first_attempt(site, new_receiver(writing(reply)))[1]["response_status"] == 200


def test_what_is_not_http_is_a_bad_reply(site, new_receiver):
    assert first_attempt(site, new_receiver(writing(b"220 mail ready\x00\r\n")))[1]["error_kind"] == "bad_reply"


def test_a_reset_and_a_closed_port_are_connection_failures(site, new_receiver):
    def reset(request):
        request.handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    closed = new_receiver()
    resetting = new_receiver(reset)
    closed.close()
    assert [first_attempt(site, receiver)[1]["error_kind"] for receiver in (resetting, closed)] == ["connect"] * 2


@pytest.mark.parametrize("query", ["?token=a%2Fb&x=1", "?a=%7e%2f+b&c[]=1&&d", "/../a%20b?"])
def test_the_path_and_query_arrive_as_they_were_saved(site, receiver, query):
    first_attempt(site, receiver.url + query)
    assert receiver.requests[0].target == "/hooks" + query


@pytest.mark.parametrize("uses_tls", [False, True])
def test_connections_are_kept_alive_and_cookies_are_not(site, new_receiver, authority, uses_tls):
    tls = serving(authority.issue_cert("127.0.0.1"))
    receiver = new_receiver((200, b"ok", {"Set-Cookie": "a=b"}), tls=tls if uses_tls else None)
    subscription = site.subscribe(receiver, max_concurrency=1)
    site.publish_many(site.event_for(subscription) for _ in range(20))
    requests = receiver.wait(20)
    assert len({request.client_port for request in requests}) <= 2  # One for each worker.
    assert not any("cookie" in request.headers for request in requests)


def test_a_receiver_that_hangs_with_thousands_queued_holds_up_nobody_and_no_transaction(site, new_receiver):
    stuck, healthy = new_receiver(), new_receiver()
    stuck.answer = stuck.hang
    hanging = site.subscribe(stuck, timeout_ms=60_000, max_attempts=1)
    site.publish_many(site.event_for(hanging) for _ in range(2000))
    stuck.wait(16)
    subscription = site.subscribe(healthy)
    site.publish_many(site.event_for(subscription) for _ in range(200))
    site.wait_for_counts(subscription, delivered=200)
    assert (len(stuck.requests), site.counts(hanging)) == (16, {"pending": 2000})
    busy = """SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND xact_start IS NOT NULL AND pid <> pg_backend_pid()"""
    wait_for(lambda: not site.sql(busy), 10)
    site.change(hanging, is_active=False)


def test_one_host_that_hangs_under_many_subscriptions_gets_only_its_share_of_a_worker(new_site, new_receiver):
    site = new_site("web", "worker", WORKER_MAX_SOCKETS="40")
    stuck, healthy = new_receiver(), new_receiver()
    stuck.answer = stuck.hang
    for n in range(30):
        hanging = site.subscribe(f"{stuck.url}/{n}", franchise_id="f-1", timeout_ms=60_000)
    site.publish_many(site.event_for(hanging) for _ in range(20))
    stuck.wait(12)
    subscription = site.subscribe(healthy)
    site.publish_many(site.event_for(subscription) for _ in range(100))
    site.wait_for_counts(subscription, delivered=100)
    assert len(stuck.requests) == 12


def test_a_reply_in_another_charset_is_logged_readably_and_without_our_secret(site, new_receiver):
    reply = 400, "Ключ «наш секрет» не подходит".encode("cp1251"), {"Content-Type": "text/plain; charset=windows-1251"}
    _, attempt = first_attempt(site, new_receiver(reply), protocol="hmac", secret="наш секрет")
    assert attempt["response"]["body"] == "Ключ «********» не подходит"
