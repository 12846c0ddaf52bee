import sys

from hooks import AuthenticatedClient
from hooks.api.events import explain, list_events, publish_event
from hooks.api.subscriptions import change_subscription, create_subscription
from hooks.models import BasicAuth, EventInput, NewSubscription, NewSubscriptionProtocol, SubscriptionChange
from hooks.models import NewSubscriptionHeadersType0 as Headers
from hooks.types import UNSET

_, url, key, webhook_url = sys.argv
client = AuthenticatedClient(url, token=key, raise_on_unexpected_status=True)

new = NewSubscription(franchise_id="f-1", subscriber_name="First", webhook_url=webhook_url, events=["order.*"])
new.protocol, new.is_suspended = NewSubscriptionProtocol.HMAC, True
new.headers, new.auth = Headers.from_dict({"X-Key": "k"}), BasicAuth(type_="basic", username="u", password="p")
made = create_subscription.sync(client=client, body=new)
change_subscription.sync(made.id, client=client, body=SubscriptionChange(subscriber_name="Renamed"))
for number in range(3):
    event = EventInput(type_="order.paid", franchise_id="f-1", ordering_key="o-1", data={"number": number})
    publish_event.sync(client=client, body=event)
cursor = UNSET
while cursor is not None:
    page = list_events.sync(client=client, limit=2, cursor=cursor)
    print(*(event.id for event in page.data))
    cursor = page.next_cursor
print(explain.sync(client=client, q="o-1").events[0].verdicts[0].verdict)
