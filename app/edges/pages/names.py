"""What pages call each state, role and kind. The API and the database know them by their codes."""

from flask_babel import gettext

from app.foundation.languages import translatable

NAMES = {
    # The states of a delivery, and what can be done to one by hand.
    "pending": translatable("pending"),
    "retrying": translatable("retrying"),
    "delivered": translatable("delivered"),
    "dead": translatable("dead"),
    "ended": translatable("ended"),
    "failed": translatable("failed"),
    "missing": translatable("missing"),
    "retried": translatable("retried"),
    "replayed": translatable("replayed"),
    # Why an event has no delivery for a subscription.
    "not_subscribed": translatable("not subscribed"),
    "other_franchise": translatable("other franchise"),
    "other_store": translatable("other store"),
    "not_granted": translatable("not granted"),
    "not_allowed": translatable("not allowed"),
    "filtered_out": translatable("filtered out"),
    "inactive": translatable("inactive"),
    "created_later": translatable("created later"),
    "expired": translatable("expired"),
    # The health of a subscription or a partner.
    "healthy": translatable("healthy"),
    "untried": translatable("untried"),
    "failing": translatable("failing"),
    "held": translatable("held"),
    "receives_nothing": translatable("receives nothing"),
    "paused": translatable("paused"),
    "disabled": translatable("disabled"),
    "suspended": translatable("suspended"),
    "unreadable": translatable("unreadable"),
    "deleted": translatable("deleted"),
    "active": translatable("active"),
    # The states of a replay or an erasure.
    "queueing": translatable("queueing"),
    "sending": translatable("sending"),
    "running": translatable("running"),
    "done": translatable("done"),
    "cancelled": translatable("cancelled"),
    # What became of a record or an event.
    "accepted": translatable("accepted"),
    "skipped": translatable("skipped"),
    "rejected": translatable("rejected"),
    "reprocessed": translatable("reprocessed"),
    "dismissed": translatable("dismissed"),
    "erased": translatable("erased"),
    # Where an event came from, and who acted.
    "test": translatable("test"),
    "alert": translatable("alert"),
    "console": translatable("console"),
    "portal": translatable("portal"),
    "system": translatable("system"),
    # Roles, and the states of users, keys and links.
    "viewer": translatable("viewer"),
    "support": translatable("support"),
    "admin": translatable("admin"),
    "integrator": translatable("integrator"),
    "publisher": translatable("publisher"),
    "invited": translatable("invited"),
    "invitation_expired": translatable("invitation expired"),
    "deactivated": translatable("deactivated"),
    "open": translatable("open"),
    "revoked": translatable("revoked"),
    # Marks on an event type or a source.
    "off": translatable("off"),
    "chosen": translatable("chosen"),
    "deprecated": translatable("deprecated"),
    "opt-in": translatable("opt-in"),
    "built_in": translatable("built in"),
    "schema": translatable("schema"),
    # The states of Hooklane's parts and topics, and the kinds of work that can stall.
    "alive": translatable("alive"),
    "down": translatable("down"),
    "not_started": translatable("not started"),
    "waiting": translatable("waiting"),
    "deliveries": translatable("deliveries"),
    "outbox": translatable("outbox"),
    "replays": translatable("replays"),
    "erasures": translatable("erasures"),
}


def named(code: str) -> str:
    """Return the code's name in the page's language. Anything else, such as `kafka` or `http`, stays as it is."""
    return str(gettext(NAMES[code])) if code in NAMES else code


def with_names(codes: list[str]) -> dict[str, str]:
    """Return the choices of a field, by their codes."""
    return {code: named(code) for code in codes}
