"""The ways into the console, and out of it."""

from flask import flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug.exceptions import Unauthorized

from app.domain.access.rights import Right
from app.edges.console import oidc
from app.edges.console.access import blueprint
from app.edges.pages.areas import local_path
from app.edges.pages.drafts import renew_session
from app.edges.pages.forms import Form
from app.edges.pages.sign_ins import try_link, try_sign_in
from app.edges.proxies import own_url
from app.edges.rights import needs
from app.errors import Forbidden
from app.foundation.fields import validate
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.foundation.settings import get_settings
from app.workflows.access import sessions
from app.workflows.access.single_sign_on import sign_in_with_identity
from app.workflows.access.users import has_users

_SHARED_NAMES = ("", "admin")
_NO_INVITATION = translatable(
    "This invitation has been used, has expired, or was not copied whole. Ask an admin for a new one."
)


def _enter(token: str, wanted: str | None) -> ResponseReturnValue:
    renew_session(keeps_draft=True)
    session["token"] = token
    if "undone" in request.args:
        flash(gettext("Your sign-in had run out, so nothing was done. Try again."), "warning")
    return redirect(local_path(wanted) or url_for(".overview"), 303)


def _check_password(email: str, password: str) -> str | None:
    if email.strip().lower() in _SHARED_NAMES:
        return sessions.sign_in_with_shared_password(password)
    return sessions.sign_in_with_password(email, password)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@needs(Right.NONE)
def sign_in() -> ResponseReturnValue:
    form, wanted, settings = Form(), request.args.get("next"), get_settings()
    if g.is_signed_in:
        return redirect(local_path(wanted) or url_for(".overview"), 303)
    if form.is_submitted():
        with form.catching():
            if token := try_sign_in(lambda: _check_password(form["email"], form["password"])):
                return _enter(token, wanted)
            is_shared = form["email"].strip().lower() in _SHARED_NAMES
            raise Forbidden(Phrase("wrong_password") if is_shared else Phrase("wrong_email_or_password"), "password")
    ways = {"has_sso": settings.oidc_issuer, "has_shared": settings.console_password, "has_users": has_users()}
    return form.render("console/sign_in.html", **{name: bool(way) for name, way in ways.items()})


@blueprint.get("/sso")
@needs(Right.NONE)
def start_sso() -> ResponseReturnValue:
    session["next"] = local_path(request.args.get("next", "")[:1000])
    session["invitation"] = request.args.get("invitation", "")[:100]
    return oidc.redirect_to_provider(own_url() + url_for(".finish_sso").removeprefix(request.script_root))


@blueprint.get("/sso/callback")
@needs(Right.NONE)
def finish_sso() -> ResponseReturnValue:
    token = sign_in_with_identity(oidc.read_identity(), session.pop("invitation", None))
    return _enter(token, session.get("next"))


@blueprint.route("/invitation", methods=["GET", "POST"])
@needs(Right.NONE)
def invitation() -> ResponseReturnValue:
    form, token = Form(), request.args.get("token", "")
    user = try_link(lambda: sessions.find_invited(token))
    if user is None:
        raise Unauthorized(gettext(_NO_INVITATION))
    if form.is_submitted():
        with form.catching():
            signed_in = sessions.accept_invitation(
                token, validate(sessions.NewPassword, {"password": form["password"]})
            )
            if signed_in is None:
                raise Unauthorized(gettext(_NO_INVITATION))
            return _enter(signed_in, None)
    sso_url = get_settings().oidc_issuer and url_for(".start_sso", invitation=token)
    return form.render(
        "console/invitation.html", email=user.email, sso_url=sso_url, shortest=sessions.MIN_PASSWORD_LENGTH
    )


@blueprint.post("/sign-out")
@needs(Right.READ)
def sign_out() -> ResponseReturnValue:
    sessions.sign_out(session["token"])
    renew_session(keeps_draft=False)
    return redirect(url_for(".sign_in"), 303)
