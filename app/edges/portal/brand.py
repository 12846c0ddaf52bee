"""The operator's logo and colour. A page whose link has ended shows them too, so anyone may fetch them."""

from typing import NamedTuple

from flask import Blueprint, Response, send_file, url_for
from werkzeug.exceptions import NotFound

from app.domain.access.rights import Right
from app.edges.pages.areas import asset_url
from app.edges.pages.security import add_headers
from app.edges.rights import needs
from app.foundation.branding import LOGO_TYPES
from app.foundation.settings import get_settings

_MAX_AGE_SECONDS = 600

blueprint = Blueprint("brand", __name__, url_prefix="/portal/brand")
blueprint.after_request(add_headers)


class Brand(NamedTuple):
    name: str
    logo_url: str | None
    stylesheet_url: str | None


@blueprint.app_template_global()
def portal_brand() -> Brand:
    """A portal that has the operator's name never shows our logo."""
    settings = get_settings()
    our_logo = None if settings.portal_name else asset_url("icon.svg")
    return Brand(
        name=settings.portal_name or "Hooklane",
        logo_url=url_for("brand.logo") if settings.portal_logo_file else our_logo,
        stylesheet_url=url_for("brand.stylesheet", v=settings.portal_color[1:]) if settings.portal_color else None,
    )


@blueprint.get("/logo")
@needs(Right.NONE)
def logo() -> Response:
    path = get_settings().portal_logo_file
    if path is None:
        raise NotFound
    return send_file(path.absolute(), LOGO_TYPES[path.suffix.lower()], max_age=_MAX_AGE_SECONDS)


@blueprint.get("/colour.css")
@needs(Right.NONE)
def stylesheet() -> Response:
    """theme.css derives every other accent from this one, at a lightness that keeps text readable."""
    colour = get_settings().portal_color
    if colour is None:
        raise NotFound
    headers = {"Cache-Control": f"max-age={_MAX_AGE_SECONDS}"}
    return Response(f":root {{ --brand: {colour}; }}\n", mimetype="text/css", headers=headers)
