"""How Hooklane proves who it is to one origin, beyond signing the request."""

from app.wire.outbound.echoes import basic_credentials
from app.wire.outbound.oauth2 import ClientCredentials
from app.wire.outbound.trust import OwnTls


class Authentication:
    """A user name and password or OAuth2 credentials, and certificates. Any of them may be missing."""

    def __init__(
        self, login: tuple[str, str] | None = None, oauth2: ClientCredentials | None = None, tls: OwnTls | None = None
    ) -> None:
        self.oauth2 = oauth2
        self.tls = tls
        self.basic_header: str | None = None
        self.secrets: tuple[str, ...] = ()
        if login:
            username, password = login
            encoded = basic_credentials(username, password)
            self.basic_header = f"Basic {encoded}"
            self.secrets = encoded, f"{username}:{password}", password or username
        elif oauth2:
            self.secrets = oauth2.client_secret, oauth2.as_basic()
