import sys
import time

from hooks import AuthenticatedClient
from hooks.api.deliveries import list_deliveries, read_delivery, retry_delivery
from hooks.api.endpoints import (
    change_endpoint,
    create_endpoint,
    delete_endpoint,
    list_endpoints,
    list_replays,
    retarget,
    rotate_secret,
    send_test_event,
    start_replay,
)
from hooks.api.event_types import list_event_types
from hooks.models import EndpointChange, Include, NewEndpoint, NewReplay, Rotation, State, TestEvent

_, url, key, broken_url, working_url = sys.argv
client = AuthenticatedClient(url, token=key, raise_on_unexpected_status=True)


def wait_for_attempt(delivery_id, number):
    for _ in range(300):
        delivery = read_delivery.sync(delivery_id, client=client)
        if len(delivery.attempts) == number:
            return delivery
        time.sleep(0.1)
    raise TimeoutError(delivery)


code = list_event_types.sync(client=client).data[0].code
made = create_endpoint.sync(client=client, body=NewEndpoint("Live", [code], webhook_url=broken_url))
sent = send_test_event.sync(made.id, client=client, body=TestEvent(event_type=code))
assert wait_for_attempt(sent.id, 1).attempts[0].response.status == 500
assert [found.id for found in list_deliveries.sync(client=client, state=State.RETRYING).data] == [sent.id]

change_endpoint.sync(made.id, client=client, body=EndpointChange(webhook_url=working_url))
retarget.sync(made.id, client=client)
assert wait_for_attempt(sent.id, 2).state == State.DELIVERED

rotated = rotate_secret.sync(made.id, client=client, body=Rotation(overlap_seconds=0))
retry_delivery.sync(sent.id, client=client)
wait_for_attempt(sent.id, 3)
replay = start_replay.sync(made.id, client=client, body=NewReplay(include=[Include.DEAD]))
assert [found.id for found in list_replays.sync(made.id, client=client).data] == [replay.id]

delete_endpoint.sync_detailed(made.id, client=client)
assert list_endpoints.sync(client=client).data == []
print(made.whsec_secret, rotated.whsec_secret)
