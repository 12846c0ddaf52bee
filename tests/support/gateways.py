"""What guards a partner's receiver: an OAuth2 server built on Authlib, and TLS that demands a certificate."""

import secrets
import ssl
import threading
import time

from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.oauth2.rfc6749 import ClientMixin
from authlib.oauth2.rfc6749.grants import ClientCredentialsGrant
from flask import Flask, request
from werkzeug.serving import make_server

from tests.support.receivers import serving

CLIENT_ID, CLIENT_SECRET = "hook:lane", "s3cret +/&=%41é"
_METHODS = {"basic": "client_secret_basic", "body": "client_secret_post"}


class _Grant(ClientCredentialsGrant):
    TOKEN_ENDPOINT_AUTH_METHODS = list(_METHODS.values())  # noqa: RUF012


class _Client(ClientMixin):
    def __init__(self, client_auth):
        self._method = _METHODS[client_auth]

    def get_client_id(self):
        return CLIENT_ID

    def check_client_secret(self, secret):
        return secret == CLIENT_SECRET

    def check_endpoint_auth_method(self, method, endpoint):
        return method == self._method

    def check_grant_type(self, grant_type):
        return grant_type == "client_credentials"

    def get_allowed_scope(self, scope):
        return scope or ""


class TokenServer:
    """Answers only while `is_open` is set. `forms` has every request, and `valid` each token's end."""

    def __init__(self, client_auth="basic", lifetime=3600, tls=None):
        self.forms, self.issued, self.valid, self.is_open = [], [], {}, threading.Event()
        self.is_open.set()
        app, client = Flask(__name__), _Client(client_auth)
        app.config["OAUTH2_TOKEN_EXPIRES_IN"] = {"client_credentials": lifetime}
        app.config["OAUTH2_ACCESS_TOKEN_GENERATOR"] = lambda *_, **__: secrets.token_urlsafe()
        server = AuthorizationServer(app, lambda name: client if name == CLIENT_ID else None, self._save)
        server.register_grant(_Grant)

        @app.post("/token")
        def issue():
            self.forms.append(request.form.to_dict())
            self.is_open.wait(120)
            return server.create_token_response()

        self._server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=tls)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.port}/token"
        self.auth = {"type": "oauth2", "token_url": self.url, "client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
        self.auth["client_auth"] = client_auth
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _save(self, token, _request):
        self.issued.append(token["access_token"])
        self.valid[token["access_token"]] = time.monotonic() + token["expires_in"]

    def check(self, sent):
        """A receiver's answer, which echoes what it was given."""
        given = sent.headers.get("authorization", "")
        is_valid = self.valid.get(given.removeprefix("Bearer "), 0) > time.monotonic()
        return 200 if is_valid else 401, given.encode(), {"X-Seen": given}

    def close(self):
        self.is_open.set()
        self._server.shutdown()
        self._server.server_close()


def demanding(server_ca, client_ca):
    """A server's `tls`."""
    context = serving(server_ca.issue_cert("127.0.0.1"))
    context.verify_mode = ssl.CERT_REQUIRED
    client_ca.configure_trust(context)
    return context


def pem(blob):
    return blob.bytes().decode()


def identity(ca, name="hooklane", **dates):
    """The members of a subscription's `tls` that it presents."""
    issued = ca.issue_cert(f"{name}.test", common_name=name, **dates)
    return {"client_certificate": "".join(map(pem, issued.cert_chain_pems)), "client_key": pem(issued.private_key_pem)}


def name_presented(sent):
    """While the receiver answers `sent`."""
    certificate = sent.handler.connection.getpeercert()
    return dict(part[0] for part in certificate["subject"])["commonName"]
