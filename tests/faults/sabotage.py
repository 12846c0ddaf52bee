"""A bridge that commits its offsets before the database, to show that the run notices loss."""

from kafka.structs import OffsetAndMetadata

from app.edges.bridge.consumer import Bridge
from app.workflows.startup import start_process


class HastyBridge(Bridge):
    """It stores each poll only after the next, so a kill finds one that is committed and not yet on its way."""

    _held_back = None

    def take(self, consumer, polled):
        if polled:
            consumer.commit({key: OffsetAndMetadata(batch[-1].offset + 1, "", -1) for key, batch in polled.items()})
        earlier, self._held_back = self._held_back or {}, polled
        super().take(consumer, earlier)


if __name__ == "__main__":
    start_process()
    HastyBridge().run()
