"""Declaring the right that a view needs. One that declares none is closed to all."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app

from app.domain.access.rights import Right, current_caller
from app.errors import Forbidden

View = TypeVar("View", bound=Callable[..., Any])


def needs(right: Right, *, to_post: Right | None = None) -> Callable[[View], View]:
    """`to_post` is for a page whose form needs more than reading it does."""

    def declare(view: View) -> View:
        vars(view)["rights"] = right, to_post or right
        return view

    return declare


def right_needed(endpoint: str | None, method: str) -> Right | None:
    to_read, to_post = getattr(current_app.view_functions.get(endpoint or ""), "rights", (None, None))
    return to_post if method == "POST" else to_read


def require(right: Right | None) -> None:
    if not current_caller().may(right):
        raise Forbidden(f"Your role may not {right or 'do this'}. Ask an admin.")
