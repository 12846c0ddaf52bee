"""MDP open-platform callbacks, whose encryption is WeChat's message scheme."""

import base64
import hashlib
import hmac
import json
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

import msgspec
from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from pydantic import Field

from app.foundation import jsontext
from app.foundation.fields import ProducerId, pattern_of
from app.foundation.phrases import Phrase
from app.wire.protocols.base import Message, Options, Protocol, Request, alphanumerics

PLAIN, COMPATIBLE, SECURE = 0, 1, 2
_PADDING = padding.PKCS7(256)


class MdpOptions(Options):
    app_key: ProducerId
    token: ProducerId = Field(default_factory=lambda: alphanumerics(32))
    # 43 base64 characters hold two bits more than the key. A final "A" leaves those zero, as strict decoders demand.
    encoding_aes_key: str = Field(
        default_factory=lambda: alphanumerics(42) + "A",
        pattern=pattern_of(r"^[A-Za-z0-9+/]{43}$", Phrase("bad_aes_key")),
    )
    encryption: Annotated[int, Field(ge=PLAIN, le=SECURE)] = SECURE


def sign(*parts: str) -> str:
    return hashlib.sha1("".join(sorted(parts)).encode()).hexdigest()


def _cipher(encoding_aes_key: str) -> Cipher[modes.CBC]:
    key = base64.b64decode(encoding_aes_key + "=")
    return Cipher(algorithms.AES(key), modes.CBC(key[:16]))


def encrypt(plaintext: bytes, encoding_aes_key: str, app_key: str, random_bytes: bytes) -> str:
    padder, encryptor = _PADDING.padder(), _cipher(encoding_aes_key).encryptor()
    content = random_bytes + len(plaintext).to_bytes(4, "big") + plaintext + app_key.encode()
    padded = padder.update(content) + padder.finalize()
    return base64.b64encode(encryptor.update(padded) + encryptor.finalize()).decode()


def decrypt(encrypted: str, encoding_aes_key: str) -> bytes:
    decryptor = _cipher(encoding_aes_key).decryptor()
    content = decryptor.update(base64.b64decode(encrypted)) + decryptor.finalize()
    return content[20 : 20 + int.from_bytes(content[16:20], "big")]


def _plain_fields(message: Message, timestamp: str) -> dict[str, Any]:
    envelope, transformed = message.envelope, message.transformed
    head = {"method": envelope.type, "appKey": message.options["app_key"]}
    if envelope.callback_version is not None:
        return {
            "type": "CALLBACK",
            **head,
            "version": envelope.callback_version,
            "timestamp": timestamp,
            "callLogId": envelope.number,
            "bizContent": msgspec.Raw(transformed or envelope.data_as_json()),
        }
    return {
        "type": "EVENT_PUSH",
        **head,
        "timestamp": timestamp,
        "eventTriggerId": envelope.number,
        "bizContent": transformed.decode() if transformed else envelope.data_as_text(),
    }


def _body_fields(message: Message, timestamp: str, nonce: str) -> dict[str, Any]:
    fields, options = _plain_fields(message, timestamp), message.options
    if options["encryption"] == PLAIN:
        return fields
    # These bytes are unpredictable without the key, but follow from the logged nonce, so the log can rebuild the body.
    random_bytes = hmac.digest(options["encoding_aes_key"].encode(), nonce.encode(), "sha256")[:16]
    encrypted = encrypt(jsontext.dumps(fields), options["encoding_aes_key"], options["app_key"], random_bytes)
    if options["encryption"] == COMPATIBLE:
        return {**fields, "encrypt": encrypted}
    return {"encrypt": encrypted, "appKey": options["app_key"]}


class Mdp(Protocol):
    name = "mdp"
    options = MdpOptions
    key_names = ("token", "encoding_aes_key")
    retry_backoff = (120, 300, 1800, 21600, 43200)
    max_attempts = 5
    timeout_ms = 5000
    obeys_back_pressure = False

    def build(self, message: Message, timestamp: int) -> Request:
        token, stamp, nonce = message.options["token"], str(timestamp), alphanumerics(16)
        fields = _body_fields(message, stamp, nonce)
        query = {"signature": sign(token, stamp, nonce), "timestamp": stamp, "nonce": nonce}
        if "encrypt" in fields:
            query |= {"msgSignature": sign(token, stamp, nonce, fields["encrypt"]), "encryptType": "aes"}
        headers = {"Content-Type": "application/json;charset=UTF-8"}
        return Request(jsontext.dumps(fields), headers, urlencode(query))

    def body_as_sent(self, message: Message, query: str) -> bytes:
        sent = dict(parse_qsl(query))
        return jsontext.dumps(_body_fields(message, sent["timestamp"], sent["nonce"]))

    def find_fault(self, status: int, body: bytes, *, is_status_listed: bool) -> Phrase | None:
        try:
            reply = json.loads(body.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            found = Phrase("mdp_body_not_json" if body else "mdp_empty_body")
        else:
            code = reply.get("code") if isinstance(reply, dict) else None
            if (status == 200 or is_status_listed) and code in (0, "0") and code is not False:
                return None
            found = Phrase("mdp_no_code") if code is None else Phrase("mdp_other_code", quote=json.dumps(code))
        return Phrase("mdp_refused", status=status, found=found)


PROTOCOL = Mdp()
