"""Mail servers as they are found in the field."""

import smtplib
import socket
import ssl
from contextlib import ExitStack, closing
from email.message import EmailMessage
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from app.wire.outbound.mail import send_mail
from tests.support.mail import MailServer
from tests.support.receivers import serving

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


class Logins(list):
    """An authenticator that remembers each (user, password, whether it came encrypted)."""

    def __call__(self, _server, session, _envelope, _mechanism, given):
        self.append((given.login.decode(), given.password.decode(), bool(session.ssl)))
        return AuthResult(success=not given.password.startswith(b"wrong"), handled=False)


@pytest.fixture
def new_server():
    with ExitStack() as cleanup:

        def make(**options):
            logins = Logins()
            server = MailServer(authenticator=logins, auth_require_tls=False, **options)
            server.logins = logins
            server.start()
            return cleanup.enter_context(closing(server))

        yield make


def send(server, start, ca_file=None, host="127.0.0.1"):
    message = EmailMessage()
    message["From"] = "hooklane@localhost"
    message.set_content("An alert")
    send_mail(message, "ops@example.com", f"{start}{host}:{server.port.number}", ca_file)


def self_signed():
    return serving(trustme.CA().issue_cert("relay.test"))


def test_on_loopback_starttls_is_used_when_it_is_offered_whoever_signed_the_certificate(new_server):
    server = new_server(tls_context=self_signed(), require_starttls=True)
    send(server, "smtp://")
    send(server, "smtp://user:secret@")
    assert (len(server.messages), server.logins) == (2, [("user", "secret", True)])


def test_a_server_on_loopback_without_starttls_is_refused_only_if_the_url_demands_it(new_server):
    server = new_server()
    with pytest.raises(smtplib.SMTPNotSupportedError):
        send(server, "smtp+starttls://demanding:secret@")
    send(server, "smtp://user:secret@")
    assert (len(server.messages), server.logins) == (1, [("user", "secret", False)])


def test_after_a_failed_handshake_mail_goes_in_the_clear_but_never_a_password(new_server):
    server = new_server(tls_context=ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))  # It has no certificate.
    with pytest.raises((ssl.SSLError, ConnectionError)):
        send(server, "smtp://user:secret@")
    send(server, "smtp://")
    assert (len(server.messages), server.logins) == (1, [])


@pytest.mark.parametrize("lacking", ["PLAIN", "LOGIN"])
@pytest.mark.parametrize("spell", [str, quote], ids=["as it is", "percent-encoded"])
def test_a_password_need_not_be_ascii(new_server, lacking, spell):
    server = new_server(auth_exclude_mechanism=[lacking])
    send(server, f"smtp://{spell('jörg')}:{spell('пароль密码')}@")
    with pytest.raises(smtplib.SMTPAuthenticationError):
        send(server, f"smtp://user:{spell('wrong-é')}@")
    assert (len(server.messages), server.logins[0]) == (1, ("jörg", "пароль密码", False))


def test_a_421_in_answer_to_quit_is_no_failure(new_server):
    server = new_server()
    server.goodbye = "421 Shutting down"
    send(server, "smtp://")
    assert len(server.messages) == 1


@pytest.mark.parametrize(("scheme", "option"), [("smtps", "ssl_context"), ("smtp+starttls", "tls_context")])
def test_any_certificate_of_the_chain_may_be_the_trusted_one_and_no_other(new_server, tmp_path, scheme, option):
    root, ca_file = trustme.CA(), tmp_path / "trusted.pem"
    issuer = root.create_child_ca()
    leaf = issuer.issue_cert("127.0.0.1")
    server = new_server(**{option: serving(leaf)})
    for trusted in (root.cert_pem, issuer.cert_pem, leaf.cert_chain_pems[0]):
        trusted.write_to_path(ca_file)
        send(server, f"{scheme}://", ca_file)
    trustme.CA().cert_pem.write_to_path(ca_file)
    with pytest.raises(ssl.SSLCertVerificationError):
        send(server, f"{scheme}://user:secret@", ca_file)
    assert (len(server.messages), server.logins) == (3, [])


def test_a_password_goes_to_another_host_only_over_verified_tls(new_server, tmp_path, monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _host, *rest, **more: resolve("127.0.0.1", *rest, **more))
    authority, ca_file = trustme.CA(), tmp_path / "trusted.pem"
    authority.cert_pem.write_to_path(ca_file)
    plain, untrusted = new_server(), new_server(tls_context=self_signed())
    misnamed = new_server(tls_context=serving(authority.issue_cert("other.test")))
    for server in (plain, untrusted, misnamed):
        with pytest.raises((smtplib.SMTPNotSupportedError, ssl.SSLCertVerificationError)):
            send(server, "smtp://user:secret@", ca_file, "relay.test")
        send(server, "smtp://", ca_file, "relay.test")
        assert (len(server.messages), server.logins) == (1, [])

    trusted = new_server(tls_context=serving(authority.issue_cert("relay.test")))
    send(trusted, "smtp://user:secret@", ca_file, "relay.test")
    assert trusted.logins == [("user", "secret", True)]
