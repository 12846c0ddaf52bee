"""Handing one email to a mail server."""

import base64
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import SplitResult, unquote_to_bytes, urlsplit

from app.wire.outbound.trust import load_trusted

_TIMEOUT_SECONDS = 10
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_NO_STARTTLS = "The mail server offers no STARTTLS, which a login or smtp+starttls:// requires. Try smtps://."
_AUTH_GOES_ON = 334
_AUTH_SUCCEEDED = 235


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rstrip(".") == "localhost"


def _needs_verified_tls(url: SplitResult) -> bool:
    """A login leaves this machine only over verified TLS, whatever the scheme."""
    has_login = bool(url.username or url.password)
    return url.scheme != "smtp" or (has_login and not _is_loopback(url.hostname or "localhost"))


def _tls_context(url: SplitResult, ca_file: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if _needs_verified_tls(url):
        load_trusted(context, ca_file)
    else:
        # TLS is optional here, so an attacker with a false certificate could as well hide the offer of STARTTLS.
        # A check would only refuse the many relays that sign their own certificates.
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context


def _connect(url: SplitResult, tls: ssl.SSLContext) -> smtplib.SMTP:
    host, port = url.hostname or "localhost", url.port or _PORTS[url.scheme]
    if url.scheme == "smtps":
        return smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT_SECONDS, context=tls)
    server = smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)
    try:
        server.ehlo_or_helo_if_needed()
        if server.has_extn("starttls"):
            server.starttls(context=tls)
        elif _needs_verified_tls(url):
            raise smtplib.SMTPNotSupportedError(_NO_STARTTLS)
    except OSError:
        server.close()
        if _needs_verified_tls(url) or url.username:
            raise
        # A relay whose TLS is broken still takes mail, and there is no password to give away.
        return smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)
    return server


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _log_in(server: smtplib.SMTP, user: bytes, password: bytes) -> None:
    if (user + password).isascii():
        server.login(user.decode(), password.decode())
        return
    # smtplib can send only ASCII.
    server.ehlo_or_helo_if_needed()
    if "PLAIN" in server.esmtp_features.get("auth", "").upper().split():
        lines = ["AUTH PLAIN " + _base64(b"\0" + user + b"\0" + password)]
    else:
        lines = ["AUTH LOGIN", _base64(user), _base64(password)]
    for line in lines:
        code, answer = server.docmd(line)
        if code != _AUTH_GOES_ON:
            break
    if code != _AUTH_SUCCEEDED:
        raise smtplib.SMTPAuthenticationError(code, answer)


def send_mail(message: EmailMessage, recipient: str, smtp_url: str, ca_file: Path | None) -> None:
    """Raises OSError or ValueError unless the server took it."""
    url = urlsplit(smtp_url)
    with closing(_connect(url, _tls_context(url, ca_file))) as server:
        if url.username:
            _log_in(server, unquote_to_bytes(url.username), unquote_to_bytes(url.password or ""))
        server.send_message(message, to_addrs=[parseaddr(recipient)[1]])
        with suppress(OSError):  # The mail is taken, however the goodbye goes.
            server.quit()
