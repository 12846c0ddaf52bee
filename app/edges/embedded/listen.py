"""A receiver for trying things out: it verifies any of our protocols."""

import base64
import hmac
import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from app.edges.embedded.terminal import plain, say
from app.errors import SetupError
from app.wire.protocols import body_hmac, mdp, standard
from app.wire.protocols.base import Secret

_TOLERANCE_SECONDS = 300
_MAX_BODY_BYTES = 256 * 1_048_576


@dataclass
class Keys:
    secret: str | None = None
    public_key: str | None = None
    header: str = "X-Webhook-Signature"
    token: str | None = None
    encoding_aes_key: str | None = None


class Received(NamedTuple):
    protocol: str
    is_verified: bool | None
    """This is None if no key was given to verify the request with."""
    headers: Mapping[str, str]
    """The headers' names are in lower case."""
    content: bytes


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _verify_standard(keys: Keys, headers: Mapping[str, str], body: bytes) -> bool | None:
    if not (keys.secret or keys.public_key):
        return None
    if abs(time.time() - int(headers["webhook-timestamp"])) > _TOLERANCE_SECONDS:
        return False
    content = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    for signature in headers["webhook-signature"].split():
        if keys.secret and _same(signature, standard.sign(Secret(keys.secret, b""), content)):
            return True
        if keys.public_key and signature.startswith("v1a,"):
            key = Ed25519PublicKey.from_public_bytes(base64.b64decode(keys.public_key.removeprefix("whpk_")))
            with suppress(InvalidSignature):
                key.verify(base64.b64decode(signature[4:]), content)
                return True
    return False


def _verify_hmac(keys: Keys, headers: Mapping[str, str], body: bytes) -> bool | None:
    if not keys.secret:
        return None
    given = [headers.get(name.lower(), "") for name in (keys.header, f"{keys.header}-Previous")]
    expected = [body_hmac.sign(keys.secret, body, {"prefix": "", "encoding": form}) for form in ("hex", "base64")]
    return any(_same(value[-len(digest) :], digest) for value in given for digest in expected)


def _verify_mdp(keys: Keys, query: Mapping[str, str], body: bytes) -> tuple[bool | None, bytes]:
    if not keys.token:
        return None, body
    signed = keys.token, query["timestamp"], query["nonce"]
    is_verified = _same(query["signature"], mdp.sign(*signed))
    if encrypted := json.loads(body).get("encrypt"):
        is_verified &= _same(query["msgSignature"], mdp.sign(*signed, encrypted))
        if is_verified and keys.encoding_aes_key:
            body = mdp.decrypt(encrypted, keys.encoding_aes_key)
            json.loads(body)  # Decrypting with the wrong key gives bytes that are not JSON.
    return is_verified, body


def verify(keys: Keys, target: str, headers: Mapping[str, str], body: bytes) -> Received:
    query = dict(parse_qsl(urlsplit(target).query))
    is_standard = "webhook-timestamp" in headers and "webhook-signature" in headers
    protocol = "standard" if is_standard else "hmac" if "webhook-id" in headers else "mdp"
    try:
        if protocol == "mdp":
            is_verified, body = _verify_mdp(keys, query, body)
        else:
            is_verified = (_verify_standard if protocol == "standard" else _verify_hmac)(keys, headers, body)
    except (KeyError, ValueError, AttributeError, TypeError):
        is_verified = False
    return Received(protocol, is_verified, headers, body)


def open_receiver(host: str, port: int, keys: Keys, answer: Callable[[Received], int]) -> ThreadingHTTPServer:
    """`answer` is called with each request, and returns the status of the response."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            if not length.isdecimal() or int(length) > _MAX_BODY_BYTES:
                return self.send_error(411)
            headers = {name.lower(): value for name, value in self.headers.items()}
            status = answer(verify(keys, self.path, headers, self.rfile.read(int(length))))
            body = b"" if status in (204, 304) else json.dumps({"code": 0 if status < 300 else status}).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            return None

        def log_message(self, *_: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    try:
        return Server((host, port), Handler)
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}") from None


def listen_forever(host: str, port: int, keys: Keys, status: int) -> None:
    def answer(received: Received) -> int:
        verdict = {True: "verified", False: "BAD SIGNATURE", None: "not verified, as no key was given"}
        about = " ".join(received.headers.get(name, "") for name in ("webhook-event-type", "webhook-id")).strip()
        line = plain(f"{time.strftime('%H:%M:%S')} {received.protocol} {verdict[received.is_verified]} {about}")
        print(f"{line}\n  {plain(received.content.decode(errors='replace'))}", flush=True)
        return 401 if received.is_verified is False else status

    with open_receiver(host, port, keys, answer) as server, suppress(KeyboardInterrupt):
        say(f"Listening on http://{host}:{server.server_port}/")
        server.serve_forever()
