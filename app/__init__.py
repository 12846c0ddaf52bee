"""Hooklane. `app.publish` and `app.callback` announce events from the caller's own transaction."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from app.workflows.intake.publishing import callback, publish

__all__ = ["callback", "publish"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: a worker must let gevent patch the standard library before anything imports it.
    if name in __all__:
        from app.workflows.intake import publishing

        return getattr(publishing, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
