"""Users, API keys, and the audit."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from app.domain.access.audit import AuditQuery, list_audit
from app.domain.access.rights import Right
from app.edges.console.access import blueprint
from app.edges.pages.areas import done
from app.edges.pages.forms import Form, read_page_query, read_posted
from app.edges.proxies import own_url
from app.edges.rights import needs
from app.foundation.fields import validate
from app.foundation.ids import Kind
from app.foundation.languages import translatable
from app.workflows.access import keys, users
from app.workflows.access.single_sign_on import are_roles_from_groups

_HAS_ROLE: dict[str, str] = {
    "viewer": translatable("%(email)s has the role viewer."),
    "support": translatable("%(email)s has the role support."),
    "admin": translatable("%(email)s has the role admin."),
}


def _show_invitation(user: users.InvitedUser) -> str:
    return render_template(
        "console/shown_once.html",
        title=gettext("Invitation for %(email)s", email=user.email),
        about=ngettext(
            "At this link they choose a password. It works once, for %(num)s day.",
            "At this link they choose a password. It works once, for %(num)s days.",
            users.INVITED_FOR.days,
        ),
        label=gettext("Invitation link"),
        value=user.invite_url,
        onward=url_for(".staff"),
    )


@blueprint.route("/staff", methods=["GET", "POST"])
@needs(Right.READ_ADMINISTRATION, to_post=Right.ADMINISTER)
def staff() -> ResponseReturnValue:
    form = Form({"role": "support"})
    if form.is_submitted():
        with form.catching():
            return _show_invitation(users.create_user(validate(users.NewUser, form.values), own_url()))
    page = users.list_users(read_page_query())
    return form.render("console/staff.html", page=page, roles_are_from_groups=are_roles_from_groups())


@blueprint.post("/staff/<id>")
@needs(Right.ADMINISTER)
def change_user(id: str) -> ResponseReturnValue:
    user = users.change_user(Kind.USER.require(id), read_posted(users.UserChange))
    if not user.is_active:
        return done(gettext("%(email)s is deactivated, and signed out.", email=user.email), url_for(".staff"))
    return done(gettext(_HAS_ROLE[user.role], email=user.email), url_for(".staff"))


@blueprint.post("/staff/<id>/invite")
@needs(Right.ADMINISTER)
def invite_again(id: str) -> str:
    return _show_invitation(users.invite_again(Kind.USER.require(id), own_url()))


@blueprint.post("/staff/<id>/delete")
@needs(Right.ADMINISTER)
def delete_user(id: str) -> ResponseReturnValue:
    users.delete_user(Kind.USER.require(id))
    return done(gettext("The user is deleted."), url_for(".staff"))


@blueprint.route("/api-keys", methods=["GET", "POST"])
@needs(Right.READ_ADMINISTRATION, to_post=Right.ADMINISTER)
def api_keys() -> ResponseReturnValue:
    form = Form({"role": "publisher"})
    if form.is_submitted():
        with form.catching():
            made = keys.create_key(validate(keys.NewApiKey, form.values))
            return render_template(
                "console/shown_once.html",
                title=gettext("The key %(name)s is made", name=made.name),
                about=gettext("Send it as X-Service-Token, or as a bearer token."),
                label=gettext("API key"),
                value=made.key,
                onward=url_for(".api_keys"),
            )
    return form.render("console/api_keys.html", page=keys.list_keys(read_page_query()))


@blueprint.post("/api-keys/<id>/revoke")
@needs(Right.ADMINISTER)
def revoke_key(id: str) -> ResponseReturnValue:
    keys.revoke_key(Kind.API_KEY.require(id))
    return done(gettext("The key is revoked. It stops working within 5 seconds."), url_for(".api_keys"))


@blueprint.get("/audit")
@needs(Right.READ_ADMINISTRATION)
def audit() -> ResponseReturnValue:
    form, page = Form.of_query(), None
    with form.catching():
        page = list_audit(validate(AuditQuery, form.values))
    return form.render("console/audit.html", page=page)
