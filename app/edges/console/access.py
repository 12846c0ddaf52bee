"""Signing in to the console, with CONSOLE_PASSWORD."""

import hmac
import time

from flask import g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from app.edges.pages.areas import local_path, new_area
from app.edges.pages.formatting import here
from app.edges.pages.forms import Form
from app.edges.pages.security import SIGNED_IN_FOR
from app.edges.pages.sign_ins import try_sign_in
from app.errors import Forbidden
from app.foundation.settings import get_settings


def _admit() -> ResponseReturnValue | None:
    get_settings().require("console_password", "the console")
    g.is_signed_in = session.get("until", 0) > time.time()
    flower_url = get_settings().flower_url
    g.flower_url = flower_url and f"{flower_url}/"  # Under a path, Flower's script runs only with the slash.
    if g.is_signed_in or request.endpoint == "console.sign_in":
        return None
    return redirect(url_for(".sign_in", next=here() if request.method == "GET" else None), 303)


blueprint = new_area("console", __name__, _admit)


def _is_password(given: str) -> bool:
    return hmac.compare_digest(given.strip().encode(), (get_settings().console_password or "").encode())


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    form, onward = Form(), local_path(request.args.get("next")) or url_for(".overview")
    if g.is_signed_in:
        return redirect(onward, 303)
    if form.is_submitted():
        with form.catching():
            if not try_sign_in(lambda: _is_password(form["password"])):
                raise Forbidden("That is not the password.", "password")
            session.clear()
            session["until"] = time.time() + SIGNED_IN_FOR["console"].total_seconds()
            return redirect(onward, 303)
    return form.render("console/sign_in.html")


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for(".sign_in"), 303)
