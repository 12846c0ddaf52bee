"""The inputs for a subscription's `auth` and `tls`. A secret that is masked or left out is kept."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from app.domain.events.inputs import Url
from app.domain.subscriptions.credentials import MASK
from app.errors import BadValue, Invalid, phrase_of
from app.foundation.fields import AnyCase, BlankIsNone, ProducerId, Storable, Trimmed
from app.foundation.paging import Input
from app.foundation.phrases import Phrase
from app.wire.outbound.certificates import normalize_certificates, normalize_key
from app.wire.outbound.urls import split_login

MAX_TEXT_LENGTH = 2048
MAX_PEM_LENGTH = 32_768


def _check_printable(text: str) -> str:
    if not text.isprintable():
        raise BadValue(Phrase("control_characters"))
    return text


def _check_username(name: str) -> str:
    if ":" in name:
        raise BadValue(Phrase("colon_in_user_name"))
    return name


def _without_line_ends(text: Any) -> Any:
    """Spaces may be part of a password."""
    return text.strip("\r\n") if isinstance(text, str) else text


def _join_scopes(scopes: Any) -> Any:
    if isinstance(scopes, list) and all(isinstance(scope, str) for scope in scopes):
        scopes = " ".join(scopes)
    return " ".join(scopes.split()) or None if isinstance(scopes, str) else scopes


def _unless_masked(normalize: Callable[[str], str]) -> AfterValidator:
    return AfterValidator(lambda text: text if text == MASK else normalize(text))


_Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), AfterValidator(_check_printable)]
_Pem = Annotated[str, Field(max_length=MAX_PEM_LENGTH), Trimmed, Storable]
_Certificates = Annotated[Annotated[_Pem, _unless_masked(normalize_certificates)] | None, BlankIsNone]


class BasicAuth(Input):
    type: Annotated[Literal["basic"], AnyCase]
    username: Annotated[_Text, Trimmed, AfterValidator(_check_username)]
    password: Annotated[_Text, BeforeValidator(_without_line_ends)] = Field(default=MASK, repr=False)


class OAuth2Auth(Input):
    type: Annotated[Literal["oauth2"], AnyCase]
    token_url: Url
    client_id: Annotated[ProducerId, AfterValidator(_check_printable)]
    client_secret: Annotated[_Text, Trimmed] = Field(default=MASK, repr=False)
    scope: Annotated[_Text | None, BeforeValidator(_join_scopes)] = None
    audience: Annotated[_Text | None, Trimmed, BlankIsNone] = None
    client_auth: Annotated[Literal["basic", "body"], AnyCase] = Field(
        default="basic",
        description="Where the token server wants the client's id and secret. `basic` percent-encodes them in a "
        "header, as RFC 6749 asks. `body` also suits a server that does not decode them.",
    )


class _Typed(BaseModel):
    type: Annotated[Literal["basic", "oauth2"], AnyCase]


def _read_auth(given: Any) -> Any:
    """Choose the model by `type`, so that an error names `auth.username` and not each member of the union."""
    if given is None or given == {}:
        return None
    if isinstance(given, BasicAuth | OAuth2Auth):
        return given
    if not isinstance(given, dict):
        raise BadValue(Phrase("bad_auth_type"))
    model = BasicAuth if _Typed.model_validate(given).type == "basic" else OAuth2Auth
    return model.model_validate(given)


Auth = Annotated[BasicAuth | OAuth2Auth | None, BeforeValidator(_read_auth)]


class Tls(Input):
    """Each member is PEM text. A member that is left out or masked is kept, and a null one is removed."""

    client_certificate: _Certificates = Field(default=MASK, description="With any intermediate certificates.")
    client_key: Annotated[Annotated[_Pem, _unless_masked(normalize_key)] | None, BlankIsNone] = Field(
        default=MASK, repr=False
    )
    ca_certificate: _Certificates = Field(
        default=MASK,
        description="Trusted for the receiver, in place of all others. The server's own certificate will do.",
    )


def move_login_to_auth(fields: Any) -> Any:
    """`user:password@` in the URL becomes Basic authentication."""
    url = fields.get("webhook_url") if isinstance(fields, dict) else None
    if not isinstance(url, str):
        return fields
    try:
        bare_url, login = split_login(url)
    except ValueError as error:
        raise Invalid(phrase_of(error), "webhook_url") from None
    if login is None:
        return fields
    if fields.get("auth"):
        raise Invalid(Phrase("credentials_given_twice"), "webhook_url")
    return fields | {"webhook_url": bare_url, "auth": {"type": "basic", "username": login[0], "password": login[1]}}
