"""The failures that a user can cause and fix. Each edge shows them in its own form."""


class SetupError(Exception):
    """A process cannot start or go on. The message is one line that says what to fix."""


class Problem(Exception):
    """A request that we refuse. `field` names the input at fault, if one is."""

    status = 400

    def __init__(self, detail: str, field: str | None = None, **extra: object) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field
        self.extra = extra


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem, ValueError):
    status = 422


class Unavailable(Problem):
    """A server that the request needs is down, or not set."""

    status = 503
