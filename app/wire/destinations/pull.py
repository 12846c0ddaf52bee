"""A partner fetches its deliveries from the partner's API, and acknowledges them."""

from typing import NoReturn

from app.foundation.languages import translatable
from app.wire.destinations.base import Destination, Network


class Pull(Destination):
    name = "pull"
    title = translatable("Pull")
    is_for_partners = True
    is_pulled = True

    def open_sender(self, network: Network) -> NoReturn:
        raise TypeError("No worker sends the deliveries that a partner pulls.")


DESTINATION = Pull()
