"""Who is calling, and the right that each view needs. A view that declares no right is closed to all."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, g

from app.domain.access.authors import attribute_to
from app.domain.access.rights import Caller, Right
from app.errors import Forbidden
from app.foundation.phrases import Phrase

View = TypeVar("View", bound=Callable[..., Any])


def act_as(caller: Caller) -> None:
    """Each guard says who is calling, for the rest of the request."""
    g.caller = caller
    attribute_to(caller)


def current_caller() -> Caller:
    """There is no default: this raises unless a guard has called `act_as`."""
    caller: Caller = g.caller
    return caller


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
        raise Forbidden(Phrase("role_may_not", right=right or "do this"))
