"""Loading the CAs that Hooklane trusts, for receivers and the mail server, and the certificates that it presents."""

import secrets
import ssl
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import certifi

from app.wire.outbound.certificates import encrypt_key


@dataclass(frozen=True, slots=True)
class OwnTls:
    """One subscription's certificates, as PEM. Two sends share a connection only if these values are equal."""

    subscription_id: int
    client_certificate: str | None = None
    client_key: str | None = field(default=None, repr=False)
    ca_certificate: str | None = None
    trusts_usual_cas: bool = True


def load_trusted(context: ssl.SSLContext, ca_file: Path | None) -> None:
    # As in curl, every configured certificate is trusted, whether or not it is a root.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(certifi.where())
    context.load_default_certs()
    if ca_file:
        context.load_verify_locations(ca_file)


def load_own(context: ssl.SSLContext, own: OwnTls) -> None:
    if own.ca_certificate:
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.load_verify_locations(cadata=own.ca_certificate)
    if own.client_certificate and own.client_key:
        context.post_handshake_auth = True  # A server may ask for the certificate only once it knows the path.
        # Python takes a key only from a file, so it is written under a passphrase that never leaves memory.
        passphrase = secrets.token_hex().encode()
        with tempfile.NamedTemporaryFile(buffering=0) as file:
            file.write(own.client_certificate.encode() + encrypt_key(own.client_key, passphrase))
            context.load_cert_chain(file.name, password=passphrase)
