"""Which subscriptions a failed filter has kept an event from."""

from datetime import UTC, datetime
from types import SimpleNamespace

from app.domain.events.incoming import Incoming
from app.domain.events.models import Source
from app.domain.subscriptions.failed_filters import digest_of, find_failed_filters, still_failing
from app.domain.subscriptions.matching import Filters
from app.wire.protocols.envelope import Format

FAILING = "abs(data.name)"


def subscriber(number, filter, events="order.*"):
    scope = {"franchise_id": "f", "store_id": None, "allowed_events": ["*"], "withdrawn_events": [], "grant": None}
    return SimpleNamespace(id=number, filter=filter, events=[events], **scope)


def test_only_a_subscription_that_wanted_the_event_and_whose_filter_failed_is_named():
    event = Incoming(
        "order.paid", b'{"name": "Ann"}', Source.HTTP, franchise_id="f", occurred_at=datetime.now(UTC), id=1
    )
    filters = Filters(lambda: event.envelope(Format.JSON))
    filters.run(FAILING)
    subscribers = [subscriber(1, FAILING), subscriber(2, FAILING, "menu.*"), subscriber(3, "data.nothing")]
    assert find_failed_filters(event, subscribers, filters, False) == [(1, FAILING)]


def test_an_alert_stays_open_only_while_its_filter_is_in_use():
    kept, corrected = (f"sub_1 failed {digest_of(text)}" for text in (FAILING, "abs(data.id)"))
    assert still_failing([kept, corrected], [FAILING]) == {kept}
