"""Whose certificates we believe, of receivers and of the mail server alike."""

import ssl
from pathlib import Path

import certifi


def load_trusted(context: ssl.SSLContext, ca_file: Path | None) -> None:
    # As in curl, any certificate that we were given is trusted, whether or not it is a root.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(certifi.where())
    context.load_default_certs()
    if ca_file:
        context.load_verify_locations(ca_file)
