"""The OpenAPI document of the partner's API, and its page. It names none of the operator's routes."""

from functools import cache
from pathlib import Path
from typing import Any

from flask import Response, current_app, url_for

from app.domain.access.rights import Right
from app.edges.api.docs import add_page, reply_with_document
from app.edges.api.openapi import Audience, describe
from app.edges.partner_api.access import blueprint
from app.edges.rights import needs
from app.foundation.settings import get_settings


def _describe_access(right: Right | None) -> dict[str, Any]:
    description = "Any key may do this." if right == Right.READ_OWN else "A read-only key may not do this."
    return {"security": [{"key": []}], "description": description}


@cache
def _document() -> dict[str, Any]:
    partners = Audience(
        title=get_settings().portal_name or "Webhooks",
        guide=Path(__file__).with_name("guide.toml"),
        has_endpoint=lambda endpoint: endpoint.startswith(f"{blueprint.name}."),
        tag_of=lambda _endpoint, path: path.split("/")[2].replace("-", " "),
        describe_access=_describe_access,
        security_schemes={"key": {"type": "http", "scheme": "bearer", "description": "Your key, `hlp_…`."}},
        other_failures=(429,),
    )
    return describe(current_app, partners)


@blueprint.get("/openapi.json")
@needs(Right.NONE)
def openapi() -> Response:
    return reply_with_document(_document())


def _write_brand() -> str:
    """The operator's colour is a band that has no text on it, and the logo stands above the title."""
    settings, rules = get_settings(), []
    if settings.portal_color:
        rules.append(f"body {{ border-top: .375rem solid {settings.portal_color}; }}")
    if settings.portal_logo_file:
        logo = f'url("{url_for("brand.logo")}") left top / auto 2rem no-repeat'
        rules.append(f"#api .info {{ padding-top: 3rem; background: {logo}; }}")
    return "\n".join(rules)


add_page(blueprint, _write_brand)
