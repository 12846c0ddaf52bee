"""The client alone, in the test's own process."""

from contextlib import ExitStack, closing

import certifi
import pytest
import trustme

from app.wire.outbound.client import Client
from app.wire.outbound.guard import Guard
from app.wire.outbound.transport import Request


class Sender(Client):
    def send(self, url, body=b"{}", headers=None, *, seconds=10, exempt=True):
        self.written_at = []
        return self.request(
            Request("POST", url, headers or {}, body, exempt), seconds=seconds, written_at=self.written_at
        )


@pytest.fixture
def new_client(authority, tmp_path, monkeypatch):
    """Makes a client that may reach 127.0.0.1, and trusts `authority` unless given another certificate."""
    # Loading the public CAs takes longer than most of these tests, and no loopback server has a certificate from one.
    trustme.CA().cert_pem.write_to_path(public_cas := tmp_path / "public.pem")
    monkeypatch.setattr(certifi, "where", lambda: str(public_cas))
    monkeypatch.setenv("SSL_CERT_FILE", str(public_cas))
    with ExitStack() as cleanup:

        def make(trusted=authority.cert_pem, per_origin=8, total=100, proxy_url=None):
            ca_file = tmp_path / "trusted.pem"
            trusted.write_to_path(ca_file)
            guard = Guard(["127.0.0.1/32"])
            client = Sender(guard, per_origin=per_origin, total=total, ca_file=ca_file, proxy_url=proxy_url)
            return cleanup.enter_context(closing(client))

        yield make


@pytest.fixture
def client(new_client):
    return new_client()
