"""A webhook: building, authenticating and sending its request, judging the reply, and masking both for the log."""

from app.foundation.languages import translatable
from app.wire.destinations.base import Batching, Destination, Network
from app.wire.destinations.webhook.sender import WebhookSender


class WebhookDestination(Destination):
    """A webhook has no options, because its URL and its credentials are fields of the subscription itself."""

    name = "webhook"
    title = translatable("Webhook")
    is_for_partners = True
    batching = Batching.OPTIONAL

    def open_sender(self, network: Network) -> WebhookSender:
        return WebhookSender(network.client)


DESTINATION = WebhookDestination()
