"""Reading certificates and keys as people paste them. No error message quotes the input."""

import base64
import re
from functools import lru_cache

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa

from app.errors import BadValue
from app.foundation.phrases import Phrase

MAX_RSA_BITS = 8192

_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----([^-]*)-----END \1-----")
_BREAKS = re.compile(r"\s|\\[rn]")  # An environment variable may hold its line breaks escaped.
_IS_ENCRYPTED = re.compile(r"BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED")
_OTHER_KEYS = (ec.EllipticCurvePrivateKey, ed25519.Ed25519PrivateKey, ed448.Ed448PrivateKey)
_PEM, _PKCS8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8


def _blocks(text: str, label: str) -> list[bytes]:
    """Return the DER of each PEM block with this label. Other blocks and the text around them are ignored."""
    bodies = [body for found, body in _BLOCK.findall(text) if found.endswith(label)]
    if not bodies:
        raise BadValue(Phrase("not_pem", label=label))
    try:
        return [base64.b64decode(_BREAKS.sub("", body), validate=True) for body in bodies]
    except ValueError:
        raise BadValue(Phrase("pem_not_base64")) from None


def read_certificates(text: str) -> list[x509.Certificate]:
    blocks = _blocks(text, "CERTIFICATE")
    if len(blocks) < text.count("-----BEGIN CERTIFICATE"):
        raise BadValue(Phrase("certificate_cut_short"))
    try:
        certificates = [x509.load_der_x509_certificate(block) for block in blocks]
        for certificate in certificates:
            name_of(certificate)  # The library parses a name only when the name is read.
    except (ValueError, TypeError, x509.InvalidVersion):
        raise BadValue(Phrase("certificate_damaged")) from None
    return certificates


def name_of(certificate: x509.Certificate) -> str:
    return certificate.subject.rfc4514_string()[:200] or f"serial number {certificate.serial_number:x}"


def write_certificates(certificates: list[x509.Certificate]) -> str:
    return b"".join(certificate.public_bytes(_PEM) for certificate in certificates).decode()


def normalize_certificates(text: str) -> str:
    return write_certificates(read_certificates(text))


@lru_cache(maxsize=16)  # Validating an RSA key is slow, and many subscriptions may be given the same key.
def normalize_key(text: str) -> str:
    if _IS_ENCRYPTED.search(text):
        raise BadValue(Phrase("key_has_passphrase"))
    block = _blocks(text, "PRIVATE KEY")[0]
    try:
        key = serialization.load_der_private_key(block, None, unsafe_skip_rsa_key_validation=True)
        is_usable = key.key_size <= MAX_RSA_BITS if isinstance(key, rsa.RSAPrivateKey) else isinstance(key, _OTHER_KEYS)
        if is_usable:
            key = serialization.load_der_private_key(block, None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise BadValue(Phrase("key_damaged")) from None
    if not is_usable:
        raise BadValue(Phrase("unsupported_key", limit=MAX_RSA_BITS))
    return key.private_bytes(_PEM, _PKCS8, serialization.NoEncryption()).decode()


def lead_with_owner(chain: str, key: str) -> str:
    """Return the chain with the key's certificate first, as TLS requires. Both arguments must be normalized."""
    public = serialization.load_pem_private_key(key.encode(), None, unsafe_skip_rsa_key_validation=True).public_key()
    certificates = read_certificates(chain)
    try:
        position = [certificate.public_key() for certificate in certificates].index(public)  # type: ignore[arg-type]
    except (ValueError, UnsupportedAlgorithm):
        raise BadValue(Phrase("key_of_other_certificate")) from None
    return write_certificates([certificates.pop(position), *certificates])


def encrypt_key(key: str, passphrase: bytes) -> bytes:
    """The key must be normalized."""
    loaded = serialization.load_pem_private_key(key.encode(), None, unsafe_skip_rsa_key_validation=True)
    return loaded.private_bytes(_PEM, _PKCS8, serialization.BestAvailableEncryption(passphrase))
